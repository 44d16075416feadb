// Each Wilson loop costs two products, whatever its size.
//
// For one r after the other, a field holds the line of r links along each axis of space, and
// another the time link at that line's far end. A loop's three other sides grow from the line by
// one time step after the other, and the line of the time that they have reached closes them.
#include <lamina/core/interruption.hpp>
#include <lamina/gauge/observables.hpp>

#include <deque>
#include <optional>

#include "core/instantiate.hpp"
#include "gauge/geometry/sweeps.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

/// From r to r + 1. The fields' time links are the lattice's own.
template <class Real, class Space>
struct LengthenLines {
  using V = Lanes<Real, Space>;
  Block block;
  LinkAccess<Real, Space> lines, far_links;
  LinkAccess<Real, Space> links, shorter_lines, nearer_links;
  bool is_first;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const Matrix<V> link = links.template load<V>(site, mu);
    if (mu == 3) return lines.store(site, mu, link);
    const Site next = block.neighbour(site, mu);
    lines.store(site, mu, is_first ? link : link * shorter_lines.template load<V>(next, mu));
    far_links.store(site, mu, nearer_links.template load<V>(next, is_first ? 3 : mu));
  }
};

/// Takes the open loops that end `steps` before a site on to it, and closes them at each time.
template <class Real, class Space>
struct CloseLoops {
  using V = Lanes<Real, Space>;
  static constexpr int most_steps = 8;

  Block block;
  LinkAccess<Real, Space> lines, far_links, open_loops;
  /// Its pointers are null if no longer loops follow.
  LinkAccess<Real, Space> longer_loops;
  int steps;

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V, most_steps> operator()(const Site& end) const {
    Site start = end;
    for (int step = 0; step < steps; ++step) start = block.neighbour(start, opposite(3));
    Kokkos::Array<V, most_steps> traces{};
    for (int mu = 0; mu < 3; ++mu) {
      Site site = start;
      Matrix<V> open = open_loops.template load<V>(site, mu);
      for (int step = 0; step < steps; ++step) {
        open =
            adjoint(lines.template load<V>(site, 3)) * open * far_links.template load<V>(site, mu);
        site = block.neighbour(site, 3);
        const V trace = real_overlap(open, lines.template load<V>(site, mu));
        LAMINA_UNROLL
        for (int k = 0; k < most_steps; ++k) traces[k] += k == step ? trace : V{};
      }
      if (longer_loops.top.data != nullptr) longer_loops.store(end, mu, open);
    }
    SiteTerms<V, most_steps> sums{};
    LAMINA_UNROLL
    for (int k = 0; k < most_steps; ++k) sums.add(k, traces[k]);
    return sums;
  }
};

template <class Real, class Space>
class LoopMeasurement {
  using Field = LinkField<Real, Space>;
  using V = Lanes<Real, Space>;
  using Close = CloseLoops<Real, Space>;

 public:
  LoopMeasurement(const Space& exec, Field& links) : exec_(exec), links_(links) {
    links.prepare_halo(exec, 1);
    for (int i = 0; i < 4; ++i) {
      fields_.emplace_back(exec, links.lattice,
                           links.is_unitary() ? Storage::reals12 : Storage::reals18);
      fields_.back().prepare_halo(exec, initial_halo_depth);
      fields_.back().mark_finished(links.distance());
    }
  }

  /// This rank's sums of Re Tr W, with t fastest.
  std::vector<double> sums(const char* label, int largest_r, int largest_t) {
    const Block& block = links_.block;
    const auto links = links_.reader_with_halo(exec_, 1);
    const int stride = block.has_halo[3] ? initial_halo_depth : Close::most_steps;
    std::vector<double> all;
    for (int r = 1; r <= largest_r; ++r) {
      if (r > 1) InterruptionCheck::poll();
      // The two pairs of fields take turns, and the idle pair holds the open loops.
      const auto own = [&](int which) -> Field& { return fields_[2 * (r % 2) + which]; };
      const auto idle = [&](int which) -> Field& { return fields_[2 * (1 - r % 2) + which]; };
      for_each_link<V>(
          label, exec_, block,
          LengthenLines<Real, Space>{block, own(0).access(), own(1).access(), links,
                                     idle(0).access(), r == 1 ? links : idle(1).access(), r == 1});
      Close close{block, with_halo(own(0)), with_halo(own(1)), own(0).access(), {}, 0};
      for (int t = 0, hop = 0; t < largest_t; t += stride, ++hop) {
        const bool is_last = t + stride >= largest_t;
        close.steps = std::min(stride, largest_t - t);
        close.longer_loops = is_last ? LinkAccess<Real, Space>{} : idle(hop % 2).access();
        const auto traces = sum_over_sites<V>(label, exec_, block, close);
        all.insert(all.end(), traces.data(), traces.data() + close.steps);
        if (!is_last) close.open_loops = with_halo(idle(hop % 2));
      }
    }
    return all;
  }

 private:
  LinkAccess<Real, Space> with_halo(Field& field) const {
    return field.reader_with_halo(exec_, initial_halo_depth);
  }

  const Space& exec_;
  Field& links_;
  std::deque<Field> fields_;
};

}  // namespace detail

template <class Real, class Space>
WilsonLoops wilson_loops(const Space& exec, const Links<Real, Space>& links, int largest_r,
                         int largest_t) {
  constexpr const char* function = "lamina::gauge::wilson_loops";
  std::optional<detail::LoopMeasurement<Real, Space>> measurement;
  const auto check = [&](auto& field, detail::SharedArguments& shared) {
    const auto [x, y, z, t] = field.lattice.extents();
    detail::require(largest_r >= 1 && largest_r <= std::max({x, y, z}), function, "largest_r",
                    largest_r, "must be from 1 to the largest extent of space, ",
                    std::max({x, y, z}));
    detail::require(largest_t >= 1 && largest_t <= t, function, "largest_t", largest_t,
                    "must be from 1 to the extent of time, ", t);
    shared.add("largest_r", largest_r);
    shared.add("largest_t", largest_t);
    measurement.emplace(exec, field);
  };
  std::vector<double> values = detail::observe(function, exec, links, check, [&](auto& /*field*/) {
    return measurement->sums(function, largest_r, largest_t);
  });
  for (double& value : values) value /= 9 * static_cast<double>(links.lattice().volume());
  return {largest_r, largest_t, std::move(values)};
}

LAMINA_FUNCTION_OF_REALS(wilson_loops);

}  // namespace lamina::gauge
