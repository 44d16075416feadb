#include "order_parameter.hpp"

#include <cmath>
#include <utility>

#include <atom.h>
#include <domain.h>

namespace lamina::lammps {

namespace {

/// A rank with no atoms may have no rows.
lamina_array triples(double** rows, int count) {
  return array_of(count > 0 ? rows[0] : nullptr, count, 3);
}

}  // namespace

OrderParameter::OrderParameter(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks, Definition definition,
                               int group_bit)
    : engine_(engine), ranks_(ranks), definition_(std::move(definition)), group_bit_(group_bit) {
  const lamina_box cell = box();
  const std::size_t modes = definition_.phases.size();
  lamina_plan* made = nullptr;
  check(lamina_plan_from_miller(
      ranks.context(), &made, LAMINA_DOUBLE, &cell, array_of(definition_.miller.data(), modes, 3),
      array_of(definition_.phases.data(), modes),
      divides_by_group_size() ? LAMINA_UNNORMALIZED : definition_.normalization));
  plan_.reset(made);
}

// Lamina's own N counts every atom that it is given.
bool OrderParameter::divides_by_group_size() const {
  return !has_all_atoms() && definition_.normalization == LAMINA_PER_PARTICLE;
}

lamina_box OrderParameter::box() const {
  const LAMMPS_NS::Domain& domain = *engine_.domain;
  const double tilted = domain.triclinic != 0 ? 1 : 0;
  // With a height of 1, the volume of a 2d box is its area.
  const double height = domain.dimension == 2 ? 1 : domain.zprd;
  return {{{domain.xprd, 0, 0},
           {tilted * domain.xy, domain.yprd, 0},
           {tilted * domain.xz, tilted * domain.yz, height}},
          {domain.boxlo[0], domain.boxlo[1], domain.boxlo[2]}};
}

void OrderParameter::follow_box() {
  const lamina_box cell = box();
  check(lamina_plan_follow_box(plan_.get(), &cell));
}

void OrderParameter::adopt_box() {
  lamina_box_state state = box_state();
  state.box = box();
  if (lamina_plan_follow_box(plan_.get(), &state.box) != LAMINA_OK) restore_box(state);
}

lamina_box_state OrderParameter::box_state() const {
  lamina_box_state state{};
  check(lamina_plan_box_state(plan_.get(), &state));
  return state;
}

void OrderParameter::restore_box(const lamina_box_state& state) {
  check(lamina_plan_restore_box(plan_.get(), &state));
}

lamina_particles OrderParameter::particles() {
  const LAMMPS_NS::Atom& atom = *engine_.atom;
  const int* types = atom.type;
  const std::vector<double>* amplitudes = &definition_.amplitudes;
  if (!has_all_atoms()) {
    group_types_.resize(atom.nlocal);
    int members = 0;
    for (int i = 0; i < atom.nlocal; ++i) {
      const bool is_member = (atom.mask[i] & group_bit_) != 0;
      group_types_[i] = is_member ? atom.type[i] : 0;
      members += is_member ? 1 : 0;
    }
    types = group_types_.data();
    if (divides_by_group_size()) {
      // Counted in every step, as groups can be dynamic and atoms come and go.
      const double size = std::fmax(ranks_.sum(members), 1);
      group_amplitudes_ = definition_.amplitudes;
      for (double& amplitude : group_amplitudes_) amplitude /= size;
      amplitudes = &group_amplitudes_;
    }
  }
  return {triples(atom.x, atom.nlocal), array_of(types, atom.nlocal),
          array_of(amplitudes->data(), amplitudes->size())};
}

Measurement OrderParameter::apply(lamina_potential* potential, const Virials& virials) {
  const int count = engine_.atom->nlocal;
  lamina_force_outputs outputs{triples(engine_.atom->f, count), {}, {}, /*accumulate=*/1};
  // The waves follow the box, so only a factor 1/V gives a virial, and that is diagonal.
  const bool has_virial = definition_.normalization == LAMINA_PER_VOLUME;
  const bool wants_total = has_virial && virials.wants_total;
  const bool wants_per_atom = has_virial && virials.wants_per_atom;
  double total[3][3] = {};
  if (wants_total) outputs.virial = array_of(&total[0][0], 3, 3);
  if (wants_per_atom) {
    atom_virials_.assign(9 * static_cast<std::size_t>(count), 0);
    outputs.particle_virials = array_of(atom_virials_.data(), count, 3, 3);
  }

  Measurement found;
  const lamina_particles atoms = particles();
  check(lamina_plan_biased_step(ranks_.context(), plan_.get(), &outputs, array_of(&found.s),
                                array_of(&found.energy), &atoms, potential));
  if (!std::isfinite(found.s)) throw Failure("s is not finite, as an atom's position is not");

  for (int axis = 0; axis < engine_.domain->dimension; ++axis) {
    // Lamina has summed it over the ranks, and LAMMPS will do so again.
    if (wants_total && ranks_.is_first()) virials.total[axis] += total[axis][axis];
    for (std::ptrdiff_t i = 0; wants_per_atom && i < count; ++i)
      virials.per_atom[i][axis] += atom_virials_[9 * i + 4 * axis];
  }
  return found;
}

}  // namespace lamina::lammps
