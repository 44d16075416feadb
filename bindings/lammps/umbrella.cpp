#include "umbrella.hpp"

#include <utility>

#include <input.h>
#include <modify.h>
#include <update.h>
#include <variable.h>

namespace lamina::lammps {

Umbrella::Umbrella(LAMMPS_NS::LAMMPS& engine, UmbrellaSettings settings)
    : engine_(engine), settings_(std::move(settings)) {
  require(settings_.stiffness.value >= 0, "the stiffness of 'umbrella' must not be negative");
}

double Umbrella::evaluate(const Parameter& parameter) const {
  if (parameter.variable.empty()) return parameter.value;
  LAMMPS_NS::Variable& variables = *engine_.input->variable;
  const int index = variables.find(parameter.variable.c_str());
  if (index < 0) throw Failure("variable " + parameter.variable + " does not exist");
  if (variables.equalstyle(index) == 0)
    throw Failure("variable " + parameter.variable + " must be equal-style");
  // A variable may invoke computes, which must be told that the next step needs them too.
  engine_.modify->clearstep_compute();
  const double value = variables.compute_equal(index);
  engine_.modify->addstep_compute(engine_.update->ntimestep + 1);
  return value;
}

lamina_potential* Umbrella::potential() {
  const double stiffness = evaluate(settings_.stiffness);
  if (stiffness < 0) throw Failure("the stiffness of 'umbrella' has become negative");
  lamina_potential* made = nullptr;
  check(lamina_umbrella_create(&made, stiffness, evaluate(settings_.center)));
  potential_.reset(made);
  return made;
}

}  // namespace lamina::lammps
