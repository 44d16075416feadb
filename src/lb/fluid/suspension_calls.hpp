// A Fluid's calls for particles and walls. fluid.cpp instantiates them.
#pragma once

#include <lamina/lb/fluid.hpp>

#include "lb/fluid/arguments.hpp"
#include "lb/particles/checks.hpp"
#include "lb/step/schedule.hpp"
#include "lb/walls/marking.hpp"

namespace lamina::lb {
using namespace detail;

template <class Real, class Space>
void Fluid<Real, Space>::couple(const Space& exec, const Vectors& drags,
                                const Particles<Space>& particles) {
  constexpr std::string_view function = "lamina::lb::Fluid::coupled_step";
  PointReader reader;
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    reader = checked_particles(function, storage_->geometry, drags, particles,
                               storage_->parameters.kT > 0);
    coupling_of(*storage_).faults.report(function, exec);
    plan_motions(function, *storage_, 1, shared);
  });
  storage_->coupling->drag(function, exec, *storage_, drags, reader);
  make_planned_steps(exec, *storage_);
  report_own_faults(function, exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::interpolate(const Space& exec, const Vectors& velocities,
                                     const Vectors& positions) const {
  constexpr std::string_view function = "lamina::lb::Fluid::velocity_at";
  PointReader points;
  agree(storage_.ranks(), function, [&] {
    points = checked_points(function, storage_->geometry, positions);
    require_apart(function,
                  {check_per_point(function, "velocities", velocities, points.count, Role::output)},
                  {check_per_point(function, "positions", positions, points.count)});
    coupling_of(*storage_).faults.report(function, exec);
  });
  storage_->coupling->interpolate(function, exec, *storage_, velocities, points);
  report_own_faults(function, exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::spread(const Space& exec, const Vectors& positions,
                                const Vectors& forces) {
  constexpr std::string_view function = "lamina::lb::Fluid::spread_forces";
  PointReader points;
  agree(storage_.ranks(), function, [&] {
    points = checked_points(function, storage_->geometry, positions);
    points.forces = forces;
    check_per_point(function, "forces", forces, points.count);
    coupling_of(*storage_).faults.report(function, exec);
  });
  storage_->coupling->spread(function, exec, *storage_, points);
  report_own_faults(function, exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::replace_walls(const Space& exec, const AnyArray<3>& labels,
                                       const Input<4>* velocity) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_walls";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    if (labels.is_given()) check_any_array(function, "labels", labels, block().extent, Role::input);
    if (velocity != nullptr) checked_field<3>(function, "velocity", *velocity, storage_->geometry);
    require_no_waiting_forces(function, *storage_);
    shared.add("whether there are labels", labels.is_given());
    shared.add("whether there is a velocity", velocity != nullptr);
  });
  replace_wall_field(function, exec, *storage_, labels, velocity);
}

template <class Real, class Space>
void Fluid<Real, Space>::clear_walls(const Space& exec) {
  replace_walls(exec, {}, nullptr);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_labels(const Space& exec, const AnyArray<3>& labels) const {
  constexpr std::string_view function = "lamina::lb::Fluid::walls";
  agree(storage_.ranks(), function,
        [&] { check_any_array(function, "labels", labels, block().extent, Role::output); });
  export_labels(exec, *storage_, labels);
}

template <class Real, class Space>
std::vector<WallForce> Fluid<Real, Space>::wall_forces(const Space& exec) const {
  constexpr std::string_view function = "lamina::lb::Fluid::wall_forces";
  agree(storage_.ranks(), function, [&] { report_faults(function, exec, *storage_, true); });
  return sum_wall_forces(function, exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::mark_labels(const Space& exec, const AnyArray<3>& labels,
                                     const Shape& shape, int label) const {
  constexpr std::string_view function = "lamina::lb::Fluid::mark";
  agree(storage_.ranks(), function, [&] {
    check_any_array(function, "labels", labels, block().extent, Role::output);
    check_shape(function, shape);
    require(label >= 0 && label <= largest_label, function, "label", label, "must be from 0 to ",
            largest_label);
  });
  for_nodes_in(exec, shape, size(), block(), GiveLabel{labels, static_cast<std::uint8_t>(label)});
}

template <class Real, class Space>
void Fluid<Real, Space>::mark_motion(const Space& exec, const Output<4>& velocity,
                                     const Shape& shape, const RigidMotion& motion) const {
  constexpr std::string_view function = "lamina::lb::Fluid::mark_velocity";
  GiveVelocity<Real> give{velocity, {}, {}};
  agree(storage_.ranks(), function, [&] {
    checked_field<3>(function, "velocity", velocity, storage_->geometry);
    check_shape(function, shape);
    for (int a = 0; a < 3; ++a) {
      check_finite(function, "motion.velocity", give.velocity[a] = motion.velocity[a]);
      check_finite(function, "motion.angular_velocity",
                   give.angular_velocity[a] = motion.angular_velocity[a]);
    }
  });
  for_nodes_in(exec, shape, size(), block(), give);
}

}  // namespace lamina::lb
