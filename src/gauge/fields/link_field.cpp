#include "gauge/fields/link_field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/instantiate.hpp"
#include "gauge/fields/halo.hpp"
#include "gauge/fields/projection.hpp"
#include "gauge/geometry/sweeps.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
struct MeasureLinks {
  Block block;
  LinkAccess<Real, Space> links;

  KOKKOS_FUNCTION void operator()(Index i, Real& largest) const {
    const Site site = block.site(i);
    for (int mu = 0; mu < 4; ++mu) {
      largest = Kokkos::max(largest, distance_from_su3(links.load(site, mu)));
    }
  }
};

template <class Real, class Space>
struct SetToIdentity {
  LinkAccess<Real, Space> links;

  KOKKOS_FUNCTION void operator()(const Site& site) const {
    for (int mu = 0; mu < 4; ++mu) links.store(site, mu, identity<Lanes<Real, Space>>());
  }
};

struct PassOnFault {
  FaultMark to;
  FaultMark from;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    if (from.is_raised()) to.raise();
  }
};

template <class Real, class Space>
struct CopyLinks {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> to;
  LinkAccess<Real, Space> from;
  PassOnFault pass_on_fault;

  KOKKOS_FUNCTION void operator()(const Site& site) const {
    const bool is_first = (site[0] | site[1] | site[2] | site[3]) == 0;
    if (is_first) pass_on_fault(0);
    for (int mu = 0; mu < 4; ++mu) to.store(site, mu, from.template load<V>(site, mu));
  }

  void launch(const Space& exec, const Block& block) const {
    for_each_site<V>("lamina::gauge::copy_links", exec, block, *this);
  }
};

[[noreturn]] static void refuse_as_spoilt(const char* function, const char* argument) {
  fail_as(ErrorKind::blow_up, function, argument, "spoilt",
          "an update had a momentum that is not finite, or a link could not be reunitarized: ",
          why_not_projectable);
}

template <class Real, class Space>
struct Reunitarize {
  LinkAccess<Real, Space> links;
  FaultMark fault;

  KOKKOS_FUNCTION void operator()(const Site& site) const {
    for (int mu = 0; mu < 4; ++mu) {
      Matrix<Real> link = links.load(site, mu);
      if (project_to_su3(link)) {
        links.store(site, mu, link);
      } else {
        fault.raise();
      }
    }
  }
};

template <class Real, class Space>
LinkField<Real, Space>::LinkField(const Space& exec, const Lattice& sites, Storage reals)
    : lattice(sites),
      block(sites),
      storage(reals),
      excess_distance("lamina::gauge::excess_distance", exec, 1) {
  excess_distance.set_zero(exec);
  allocate_links(exec, initial_halo_depth);
  for_each_site<Lanes<Real, Space>>("lamina::gauge::unit_links", exec, block,
                                    SetToIdentity<Real, Space>{access()});
}

template <class Real, class Space>
LinkField<Real, Space>::~LinkField() = default;

template <class Real, class Space>
void LinkField<Real, Space>::mark_finished(double distance) {
  distance_ = distance;
  has_unfinished_runs = has_two_row_runs = is_spoilt_ = false;
  distance_of_runs = {};
  fault_.lower();
}

template <class Real, class Space>
void LinkField<Real, Space>::mark_unfinished() {
  distance_ = HUGE_VAL;
  has_unfinished_runs = true;
  // Whatever is still wrong with the links, finish_import will measure.
  is_spoilt_ = false;
  fault_.lower();
}

template <class Real, class Space>
void LinkField<Real, Space>::require_usable(const char* function, const char* argument) const {
  require(!has_unfinished_runs, function, argument, "unfinished runs",
          "import_sites must be followed by a successful finish_import, or by reunitarize");
  if (is_spoilt_) refuse_as_spoilt(function, argument);
}

template <class Real, class Space>
void LinkField<Real, Space>::require_no_fault(const char* function) const {
  if (fault_.is_raised()) refuse_as_spoilt(function, "links");
}

template <class Real, class Space>
void LinkField<Real, Space>::mark_spoilt() {
  is_spoilt_ = true;
  distance_ = HUGE_VAL;
}

template <class Real, class Space>
void LinkField<Real, Space>::sum_and_require_sound(const char* function, std::span<double> sums) {
  std::vector<double> all(sums.begin(), sums.end());
  all.push_back(fault_.is_raised() ? 1 : 0);
  lattice.communicator().sum(all);
  std::copy_n(all.begin(), sums.size(), sums.begin());
  if (all.back() == 0) return;
  mark_spoilt();
  refuse_as_spoilt(function, "links");
}

