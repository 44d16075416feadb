#include "lb/step/schedule.hpp"

#include <algorithm>
#include <optional>

#include <lamina/core/interruption.hpp>

#include "core/instantiate.hpp"
#include "lb/grid/checks.hpp"
#include "lb/step/diamond.hpp"

namespace lamina::lb::detail {
namespace {

template <class Space>
int multiprocessors(const Space& exec) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (std::is_same_v<Space, Kokkos::Cuda>)
    return exec.cuda_device_prop().multiProcessorCount;
#endif
  return ceil_div(exec.concurrency(), 2048);
}

/// The multiprocessors of a card, or as many as its memory could feed if that is more: the faster
/// the memory, the less a second step in a pass saves.
template <class Space>
int card_size(const Space& exec) {
  int fed = 0;
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (std::is_same_v<Space, Kokkos::Cuda>) {
    int kilohertz = 0;
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, exec.cuda_device());
    const double bits_a_second = 2e3 * kilohertz * exec.cuda_device_prop().memoryBusWidth;
    fed = static_cast<int>(bits_a_second / 8 / Tuning<Space>::bandwidth_share);
  }
#endif
  return std::max(multiprocessors(exec), fed);
}

template <class Real, class Space>
TeamShape diamond_shape(const Geometry& geometry, Index teams) {
  const int threads = 2 * ceil_div(geometry.extent[0], Tuning<Space>::warp) * Tuning<Space>::warp;
  return {teams, threads, scratch_bytes<Real>(scratch_populations * threads)};
}

/// As many as run at once, unless their marches would be short. 0 if diamonds would not pay.
template <class Real, class Space>
int paying_teams(const Space& exec, const Geometry& geometry, int team_threads) {
  using Shapes = Tuning<Space>;
  const Index at_once =
      Index{multiprocessors(exec)} * (Shapes::template tile_threads<Real> / team_threads);
  const Tiles tiles = tiles_of(geometry, 1, 1);
  const Index teams = std::min(at_once, Index{tiles.count} * tiles.planes / Shapes::shortest_march);
  const bool pays =
      geometry.slots() * directions * Index{sizeof(Real)} >= Shapes::tiles_from_bytes &&
      geometry.slots() >= card_size(exec) * Shapes::template tiles_from_nodes<Real> &&
      geometry.extent[0] >= Shapes::shortest_tile_row && tiles.planes >= Shapes::shortest_march &&
      tiles.count >= 2;
  return pays ? static_cast<int>(teams) : 0;
}

/// In double, diamonds lack the registers for more.
template <class Real>
constexpr Extra heaviest_possible = std::is_same_v<Real, float> ? Extra::walls : Extra::force_field;

/// Noise and walls need a larger block, whose rows keep seven eighths of the threads at work. Walls
/// also need long rows.
template <class Real, class Space>
Extra heaviest_that_pays(const Space& exec, const Geometry& geometry, int team_threads) {
  constexpr int threads = Tuning<Space>::template tile_threads<Real>;
  const int resident_teams = threads / team_threads;
  const bool is_ample = 8 * resident_teams * 2 * geometry.extent[0] >= 7 * threads &&
                        geometry.slots() >= card_size(exec) * Tuning<Space>::ample_nodes;
  if (!is_ample) return Extra::force_field;
  return std::min(resident_teams == 1 ? Extra::walls : Extra::noise, heaviest_possible<Real>);
}

/// Nothing if the fluid has several, or particles.
template <class Real, class Space>
std::optional<Extra> extra_of(const FluidStorage<Real, Space>& storage) {
  const bool has_walls = storage.walls.exists();
  const bool has_force_field = storage.has_force_field();
  const bool has_noise = storage.parameters.kT > 0;
  if (storage.points.are_waiting || int{has_walls} + int{has_force_field} + int{has_noise} > 1)
    return {};
  if (has_walls) return Extra::walls;
  if (has_noise) return Extra::noise;
  return has_force_field ? Extra::force_field : Extra::none;
}

template <Extra TheExtra, class Real, class Space>
void launch_diamonds(const Space& exec, const FluidStorage<Real, Space>& storage,
                     const Tiles& tiles, bool makes_level_3) {
  if constexpr (Backend<Space>::is_device && TheExtra <= heaviest_possible<Real>) {
    using Pass = typename FluidStorage<Real, Space>::Pass;
    const TeamShape shape = diamond_shape<Real, Space>(storage.geometry, tiles.teams);
    for_each_team<Tuning<Space>::template tile_threads<Real>, 1>(
        "lamina::lb::two_steps", exec, shape,
        Diamonds<Real, Space, TheExtra>{
            storage.template access<Real>(Pass::last), storage.template access<Real>(Pass::next),
            ThermalNoise<Real>(storage), tiles, shape.threads / 2, makes_level_3});
  }
}

