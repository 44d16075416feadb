// A Fluid's calls for checkpoints and files. fluid.cpp instantiates them.
#pragma once

#include <lamina/lb/fluid.hpp>

#include "lb/files/files.hpp"
#include "lb/fluid/arguments.hpp"
#include "lb/fluid/import_export.hpp"
#include "lb/fluid/totals.hpp"
#include "lb/particles/checks.hpp"

namespace lamina::lb {
using namespace detail;

template <class Real, class Space>
State Fluid<Real, Space>::read_state(const Space& exec, const Output<4>& deviations) const {
  constexpr std::string_view function = "lamina::lb::Fluid::export_state";
  Field<Real, directions> field;
  agree(storage_.ranks(), function, [&] {
    field = checked_field<directions>(function, "deviations", deviations, storage_->geometry);
    require_no_waiting_forces(function, *storage_);
    report_faults(function, exec, *storage_, true);
    prepare_plane_sums(exec, *storage_, axis_for_totals(storage_->geometry.extent));
  });
  // The View may hold the last good checkpoint.
  sound_totals(function, exec, *storage_);
  export_populations(exec, *storage_, field, Basis::deviations);
  return storage_->state;
}

template <class Real, class Space>
void Fluid<Real, Space>::restore(const Space& exec, const Input<4>& deviations,
                                 const State& saved) {
  constexpr std::string_view function = "lamina::lb::Fluid::import_state";
  Field<const Real, directions> field;
  Motion motion;
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    field = checked_field<directions>(function, "deviations", deviations, storage_->geometry);

    require_no_waiting_forces(function, *storage_);
    check_state(function, saved);
    require(saved.density == storage_->state.density, function, "state.density", saved.density,
            "differs from this fluid's ", storage_->state.density);
    motion = motion_at(function, storage_->parameters.shear, saved.step - saved.shear_start);
    check_plane_is_clear(function, storage_->walls, storage_->geometry, saved.offset,
                         motion.velocity);
    add_state(shared, saved);
  });
  import_populations(exec, *storage_, field, Basis::deviations);
  storage_->state = saved;
  // No simulation gets this far by itself, so a checkpoint's offset keeps its bits.
  storage_->state.offset = without_laps(saved.offset, storage_->geometry, 0x1p32);
  storage_->is_resuming = true;
  storage_->motion = motion;
}

template <class Real, class Space>
void Fluid<Real, Space>::save(const Space& exec, const std::filesystem::path& path) const {
  constexpr std::string_view function = "lamina::lb::Fluid::save";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    require_no_waiting_forces(function, *storage_);
    report_faults(function, exec, *storage_, true);
    prepare_plane_sums(exec, *storage_, axis_for_totals(storage_->geometry.extent));
    shared.add("path", path.string());
    shared.add("whether there is a force field", storage_->has_force_field());
  });
  // The file may hold the last good checkpoint.
  sound_totals(function, exec, *storage_);
  write_checkpoint(function, exec, *storage_, path);
}

template <class Real, class Space>
Fluid<Real, Space> Fluid<Real, Space>::load(const Space& exec, const std::filesystem::path& path,
                                            const Distribution& distribution, const Shear& shear) {
  constexpr std::string_view function = "lamina::lb::Fluid::load";
  std::optional<SharedFile> file;
  Header header;
  CheckpointInfo& info = header.info;
  Motion motion;
  agree(distribution.communicator, function, [&](SharedArguments& shared) {
    header = read_header(function, path,
                         file.emplace(function, path, SharedFile::Mode::read, Communicator()));
    require(info.is_double == std::is_same_v<Real, double>, function, "path", path,
            "it holds a fluid in ", info.is_double ? "double" : "float");
    require(shear || !info.needs_shear, function, "shear", "left out",
            "the saved fluid's protocol was a function of your own; pass it again");
    if (shear) info.parameters.shear = shear;
    check_state(function, info.state);
    motion = motion_at(function, info.parameters.shear, info.state.step - info.state.shear_start);
    shared.add("the file's checksum", header.checksum);
    add_state(shared, info.state);
  });
  Fluid fluid(exec, info.size, info.parameters, distribution);
  fluid.storage_->state = info.state;
  fluid.storage_->motion = motion;
  read_checkpoint(function, exec, *fluid.storage_, path, *file, header);
  return fluid;
}

template <class Real, class Space>
void Fluid<Real, Space>::write_vtk(const Space& exec, const std::filesystem::path& path) const {
  constexpr std::string_view function = "lamina::lb::Fluid::write_vtk";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    report_faults(function, exec, *storage_, true);
    shared.add("path", path.string());
  });
  write_image_data(function, exec, *storage_, path);
}

}  // namespace lamina::lb