template <class Real, class Space>
double LinkField<Real, Space>::measure_distance(const Space& exec) const {
  Real largest = 0;
  Kokkos::parallel_reduce("lamina::gauge::measure_links",
                          Kokkos::RangePolicy<Space>(exec, 0, block.volume()),
                          MeasureLinks<Real, Space>{block, access()}, Kokkos::Max<Real>(largest));
  return std::max<double>(largest, distance_of_runs.largest());
}

template <class Real, class Space>
void LinkField<Real, Space>::copy_from(const Space& exec, const LinkField& other) {
  const FaultMark their_fault = other.fault();

  anisotropy = other.anisotropy;
  mark_finished(other.distance());
  CopyLinks<Real, Space>{access(), other.access(), {fault(), their_fault}}.launch(exec, block);
}

template <class Real, class Space>
void LinkField<Real, Space>::inherit_from(const Space& exec, const LinkField& other) {
  const FaultMark their_fault = other.fault();
  anisotropy = other.anisotropy;
  mark_finished();
  for_each("lamina::gauge::pass_on_fault", exec, 1, PassOnFault{fault(), their_fault});
}

template <class Real, class Space>
void LinkField<Real, Space>::make_unitary(const Space& exec) {
  if (is_unitary()) return;
  distance_ = 0;
  for_each_site<Real>("lamina::gauge::reunitarize", exec, block,
                      Reunitarize<Real, Space>{access(), fault()});
}

template <class Real, class Space>
void LinkField<Real, Space>::reunitarize(const Space& exec) {
  mark_finished(HUGE_VAL);
  make_unitary(exec);
}

template <class Real, class Space>
void LinkField<Real, Space>::allocate_links(const Space& exec, int depth) {
  const PaddedBlock padded = with_halo(block, depth);
  require(1.0 * padded.extent[0] * padded.extent[1] * padded.extent[2] * padded.extent[3] <= 0x1p30,
          "lamina::gauge::Links", "halo depth", depth, "the block ", lattice.local_extents(),
          " with its halo must have at most 2^30 sites");
  const Index sites = padded.volume();
  const Index bottom = storage == Storage::reals18 ? Planes<Real, Space, 6>::size(sites) : 0;
  // Zeros, because idle lanes compute on whatever the margins and the halo hold.
  reals_ = {"lamina::gauge::links", exec,
            planes_margin + Planes<Real, Space, 12>::size(sites) + bottom};
  reals_.set_zero(exec);
  depth_ = depth;
  halos_.clear();
}

template <class Real, class Space>
LinkAccess<Real, Space> LinkField<Real, Space>::access() const {
  const PaddedBlock padded = with_halo(block, depth_);
  const auto row_length = static_cast<std::uint32_t>(padded.extent[0]);
  Real* top = reals_.data() + planes_margin;
  Real* bottom =
      storage == Storage::reals18 ? top + Planes<Real, Space, 12>::size(padded.volume()) : nullptr;
  return {padded, block.extent[0], {top, row_length}, {bottom, row_length}};
}

template <class Real, class Space>
LinkAccess<Real, Space> LinkField<Real, Space>::reader_with_halo(const Space& exec, int depth) {
  start_exchange(exec, depth);
  finish_exchange(exec);
  return reader();
}

template <class Real, class Space>
void LinkField<Real, Space>::prepare_halo(const Space& exec, int depth, int room) {
  if (!has_halo()) return;
  if (std::max(depth, room) > depth_) {
    const auto old_reals = reals_;
    const auto old_links = access();
    allocate_links(exec, std::max(depth, room));
    CopyLinks<Real, Space>{access(), old_links, {fault(), fault()}}.launch(exec, block);
    exec.fence("lamina::gauge::deepen_halo");
  }
  if (depth == 0 || halos_.contains(depth)) return;
  halos_.emplace(depth,
                 std::make_unique<Halo<Real, Space>>(exec, lattice.communicator(), access().padded,
                                                     map_halo(lattice, access().padded, depth),
                                                     storage == Storage::reals18 ? 3 : 2));
}

template <class Real, class Space>
void LinkField<Real, Space>::start_exchange(const Space& exec, int depth) {
  if (!has_halo() || depth == 0) return;
  exchange_in_flight_ = halos_.at(depth).get();
  exchange_in_flight_->start(exec, reader());
}

template <class Real, class Space>
void LinkField<Real, Space>::finish_exchange(const Space& exec) {
  if (exchange_in_flight_ != nullptr) {
    std::exchange(exchange_in_flight_, nullptr)->finish(exec, reader());
  }
}

template <class Real, class Space>
void LinkField<Real, Space>::exchange_as_stored(const Space& exec, int depth) {
  if (!has_halo()) return;
  halos_.at(depth)->start(exec, access());
  halos_.at(depth)->finish(exec, access());
}

LAMINA_CLASS_OF_REALS(LinkField);

}  // namespace lamina::gauge::detail
