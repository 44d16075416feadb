// The public calls of a Fluid: they check their arguments and translate to the kernels' axes.
#include <lamina/core/interruption.hpp>
#include <lamina/lb/fluid.hpp>

#include <algorithm>
#include <utility>

#include "core/instantiate.hpp"
#include "lb/files/files.hpp"
#include "lb/fluid/arguments.hpp"
#include "lb/fluid/import_export.hpp"
#include "lb/fluid/totals.hpp"
#include "lb/particles/checks.hpp"
#include "lb/step/schedule.hpp"
#include "lb/walls/marking.hpp"

namespace lamina::lb {
using namespace detail;

template <class Real, class Space>
Fluid<Real, Space>::Fluid(const Space& exec, const Size& size, const Parameters& parameters,
                          const Distribution& distribution)
    : storage_(distribution.communicator) {
  constexpr std::string_view function = "lamina::lb::Fluid";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    check_parameters<Real>(function, parameters);
    check_force<Real>(function, parameters.force);
    const Motion motion = motion_at(function, parameters.shear, 0);
    const Geometry geometry(function, size, parameters.flow, parameters.gradient, distribution,
                            Tuning<Space>::template thread_nodes<Real>,
                            parameters.storage == Storage::full ? longest_tile_row<Real> : 0);
    const State first{.offset = without_laps(parameters.offset, geometry, 0x1p20),
                      .seed = parameters.seed,
                      .density = parameters.density};
    storage_.emplace(exec, parameters, geometry, first, motion);
    plan_two_steps(exec, *storage_);
    add_state(shared, first);
    shared.add("viscosity", parameters.viscosity);
    shared.add("shear velocity", motion.velocity);
    shared.add("flow", parameters.flow);
    shared.add("gradient", parameters.gradient);
    shared.add("kT", parameters.kT);
    shared.add("storage", parameters.storage);
    shared.add("force", parameters.force);
    add_to(shared, geometry.ranks);
  });
}

template <class Real, class Space>
void Fluid<Real, Space>::step(const Space& exec, Index count) {
  constexpr std::string_view function = "lamina::lb::Fluid::step";

  constexpr Index batch = 1 << 16;
  Index left = count;
  do {
    const Index steps = std::clamp<Index>(left, 0, batch);
    agree(storage_.ranks(), function, [&](SharedArguments& shared) {
      require(count >= 0, function, "count", count, "must not be negative");
      report_faults(function, exec, *storage_);
      shared.add("count", count);
      plan_motions(function, *storage_, steps, shared);
    });
    make_planned_steps(exec, *storage_);
    left -= steps;
    if (left > 0) InterruptionCheck::poll();
  } while (left > 0);
}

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

template <class Real, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, into a dependent type
void Fluid<Real, Space>::set_shear(Shear shear) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_shear";
  Motion motion;
  Index start = 0;
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    const State& now = storage_->state;
    start = storage_->is_resuming ? now.shear_start : now.step;
    motion = motion_at(function, shear, now.step - start);
    check_plane_is_clear(function, storage_->walls, storage_->geometry, 0, motion.velocity);
    shared.add("shear velocity", motion.velocity);
  });
  storage_->motion = motion;
  storage_->parameters.shear = std::move(shear);
  storage_->state.shear_start = start;
}

template <class Real, class Space>
void Fluid<Real, Space>::set_force(const std::array<double, 3>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    storage_.require_present();
    check_force<Real>(function, force);
    shared.add("force", force);
  });
  storage_->parameters.force = force;
}

template <class Real, class Space>
void Fluid<Real, Space>::set_viscosity(double viscosity) {
  change_parameter("lamina::lb::Fluid::set_viscosity", storage_, &Parameters::viscosity, viscosity);
}

template <class Real, class Space>
void Fluid<Real, Space>::set_kT(double kT) {
  change_parameter("lamina::lb::Fluid::set_kT", storage_, &Parameters::kT, kT);
}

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
void Fluid<Real, Space>::write_populations(const Space& exec, const Input<4>& pdfs) {
  const auto field =
      agreed_field<directions>(storage_, "lamina::lb::Fluid::set_populations", "pdfs", pdfs);
  import_populations(exec, *storage_, field, Basis::full);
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
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the check above has opened it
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

template <class Real, class Space>
Parameters Fluid<Real, Space>::parameters() const {
  return storage_->parameters;
}

template <class Real, class Space>
State Fluid<Real, Space>::state() const {
  return storage_->state;
}

template <class Real, class Space>
double Fluid<Real, Space>::shear_velocity() const {
  return storage_->motion.velocity;
}

template <class Real, class Space>
const Size& Fluid<Real, Space>::size() const& {
  return storage_->geometry.ranks.size();
}

template <class Real, class Space>
Box Fluid<Real, Space>::block() const {
  const auto own = storage_->geometry.ranks.block();
  return {own.origin, own.extent};
}

template <class Real, class Space>
Index Fluid<Real, Space>::bytes() const {
  return storage_->bytes() + (storage_->coupling ? storage_->coupling->bytes() : 0) +
         (storage_->two_steps ? storage_->two_steps->memory.bytes() : 0);
}

LAMINA_CLASS_OF_REALS(Fluid);

}  // namespace lamina::lb
