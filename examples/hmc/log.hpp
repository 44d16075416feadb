// A chain's measurements as a CSV file, with a row for each trajectory.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <lamina/gauge.hpp>
#include <stdexcept>
#include <string>

namespace example {

struct LogRow {
  /// Counted from 1.
  std::int64_t trajectory;
  double plaquette;
  Kokkos::complex<double> polyakov_loop;
  lamina::gauge::Trajectory outcome;
  bool is_thermalized;
};

/// For one rank alone. It changes the file only when it has a row to add.
class Log {
 public:
  /// For a new chain.
  explicit Log(std::filesystem::path path) : path_(std::move(path)) {}

  /// Goes on after the rows that are there. A run that was killed has logged more than it saved,
  /// and those trajectories are not logged again.
  void resume(std::int64_t trajectory, double plaquette) {
    if (!std::filesystem::exists(path_)) return;
    std::ifstream file(path_, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path_.string());
    std::string line;
    if (!std::getline(file, line)) return;
    if (line.find(header) == std::string::npos)
      refuse("its first line is not " + std::string(header));
    for (std::uintmax_t end = line.size(); !file.eof() && std::getline(file, line);) {
      end += 1 + line.size();
      if (line.find_first_not_of(" \r") == std::string::npos) continue;
      std::int64_t number = 0;
      double logged = 0;
      int last_column = 0;
      if (std::sscanf(line.c_str(), "%" SCNd64 ",%lf,%*f,%*f,%*f,%*d,%d", &number, &logged,
                      &last_column) != 3) {
        if (file.eof()) return;  // a row that was cut off
        refuse("this is not one of its rows: " + line.substr(0, 60));
      }
      if (number == trajectory && std::abs(logged - plaquette) > 1e-6)
        refuse("it is the log of another chain");
      last_ = number;
      kept_bytes_ = end;
    }
  }

  void add(const LogRow& row) {
    if (row.trajectory <= last_) return;
    if (!file_.is_open()) open();
    file_ << row.trajectory << ',' << row.plaquette << ',' << row.polyakov_loop.real() << ','
          << row.polyakov_loop.imag() << ',' << row.outcome.delta_h << ',' << row.outcome.accepted
          << ',' << row.is_thermalized << '\n'
          << std::flush;
    if (!file_) throw std::runtime_error("cannot write " + path_.string());
  }

 private:
  static constexpr const char* header =
      "trajectory,plaquette,polyakov_re,polyakov_im,delta_h,accepted,thermalized";

  [[noreturn]] void refuse(const std::string& reason) const {
    throw std::runtime_error("cannot continue " + path_.string() + ": " + reason +
                             "; choose another --log");
  }

  void open() {
    if (last_ > 0) std::filesystem::resize_file(path_, kept_bytes_);
    file_.open(path_, last_ > 0 ? std::ios::app : std::ios::trunc);
    file_.precision(12);
    file_ << (last_ > 0 ? "" : header) << '\n';
  }

  std::filesystem::path path_;
  std::ofstream file_;
  std::int64_t last_ = 0;
  /// Up to the end of the last whole row, without its line feed.
  std::uintmax_t kept_bytes_ = 0;
};

}  // namespace example