/// Only at its end are all nodes at the same time again.
template <class Real, class Space>
void run_passes(const Space& exec, FluidStorage<Real, Space>& storage,
                std::span<const Motion> motions, Extra extra) {
  // In the order of Extra.
  constexpr std::array launches{
      launch_diamonds<Extra::none, Real, Space>, launch_diamonds<Extra::force_field, Real, Space>,
      launch_diamonds<Extra::noise, Real, Space>, launch_diamonds<Extra::walls, Real, Space>};
  const TwoStepPlan<Space>& plan = *storage.two_steps;
  storage.exchange(exec);
  single_step(exec, storage, motions[0], &plan.first);
  for (std::size_t step = 1; step < motions.size(); step += 2) {
    const std::size_t phase = step / 2 % 2;
    const bool makes_level_3 = step + 1 < motions.size();
    storage.start_exchange(exec);
    launches[static_cast<int>(extra)](exec, storage, plan.phases[phase], makes_level_3);
    storage.finish_exchange(exec);
    single_step(exec, storage, motions[step], &plan.middle[phase]);
    if (!makes_level_3) return;
    storage.exchange(exec);
    single_step(exec, storage, motions[step + 1],
                step + 2 < motions.size() ? &plan.between[phase] : &plan.last[phase]);
  }
}

/// The steps between two looks for an interruption: the same on all ranks, and a fraction of a
/// second's worth. An odd count wastes least.
template <class Real, class Space>
std::size_t longest_run(const Geometry& geometry) {
  if (!Backend<Space>::is_device) return 1;
  const double share = volume(geometry.size) * sizeof(Real) / geometry.ranks.communicator().size();
  return static_cast<std::size_t>(std::clamp(0x1p34 / std::max(share, 1.0), 8.0, 1000.0)) | 1;
}

}  // namespace

template <class Real, class Space>
void plan_two_steps(const Space& exec, FluidStorage<Real, Space>& storage, int forced_teams) {
  const Geometry& geometry = storage.geometry;
  if (!Backend<Space>::is_device || storage.is_half() || storage.is_empty() ||
      geometry.is_exchanged(0) || geometry.extent[0] > longest_tile_row<Real>)
    return;
  const TeamShape shape = diamond_shape<Real, Space>(geometry, 0);
  if (shape.scratch_bytes > granted_scratch<Space>(shape.threads)) return;
  const int teams =
      forced_teams > 0 ? forced_teams : paying_teams<Real>(exec, geometry, shape.threads);
  if (teams == 0) return;

  auto plan = std::make_shared<TwoStepPlan<Space>>();
  plan->heaviest = forced_teams > 0 ? heaviest_possible<Real>
                                    : heaviest_that_pays<Real>(exec, geometry, shape.threads);
  plan->phases = {tiles_of(geometry, 0, teams), tiles_of(geometry, 1, teams)};
  const RowsLeft left = rows_left_by(plan->phases, geometry);
  std::vector<std::pair<RowList*, const std::vector<int>*>> lists{{&plan->first, &left.first}};
  for (const int phase : {0, 1}) {
    lists.insert(lists.end(), {{&plan->middle[phase], &left.middle[phase]},
                               {&plan->between[phase], &left.between[phase]},
                               {&plan->last[phase], &left.last[phase]}});
  }
  std::vector<int> rows;
  for (const auto& [list, own] : lists) rows.insert(rows.end(), own->begin(), own->end());
  plan->memory = {"lamina::lb::row_lists", exec, rows};
  const int* next = plan->memory.data();
  for (const auto& [list, own] : lists)
    *list = {std::exchange(next, next + own->size()), own->size()};
  storage.two_steps = plan;
}

template <class Real, class Space>
void make_planned_steps(const Space& exec, FluidStorage<Real, Space>& storage) {
  std::span<const Motion> left = storage.coming_motions;
  while (!left.empty()) {
    const auto run = left.first(std::min(left.size(), longest_run<Real, Space>(storage.geometry)));
    const std::optional<Extra> extra = extra_of(storage);
    // A run begins and ends with single steps on half of the rows, so two steps gain too little.
    if (storage.two_steps && extra && *extra <= storage.two_steps->heaviest && run.size() > 2) {
      run_passes(exec, storage, run, *extra);
    } else {
      for (const Motion& motion : run) single_step(exec, storage, motion);
    }
    left = left.subspan(run.size());
    if (!left.empty()) InterruptionCheck::poll();
  }
}

LAMINA_FUNCTION_OF_REALS(plan_two_steps);
LAMINA_FUNCTION_OF_REALS(make_planned_steps);

}  // namespace lamina::lb::detail
