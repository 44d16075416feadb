// The public calls of a Fluid: they check their arguments and translate to the kernels' frame.
#include <lamina/lb/fluid.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/ranks/agreement.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb {
namespace {

using namespace detail;

template <class Real>
void check_parameters(std::string_view function, const Parameters& p) {
  const Real omega = rates<Real>(omega_of_viscosity(p.viscosity)).even;
  require(p.viscosity > 0 && is_finite(p.viscosity), function, "viscosity", p.viscosity,
          "must be positive and finite");
  require(omega > 0 && omega < 2, function, "viscosity", p.viscosity, "gives omega = ", omega,
          " in this precision, outside (0, 2)");
  check_finite(function, "offset", p.offset);
  check_axes(function, p.flow, p.gradient);
  require(p.kT >= 0 && fits_in<Real>(p.kT), function, "kT", p.kT,
          "must be finite and not negative");
  require(p.density >= 1e-20 && p.density <= 1e20, function, "density", p.density,
          "must be between 1e-20 and 1e20");
  require(
      p.storage == Storage::full || (p.storage == Storage::half && sizeof(Real) == sizeof(float)),
      function, "storage", "half", "needs a Fluid<float>");
}

Motion motion_at(std::string_view function, const Shear& shear, Index time) {
  const Motion motion = shear ? shear(static_cast<double>(time)) : Motion{};
  // Beyond this, the difference of two displacements has too few digits left.
  constexpr double farthest = 0x1p40;
  require(std::abs(motion.displacement) <= farthest, function, "shear displacement",
          motion.displacement, "at time ", time, " must be finite and at most 2^40");
  require(is_subsonic(motion.velocity), function, "shear velocity", motion.velocity, "at time ",
          time, " must be finite and below the speed of sound, 0.577");
  return motion;
}

/// A step's displacement would be lost in the rounding of a huge offset, so beyond `largest` whole
/// box lengths are taken off.
double without_laps(double offset, const Geometry& geometry, double largest) {
  const auto length = static_cast<double>(geometry.size[geometry.flow]);
  return std::abs(offset) > largest && length > 0 ? std::fmod(offset, length) : offset;
}

void add_state(SharedArguments& shared, const State& state) {
  shared.add("step", state.step);
  shared.add("offset", state.offset);
  shared.add("seed", state.seed);
  shared.add("shear_start", state.shear_start);
  shared.add("density", state.density);
}

template <int Components, class T, int Rank>
Field<T, Components> checked_field(std::string_view function, std::string_view argument,
                                   const Strided<T, Rank>& view, const Geometry& geometry) {
  const Size block = geometry.ranks.block().extent;
  std::array<Index, Rank> expected{};
  expected.fill(Components);
  if constexpr (Rank == 5) expected.fill(3);
  std::copy(block.begin(), block.end(), expected.begin());
  if (!std::equal(expected.begin(), expected.end(), view.extent.data())) {
    fail(function, std::string(argument) + ".extents", view.extent, "must be ", expected);
  }
  check_array(function, argument, view);
  return field_of<Components>(view, geometry.frame, geometry.frame);
}

/// Collective, for a call with nothing else to check.
template <int Components, class OwnedSolver, class T, int Rank>
Field<T, Components> agreed_field(const OwnedSolver& solver, std::string_view function,
                                  std::string_view argument, const Strided<T, Rank>& view) {
  Field<T, Components> field;
  agree(solver.ranks(), function,
        [&] { field = checked_field<Components>(function, argument, view, solver->geometry); });
  return field;
}

/// Adds up the planes of `all`.
std::vector<double> total_of(const std::vector<double>& all) {
  std::vector<double> total(sums::count);
  for (std::size_t at = 0; at < all.size(); ++at) total[at % sums::count] += all[at];
  return total;
}

void require_sound(std::string_view function, const std::vector<double>& total, Index step) {
  require(total[sums::unphysical] == 0, function, "step", step,
          "the fluid has blown up: ", total[sums::unphysical],
          " nodes have a density that is not positive or a speed beyond the lattice's");
  require(std::ranges::all_of(total, is_finite<double>), function, "step", step,
          "the fluid has blown up: its populations have overflowed their storage");
}

/// Totals are sums of planes, which should be few enough to add on the host.
int axis_for_totals(const Point& extent) {
  constexpr int plenty = 4096;
  return extent[2] <= plenty || extent[2] <= extent[1] ? 2 : 1;
}

/// Over all ranks, after prepare_plane_sums. Throws if the fluid has blown up.
template <class Real, class Space>
std::vector<double> sound_totals(std::string_view function, const Space& exec,
                                 Solver<Real, Space>& solver) {
  std::vector<double> sum =
      total_of(sum_planes(exec, solver, axis_for_totals(solver.geometry.extent)));
  solver.geometry.ranks.communicator().sum(sum);
  require_sound(function, sum, solver.state.step);
  return sum;
}

std::array<double, 3> vector_of(const double* sum, double scale, const Frame& frame) {
  return frame.outward(std::array{sum[0] * scale, sum[1] * scale, sum[2] * scale});
}

Stress stress_of(const double* sum, double scale, const Frame& frame) {
  Stress stress{};
  for (int a = 0; a < 3; ++a) {
    const int i = frame.axis[a];
    const int j = frame.axis[(a + 1) % 3];
    stress[i][i] = sum[a] * scale;
    stress[i][j] = stress[j][i] = sum[3 + a] * scale;
  }
  return stress;
}

}  // namespace

