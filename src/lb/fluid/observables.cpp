#include "lb/fluid/observables.hpp"

#include <algorithm>
#include <utility>

#include "core/instantiate.hpp"
#include "lb/parts/observer.hpp"
#include "lb/sweep/buffered_sweep.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::lb::detail {
namespace {

template <class Real, class Observer>
struct ReadFields {
  Observer observer;
  Hydrodynamics<Real> fields;
  Real inverse_unit;

  template <class Self, class Use>
  static void with_output(Self& self, const Use& use) {
    if (self.fields.density.data != nullptr) use(self.fields.density);
    if (self.fields.velocity.data != nullptr) use(self.fields.velocity);
    if (self.fields.stress.data != nullptr) use(self.fields.stress);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    const auto nodes = observer.stream(lanes, y, z);
    if (fields.density.data != nullptr) {
      fields.density.store(lanes, y, z, {nodes.moments.density * inverse_unit});
    }
    if (fields.velocity.data != nullptr) fields.velocity.store(lanes, y, z, nodes.moments.velocity);
    if (fields.stress.data != nullptr) {
      const auto stress = observer.stress(lanes, nodes);
      Kokkos::Array<typename Lanes::Value, 9> flat;
      LAMINA_UNROLL
      for (int k = 0; k < 9; ++k) flat[k] = stress[k / 3][k % 3] * inverse_unit;
      fields.stress.store(lanes, y, z, flat);
    }
  }
};

/// Each plane's packs are dealt out to `workers` threads, whose partial sums are then added.
/// The shares depend on the block alone, so the result does not depend on the number of threads.
template <class Real, class Lanes, class Observer>
struct SumShares {
  Observer observer;
  /// As [plane][quantity][worker].
  double* partial;
  /// The planes' normal.
  int axis;
  /// Planes, or along x packs of planes.
  int groups;
  int workers;
  /// A plane's packs, and those of worker w: `share` of them, from w * spacing, `stride` apart.
  Numbering numbering;
  Index packs;
  Index share;
  Index spacing;
  Index stride;

  using LaneSums = double[sums::count][Lanes::width];

  KOKKOS_FORCEINLINE_FUNCTION void add(LaneSums& sum, const Lanes& lanes, int y, int z) const {
    const auto nodes = observer.stream(lanes, y, z);
    const auto& m = nodes.moments;
    const auto stress = observer.stress(lanes, nodes);
    Kokkos::Array<typename Lanes::Value, sums::count> terms{};
    terms[sums::excess] = m.excess;
    typename Lanes::Value speed_squared{};
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      terms[sums::momentum + a] = m.momentum[a];
      terms[sums::velocity + a] = m.velocity[a];
      terms[sums::stress + a] = stress[a][a];
      terms[sums::stress + 3 + a] = stress[a][(a + 1) % 3];
      speed_squared += m.velocity[a] * m.velocity[a];
    }
    // No population is faster than sqrt(2), so a faster node has negative ones. NaN fails too.
    const typename Lanes::Value zero{};
    terms[sums::unphysical] = m.density > 0 && speed_squared < 2 ? zero : zero + 1;
    for (int lane = 0; nodes.solid != 0 && lane < Lanes::width; ++lane) {
      if (!has_lane(nodes.solid, lane)) continue;
      LAMINA_UNROLL
      for (int k = 0; k < sums::count; ++k)
        terms[k] = Lanes::with_lane(terms[k], lane, k == sums::solid ? 1 : 0);
    }
    LAMINA_UNROLL
    for (int k = 0; k < sums::count; ++k) {
      Real term[Lanes::width];
      store_pack(term, lanes.pad(terms[k], 0));
#pragma omp simd
      for (int lane = 0; lane < Lanes::width; ++lane) sum[k][lane] += term[lane];
    }
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    // Neighbouring threads take neighbouring packs of a row.
    const auto number = static_cast<int>(item);
    const int group = axis == 0 ? number % groups : number / workers;
    const int worker = axis == 0 ? number / groups : number % workers;
    LaneSums sum = {};
    Index next = worker * spacing;
    for (Index done = 0; done < share && next < packs; ++done, next += stride) {
      Point at = numbering(static_cast<int>(next));
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) at[a] += a == axis ? group : 0;
      add(sum, lanes_at<Lanes>(at[0], observer.access.streaming.size[0]), at[1], at[2]);
    }

