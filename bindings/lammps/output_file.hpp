#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <lammps.h>

#include "ranks.hpp"

namespace lamina::lammps {

/// A file that is rewritten whole. Only what this simulation last wrote there is ever replaced:
/// anything else is first moved to bck.N.NAME.
struct OutputFile {
  /// Empty for no file.
  std::string path;
  /// Of what was last written, on the first rank.
  std::uint64_t digest = 0;

  /// Collective, and so is `write`.
  void replace(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks, const std::function<void()>& write);
};

/// The file appears once it is complete.
void write_text(const std::string& path, const std::string& text);

}  // namespace lamina::lammps
