#pragma once

#include <filesystem>

#include <lamina/lb/parameters.hpp>

namespace lamina::lb {

/// What the header of a file from Fluid::save says.
struct CheckpointInfo {
  Size size{};
  /// Whether it was a Fluid<double>.
  bool is_double = false;
  /// The protocol is empty if it was a function of the caller's, which no file can hold.
  Parameters parameters;
  bool needs_shear = false;
  State state;
  bool has_force_field = false;
  bool has_walls = false;
  bool has_wall_velocities = false;
};

/// Involves this rank alone.
CheckpointInfo checkpoint_info(const std::filesystem::path& path);

}  // namespace lamina::lb