    const Lanes planes =
        axis == 0 ? lanes_at<Lanes>(group, observer.access.streaming.size[0]) : Lanes{group, 1};
    LAMINA_UNROLL
    for (int k = 0; k < sums::count; ++k) {
      for (int lane = 1; axis != 0 && lane < Lanes::width; ++lane) sum[k][0] += sum[k][lane];
      for (int lane = 0; lane < Lanes::width && lane < planes.count; ++lane) {
        partial[offset(worker, k, planes.x + lane, workers, sums::count)] = sum[k][lane];
      }
    }
  }
};

struct PartialSum {
  KOKKOS_FUNCTION double operator()(Index result, Index worker) const {
    return partial[result * workers + worker];
  }
  const double* partial;
  int workers;
};

/// How the planes normal to an axis are shared out.
struct PlaneShares {
  /// The packs of one plane along each axis, and their product.
  Point count;
  Index packs;
  int groups;
  int workers;
  Index results;

  Index scratch() const { return results * (workers + 1); }
};

template <class Real, class Space>
PlaneShares share_planes(const Geometry& geometry, int axis) {
  const int planes = geometry.extent[axis];
  Point count = whole<LanesOf<Real, Space>>(geometry.extent).count;
  const int groups = std::exchange(count[axis], 1);
  const Index packs = Index{count[0]} * count[1] * count[2];
  const auto workers = static_cast<int>(
      std::clamp<Index>(packs / Tuning<Space>::min_share, 1,
                        ceil_div(Tuning<Space>::partial_sums, std::max(planes, 1))));
  return {count, packs, groups, workers, Index{planes} * sums::count};
}

}  // namespace

template <class Real, class Space>
void read_fields(const Space& exec, FluidStorage<Real, Space>& storage,
                 const Hydrodynamics<Real>& fields) {
  auto stride = fields.density.stride;
  if (fields.velocity.data != nullptr) stride = fields.velocity.stride;
  if (fields.stress.data != nullptr) stride = fields.stress.stride;
  const FieldOrder suited(storage.geometry, stride);
  storage.exchange(exec);
  with_observer(storage, suited.axis, [&]<class Observer>(const Observer& observer) {
    fill_field<Real>(
        "lamina::lb::read_fields", exec, storage.geometry.extent, suited.order,
        ReadFields<Real, Observer>{observer, fields, static_cast<Real>(1 / storage.mass_unit)});
  });
}

template <class Real, class Space>
void prepare_plane_sums(const Space& exec, FluidStorage<Real, Space>& storage, int axis) {
  storage.scratch(exec, share_planes<Real, Space>(storage.geometry, axis).scratch());
  Workspace<Space>::prepare(exec);
}

template <class Real, class Space>
std::vector<double> sum_planes(const Space& exec, FluidStorage<Real, Space>& storage, int axis) {
  using Lanes = LanesOf<Real, Space>;
  constexpr bool interleaves = Backend<Space>::is_device;
  const PlaneShares shares = share_planes<Real, Space>(storage.geometry, axis);
  const Index results = shares.results;
  const int workers = shares.workers;
  std::vector<double> totals(results);
  if (storage.is_empty()) return totals;

  const Index share = ceil_div(shares.packs, workers);
  double* total = storage.scratch(exec, shares.scratch());
  double* partial = total + results;

  const int advancing_axis = (axis + 1) % 3;
  storage.exchange(exec);
  with_observer(storage, advancing_axis, [&]<class Observer>(const Observer& observer) {
    for_each<Tuning<Space>::team_size>(
        "lamina::lb::sum_shares", exec, Index{shares.groups} * workers,
        SumShares<Real, Lanes, Observer>{.observer = observer,
                                         .partial = partial,
                                         .axis = axis,
                                         .groups = shares.groups,
                                         .workers = workers,
                                         .numbering = {shares.count[0], shares.count[1]},
                                         .packs = shares.packs,
                                         .share = share,
                                         .spacing = interleaves ? 1 : share,
                                         .stride = interleaves ? workers : 1});
  });
  if (workers > 1) {
    ordered_sums("lamina::lb::add_partials", exec, results, workers, PartialSum{partial, workers},
                 StoreInArray<double>{total});
  }
  Kokkos::deep_copy(
      exec, Kokkos::View<double*, Kokkos::HostSpace>(totals.data(), results),
      Kokkos::View<double*, typename Space::memory_space>(workers > 1 ? total : partial, results));
  exec.fence("lamina::lb::sum_planes");
  return totals;
}

LAMINA_FUNCTION_OF_REALS(read_fields);
LAMINA_FUNCTION_OF_REALS(prepare_plane_sums);
LAMINA_FUNCTION_OF_REALS(sum_planes);

}  // namespace lamina::lb::detail
