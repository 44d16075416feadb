// A Fluid's calls that take or give fields and their sums. fluid.cpp instantiates them.
#pragma once

#include <lamina/lb/fluid.hpp>

#include "lb/fluid/arguments.hpp"
#include "lb/fluid/import_export.hpp"
#include "lb/fluid/totals.hpp"
#include "lb/particles/checks.hpp"

namespace lamina::lb {
using namespace detail;

template <class Real, class Space>
void Fluid<Real, Space>::copy_force_field(const Space& exec, const Input<4>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force_field";
  Field<const Real, 3> field;
  agree(storage_.ranks(), function, [&] {
    field = checked_field<3>(function, "force", force, storage_->geometry);
    storage_->allocate_force_field(exec);
  });
  import_force(exec, *storage_, field);
}

template <class Real, class Space>
void Fluid<Real, Space>::clear_force_field() {
  storage_->clear_force_field();
}

template <class Real, class Space>
void Fluid<Real, Space>::set_equilibrium(const Space& exec, const Input<3>& density,
                                         const Input<4>& velocity) {
  constexpr std::string_view function = "lamina::lb::Fluid::initialize";
  Hydrodynamics<const Real> fields;
  agree(storage_.ranks(), function, [&] {
    fields.density = checked_field<1>(function, "density", density, storage_->geometry);
    fields.velocity = checked_field<3>(function, "velocity", velocity, storage_->geometry);
  });
  import_equilibrium(exec, *storage_, fields);
}

template <class Real, class Space>
void Fluid<Real, Space>::initialize_steady_shear(const Space& exec) {
  agree(storage_.ranks(), "lamina::lb::Fluid::initialize_steady_shear",
        [&] { storage_.require_present(); });
  set_steady_shear(exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_density(const Space& exec, const Output<3>& density) const {
  const auto field = agreed_field<1>(storage_, "lamina::lb::Fluid::density", "density", density);
  read_fields<Real>(exec, *storage_, {field, {}, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_velocity(const Space& exec, const Output<4>& velocity) const {
  const auto field = agreed_field<3>(storage_, "lamina::lb::Fluid::velocity", "velocity", velocity);
  read_fields<Real>(exec, *storage_, {{}, field, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_stress(const Space& exec, const Output<5>& stress) const {
  const auto field = agreed_field<9>(storage_, "lamina::lb::Fluid::stress", "stress", stress);
  read_fields<Real>(exec, *storage_, {{}, {}, field});
}

template <class Real, class Space>
Totals Fluid<Real, Space>::totals(const Space& exec) const {
  constexpr std::string_view function = "lamina::lb::Fluid::totals";
  agree(storage_.ranks(), function, [&] {
    report_faults(function, exec, *storage_, true);
    prepare_plane_sums(exec, *storage_, axis_for_totals(storage_->geometry.extent));
  });
  return totals_of(function, exec, *storage_);
}

template <class Real, class Space>
std::vector<PlaneAverage> Fluid<Real, Space>::plane_averages(const Space& exec, Axis axis) const {
  constexpr std::string_view function = "lamina::lb::Fluid::plane_averages";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    check_axis(function, "axis", axis);
    report_faults(function, exec, *storage_, true);
    prepare_plane_sums(exec, *storage_, storage_->geometry.axes.of_caller(axis));
    shared.add("axis", axis);
  });
  return plane_averages_of(function, exec, *storage_, axis);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_populations(const Space& exec, const Output<4>& pdfs) const {
  const auto field =
      agreed_field<directions>(storage_, "lamina::lb::Fluid::populations", "pdfs", pdfs);
  export_populations(exec, *storage_, field, Basis::full);
}

template <class Real, class Space>
void Fluid<Real, Space>::write_populations(const Space& exec, const Input<4>& pdfs) {
  const auto field =
      agreed_field<directions>(storage_, "lamina::lb::Fluid::set_populations", "pdfs", pdfs);
  import_populations(exec, *storage_, field, Basis::full);
}

}  // namespace lamina::lb