template <class Real, class Space>
Fluid<Real, Space>::Fluid(const Space& exec, const Size& size, const Parameters& parameters,
                          const Distribution& distribution)
    : solver_(distribution.communicator) {
  constexpr std::string_view function = "lamina::lb::Fluid";
  agree(solver_.ranks(), function, [&](SharedArguments& shared) {
    check_parameters<Real>(function, parameters);
    check_force<Real>(function, parameters.force);
    const Motion motion = motion_at(function, parameters.shear, 0);
    const Geometry geometry(function, size, parameters.flow, parameters.gradient, distribution,
                            Backend<Space>::template lb_thread_nodes<Real>);
    const State first{.offset = without_laps(parameters.offset, geometry, 0x1p20),
                      .seed = parameters.seed,
                      .density = parameters.density};
    solver_.emplace(exec, parameters, geometry, first, motion);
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
Fluid<Real, Space>::Fluid(Fluid&&) noexcept = default;
template <class Real, class Space>
Fluid<Real, Space>& Fluid<Real, Space>::operator=(Fluid&&) noexcept = default;
template <class Real, class Space>
Fluid<Real, Space>::~Fluid() = default;

template <class Real, class Space>
void Fluid<Real, Space>::step(const Space& exec, Index count) {
  constexpr std::string_view function = "lamina::lb::Fluid::step";

  // The protocol is evaluated for a batch of steps first, so that ranks agree once per batch.
  constexpr Index batch = 64;
  std::array<Motion, batch> motions;
  std::array<double, batch + 1> offsets{};
  Index left = count;
  do {
    const Index steps = std::clamp<Index>(left, 0, batch);
    agree(solver_.ranks(), function, [&](SharedArguments& shared) {
      require(count >= 0, function, "count", count, "must not be negative");
      const State& now = solver_->state;
      Motion last = solver_->motion;
      offsets[0] = now.offset;
      for (Index k = 0; k < steps; ++k) {
        motions[k] =
            motion_at(function, solver_->parameters.shear, now.step - now.shear_start + k + 1);
        offsets[k + 1] = offsets[k] + (motions[k].displacement - last.displacement);
        last = motions[k];
      }
      shared.add("count", count);
      shared.add_digest("the shear protocol", [&](Digest& digest) {
        for (Index k = 0; k < steps; ++k)
          digest.add(motions[k].displacement).add(motions[k].velocity);
      });
    });
    Solver<Real, Space>& solver = *solver_;
    for (Index k = 0; k < steps; ++k) {
      stream_and_collide(exec, solver, motions[k].velocity);
      solver.state.offset = offsets[k + 1];
      ++solver.state.step;
      solver.motion = motions[k];
      solver.is_resuming = false;
    }
    left -= steps;
  } while (left > 0);
}

template <class Real, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, into a dependent type
void Fluid<Real, Space>::set_shear(Shear shear) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_shear";
  Motion motion;
  Index start = 0;
  agree(solver_.ranks(), function, [&](SharedArguments& shared) {
    const State& now = solver_->state;
    start = solver_->is_resuming ? now.shear_start : now.step;
    motion = motion_at(function, shear, now.step - start);
    shared.add("shear velocity", motion.velocity);
  });
  solver_->motion = motion;
  solver_->parameters.shear = std::move(shear);
  solver_->state.shear_start = start;
}

template <class Real, class Space>
void Fluid<Real, Space>::set_force(const std::array<double, 3>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force";
  agree(solver_.ranks(), function, [&](SharedArguments& shared) {
    solver_.require_present();
    check_force<Real>(function, force);
    shared.add("force", force);
  });
  solver_->parameters.force = force;
}

template <class Real, class Space>
void Fluid<Real, Space>::copy_force_field(const Space& exec, const Input<4>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force_field";
  Field<const Real, 3> field;
  agree(solver_.ranks(), function, [&] {
    field = checked_field<3>(function, "force", force, solver_->geometry);
    solver_->allocate_force_field(exec);
  });
  Transfers<Real, Space>::write_force(exec, *solver_, field);
}

template <class Real, class Space>
void Fluid<Real, Space>::clear_force_field() {
  solver_->clear_force_field();
}

template <class Real, class Space>
void Fluid<Real, Space>::set_equilibrium(const Space& exec, const Input<3>& density,
                                         const Input<4>& velocity) {
  constexpr std::string_view function = "lamina::lb::Fluid::initialize";
  Hydrodynamics<const Real> fields;
  agree(solver_.ranks(), function, [&] {
    fields.density = checked_field<1>(function, "density", density, solver_->geometry);
    fields.velocity = checked_field<3>(function, "velocity", velocity, solver_->geometry);
  });
  Transfers<Real, Space>::write_equilibrium(exec, *solver_, fields);
}

template <class Real, class Space>
void Fluid<Real, Space>::initialize_steady_shear(const Space& exec) {
  agree(solver_.ranks(), "lamina::lb::Fluid::initialize_steady_shear",
        [&] { solver_.require_present(); });
  Transfers<Real, Space>::write_steady_shear(exec, *solver_);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_density(const Space& exec, const Output<3>& density) const {
  const auto field = agreed_field<1>(solver_, "lamina::lb::Fluid::density", "density", density);
  read_fields<Real>(exec, *solver_, {field, {}, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_velocity(const Space& exec, const Output<4>& velocity) const {
  const auto field = agreed_field<3>(solver_, "lamina::lb::Fluid::velocity", "velocity", velocity);
  read_fields<Real>(exec, *solver_, {{}, field, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_stress(const Space& exec, const Output<5>& stress) const {
  const auto field = agreed_field<9>(solver_, "lamina::lb::Fluid::stress", "stress", stress);
  read_fields<Real>(exec, *solver_, {{}, {}, field});
}

template <class Real, class Space>
Totals Fluid<Real, Space>::totals(const Space& exec) const {
  constexpr std::string_view function = "lamina::lb::Fluid::totals";
  agree(solver_.ranks(), function,
        [&] { prepare_plane_sums(exec, *solver_, axis_for_totals(solver_->geometry.extent)); });
  const std::vector<double> sum = sound_totals(function, exec, *solver_);
  const Frame& frame = solver_->geometry.frame;
  const double nodes = volume(size());
  const double per_unit = 1 / solver_->mass_unit;
  return {nodes * solver_->state.density + sum[sums::excess] * per_unit,
          vector_of(&sum[sums::momentum], per_unit, frame),
          stress_of(&sum[sums::stress], per_unit / std::max(nodes, 1.0), frame)};
}

template <class Real, class Space>
std::vector<PlaneAverage> Fluid<Real, Space>::plane_averages(const Space& exec, Axis axis) const {
  constexpr std::string_view function = "lamina::lb::Fluid::plane_averages";
  agree(solver_.ranks(), function, [&](SharedArguments& shared) {
    check_axis(function, "axis", axis);
    prepare_plane_sums(exec, *solver_, solver_->geometry.frame.of_caller(axis));
    shared.add("axis", axis);
  });
  const Frame& frame = solver_->geometry.frame;
  const int normal = frame.of_caller(axis);
  const std::vector<double> own = sum_planes(exec, *solver_, normal);
  std::vector<double> all(solver_->geometry.size[normal] * sums::count);
  std::ranges::copy(own, all.begin() + solver_->geometry.block.origin[normal] * sums::count);
  solver_.ranks().sum(all);
  require_sound(function, total_of(all), solver_->state.step);

  std::vector<PlaneAverage> averages(all.size() / sums::count);
  const double per_node = static_cast<double>(averages.size()) / std::max(volume(size()), 1.0);
  const double per_unit = per_node / solver_->mass_unit;
  for (std::size_t plane = 0; plane < averages.size(); ++plane) {
    const double* sum = &all[plane * sums::count];
    averages[plane] = {solver_->state.density + sum[sums::excess] * per_unit,
                       vector_of(sum + sums::velocity, per_node, frame),
                       stress_of(sum + sums::stress, per_unit, frame)};
  }
  return averages;
}

template <class Real, class Space>
void Fluid<Real, Space>::read_populations(const Space& exec, const Output<4>& pdfs) const {
  const auto field =
      agreed_field<directions>(solver_, "lamina::lb::Fluid::populations", "pdfs", pdfs);
  Transfers<Real, Space>::read_populations(exec, *solver_, field, Basis::full);
}

template <class Real, class Space>
State Fluid<Real, Space>::save(const Space& exec, const Output<4>& deviations) const {
  constexpr std::string_view function = "lamina::lb::Fluid::export_state";
  Field<Real, directions> field;
  agree(solver_.ranks(), function, [&] {
    field = checked_field<directions>(function, "deviations", deviations, solver_->geometry);
    prepare_plane_sums(exec, *solver_, axis_for_totals(solver_->geometry.extent));
  });
  // The View may hold the last good checkpoint.
  sound_totals(function, exec, *solver_);
  Transfers<Real, Space>::read_populations(exec, *solver_, field, Basis::deviations);
  return solver_->state;
}

template <class Real, class Space>
void Fluid<Real, Space>::write_populations(const Space& exec, const Input<4>& pdfs) {
  const auto field =
      agreed_field<directions>(solver_, "lamina::lb::Fluid::set_populations", "pdfs", pdfs);
  Transfers<Real, Space>::write_populations(exec, *solver_, field, Basis::full);
}

template <class Real, class Space>
void Fluid<Real, Space>::restore(const Space& exec, const Input<4>& deviations,
                                 const State& saved) {
  constexpr std::string_view function = "lamina::lb::Fluid::import_state";
  Field<const Real, directions> field;
  Motion motion;
  agree(solver_.ranks(), function, [&](SharedArguments& shared) {
    field = checked_field<directions>(function, "deviations", deviations, solver_->geometry);
    require(saved.step >= 0 && saved.step <= Index{1} << 53, function, "state.step", saved.step,
            "must be between 0 and 2^53");
    require(saved.shear_start >= 0 && saved.shear_start <= saved.step, function,
            "state.shear_start", saved.shear_start, "must be between 0 and the step, ", saved.step);
    check_finite(function, "state.offset", saved.offset);
    require(saved.density == solver_->state.density, function, "state.density", saved.density,
            "differs from this fluid's ", solver_->state.density);
    motion = motion_at(function, solver_->parameters.shear, saved.step - saved.shear_start);
    add_state(shared, saved);
  });
  Transfers<Real, Space>::write_populations(exec, *solver_, field, Basis::deviations);
  solver_->state = saved;
  // No run gets this far by itself, so a checkpoint's offset keeps its bits.
  solver_->state.offset = without_laps(saved.offset, solver_->geometry, 0x1p32);
  solver_->is_resuming = true;
  solver_->motion = motion;
}

template <class Real, class Space>
State Fluid<Real, Space>::state() const {
  return solver_->state;
}

template <class Real, class Space>
double Fluid<Real, Space>::shear_velocity() const {
  return solver_->motion.velocity;
}

template <class Real, class Space>
const Size& Fluid<Real, Space>::size() const& {
  return solver_->geometry.ranks.size();
}

template <class Real, class Space>
Box Fluid<Real, Space>::block() const {
  const auto own = solver_->geometry.ranks.block();
  return {own.origin, own.extent};
}

template <class Real, class Space>
Index Fluid<Real, Space>::bytes() const {
  return solver_->bytes();
}

#define LAMINA_INSTANTIATE(Real, Space) template class Fluid<Real, Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb
