// The arguments of the fix command.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lammps.h>

#include "calls.hpp"

namespace lamina::lammps {

/// What s is.
struct Definition {
  /// Three Miller indices for each mode.
  std::vector<int> miller;
  std::vector<double> phases;
  /// By LAMMPS's types. Type 0, which it does not use, has 0 and stands for atoms outside the
  /// group.
  std::vector<double> amplitudes;
  lamina_normalization normalization = LAMINA_PER_PARTICLE;

  bool operator==(const Definition&) const = default;
};

/// A number, or the name of an equal-style variable.
struct Parameter {
  double value = 0;
  std::string variable;
};

struct UmbrellaSettings {
  Parameter stiffness;
  Parameter center;
};

struct MetadynamicsSettings {
  lamina_metadynamics_options options{};
  bool is_frozen = false;
  /// Empty for no file.
  std::string hills_path;
  std::string free_energy_path;
};

/// Has one of the two biases.
struct Settings {
  Definition definition;
  std::optional<UmbrellaSettings> umbrella;
  std::optional<MetadynamicsSettings> metadynamics;
};

/// The arguments start with the ID, the group and the style.
Settings read_settings(LAMMPS_NS::LAMMPS& engine, std::span<char*> arguments);

}  // namespace lamina::lammps
