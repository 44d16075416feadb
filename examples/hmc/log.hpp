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

  /// Goes on after the row of this trajectory. Returns false if the file has rows, but not that
  /// one.
  bool resume(std::int64_t trajectory, double plaquette) {
    if (!std::filesystem::exists(path_)) return true;
    std::ifstream file(path_, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path_.string());
    std::string line;
    if (!std::getline(file, line)) return true;
    if (line.find(header) == std::string::npos) return false;
    bool has_rows = false;
    for (std::uintmax_t end = line.size(); std::getline(file, line);) {
      end += 1 + line.size();
      std::int64_t number = 0;
      double logged = 0;
      if (std::sscanf(line.c_str(), "%" SCNd64 ",%lf", &number, &logged) != 2) continue;
      has_rows = true;
      if (kept_bytes_ > 0) last_dropped_ = number;
      if (number == trajectory && std::abs(logged - plaquette) < 1e-6) kept_bytes_ = end;
    }
    return kept_bytes_ > 0 || !has_rows;
  }

  void add(const LogRow& row) {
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

  /// A run that was killed has logged more than it saved. Those rows make way, but stay in a copy.
  void open() {
    if (last_dropped_ > 0)
      std::filesystem::copy_file(path_, path_.string() + ".until-" + std::to_string(last_dropped_),
                                 std::filesystem::copy_options::overwrite_existing);
    if (kept_bytes_ > 0) std::filesystem::resize_file(path_, kept_bytes_);
    file_.open(path_, kept_bytes_ > 0 ? std::ios::app : std::ios::trunc);
    file_.precision(12);
    file_ << (kept_bytes_ > 0 ? "" : header) << '\n';
  }

  std::filesystem::path path_;
  std::ofstream file_;
  std::int64_t last_dropped_ = 0;
  /// Up to the end of the last row that stays, without its line feed.
  std::uintmax_t kept_bytes_ = 0;
};

}  // namespace example
