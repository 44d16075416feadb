#pragma once

#include <lammps.h>

#include "settings.hpp"

namespace lamina::lammps {

/// A harmonic umbrella whose stiffness and centre may be variables.
class Umbrella {
 public:
  Umbrella(LAMMPS_NS::LAMMPS& engine, UmbrellaSettings settings);

  /// The potential of this step. It lasts until the next call.
  lamina_potential* potential();

 private:
  double evaluate(const Parameter& parameter) const;

  LAMMPS_NS::LAMMPS& engine_;
  UmbrellaSettings settings_;
  Owner<lamina_potential> potential_;
};

}  // namespace lamina::lammps
