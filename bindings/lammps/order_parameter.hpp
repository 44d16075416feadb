#pragma once

#include <vector>

#include <lammps.h>

#include "ranks.hpp"
#include "settings.hpp"

namespace lamina::lammps {

struct Measurement {
  double s = 0;
  double energy = 0;
};

/// Which virials a step adds, and where, in LAMMPS's order.
struct Virials {
  bool wants_total = false;
  bool wants_per_atom = false;
  double* total = nullptr;
  double** per_atom = nullptr;
};

/// s of a group of LAMMPS's atoms, in LAMMPS's box.
class OrderParameter {
 public:
  OrderParameter(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks, Definition definition,
                 int group_bit);

  const Definition& definition() const { return definition_; }

  /// During a run, where a jump of the box is an error.
  void follow_box();
  /// Between runs. After a jump, the waves keep the indices that they had in the last cell.
  void adopt_box();
  lamina_box_state box_state() const;
  void restore_box(const lamina_box_state& state);

  /// Adds the forces of the potential to the atoms.
  Measurement apply(lamina_potential* potential, const Virials& virials);

 private:
  bool has_all_atoms() const { return group_bit_ == 1; }
  bool divides_by_group_size() const;
  lamina_box box() const;
  lamina_particles particles();

  LAMMPS_NS::LAMMPS& engine_;
  const Ranks& ranks_;
  Definition definition_;
  int group_bit_;
  Owner<lamina_plan> plan_;
  std::vector<int> group_types_;
  std::vector<double> group_amplitudes_;
  std::vector<double> atom_virials_;
};

}  // namespace lamina::lammps
