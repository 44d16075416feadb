#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/gauge/action.hpp>
#include <lamina/gauge/file_info.hpp>

namespace example {

/// All that decides a Markov chain, given its links. A saved file carries it.
struct Chain {
  std::string algorithm = "hmc";
  std::string action = "wilson";
  double u0 = 1;
  double beta = 6;
  std::uint64_t seed = 1;
  std::string integrator = "omelyan";
  double length = 1;
  int steps = 20;
  int overrelaxations = 4;
  std::string precision = "double";
  std::int64_t thermalize = 100;
  /// Every so many measured trajectories, the links go into a file of their own. 0 for never.
  std::int64_t keep = 0;
  /// The number of the next trajectory.
  std::int64_t next = 0;
  /// Whether it was saved when an anisotropy ξ still weighed each spatial link by 1/ξ.
  bool has_former_anisotropy_rule = false;

  [[nodiscard]] bool is_heat_bath() const { return algorithm == "heatbath"; }
  [[nodiscard]] lamina::gauge::Action gauge_action() const;
  /// As options of the command line.
  [[nodiscard]] std::string options() const;
  [[nodiscard]] lamina::gauge::Metadata metadata() const;
  static Chain saved_in(const std::string& path, const lamina::gauge::Metadata& metadata);
};

struct Settings {
  Chain chain;
  /// x, y, z, t; all 0 to take them from the file.
  std::array<int, 4> size{};
  std::string start = "hot";
  std::string resume;
  std::int64_t trajectories = 200;
  std::string save;
  std::string log;
  /// If given, it replaces that of a resumed chain.
  std::optional<std::int64_t> keep;
  /// If none: that of the resumed file, or NERSC.
  std::optional<lamina::gauge::Format> format;
  double save_interval = 300;
  bool overwrite = false;
  bool change_action = false;

  [[nodiscard]] std::int64_t last_trajectory() const;
  [[nodiscard]] bool saves_where_it_resumes() const;
  /// Where this run keeps the links after that trajectory, if it does.
  [[nodiscard]] std::string kept_file(std::int64_t trajectory) const;
};

/// Returns an exit status if there is nothing to run: after --help or a mistake.
std::optional<int> parse(Settings& settings, int argc, char** argv,
                         const lamina::Communicator& world);

}  // namespace example
