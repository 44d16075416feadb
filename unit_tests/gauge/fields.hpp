#pragma once

// Moves fields between the library and the reference's arrays.

#include <algorithm>
#include <cmath>
#include <random>

#include <lamina/gauge/force.hpp>

#include "reference/gauge.hpp"
#include "support/testing.hpp"

namespace lamina::test {

using GaugeArray = reference::gauge::Array;

template <class Real>
inline constexpr double force_tolerance = std::is_same_v<Real, float> ? 1e-5 : 1e-13;

template <class Real, class Space = Exec>
gauge::Links<Real, Space> links_from(const gauge::Lattice& lattice, const GaugeArray& array,
                                     gauge::Storage storage = gauge::Storage::reals18,
                                     const gauge::Convention& convention = {}) {
  gauge::Links<Real, Space> links(Space(), lattice, storage);
  links.import_milc(Space(), to_view<Real*, Space>(array), convention);
  return links;
}

template <class Real, class Space = Exec>
gauge::Momenta<Real, Space> momenta_from(const gauge::Lattice& lattice, const GaugeArray& array) {
  gauge::Momenta<Real, Space> momenta(Space(), lattice);
  momenta.import_milc(Space(), to_view<Real*, Space>(array));
  return momenta;
}

template <class Real, class Space, class Write>
GaugeArray written_by(Index size, const Write& write) {
  const auto view = to_view<Real*, Space>(GaugeArray(size, NAN));
  write(view);
  const auto values = to_vector(view);
  return {values.begin(), values.end()};
}

template <class Real, class Space>
GaugeArray milc_array(const gauge::Links<Real, Space>& links,
                      const gauge::Convention& convention = {}) {
  return written_by<Real, Space>(72 * links.lattice().local_volume(), [&](const auto& view) {
    links.export_milc(Space(), view, convention);
  });
}

template <class Real, class Space>
GaugeArray milc_array(const gauge::Momenta<Real, Space>& momenta) {
  return written_by<Real, Space>(40 * momenta.lattice().local_volume(),
                                 [&](const auto& view) { momenta.export_milc(Space(), view); });
}

/// max |error| / max |expected|; infinite if anything is NaN.
inline double relative_error(const GaugeArray& values, const GaugeArray& expected) {
  if (values.size() != expected.size()) return INFINITY;
  double error = 0;
  double scale = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i] - expected[i])) return INFINITY;
    error = std::max(error, std::abs(values[i] - expected[i]));
    scale = std::max(scale, std::abs(expected[i]));
  }
  return error / scale;
}

/// The momenta after one update by the library.
template <class Real, class Space, class TableOrAction>
GaugeArray after_update(const gauge::Links<Real, Space>& links, const GaugeArray& before,
                        const TableOrAction& table, double eb3) {
  auto momenta = momenta_from<Real, Space>(links.lattice(), before);
  gauge::update_momenta(Space(), momenta, links, table, eb3);
  return milc_array(momenta);
}

/// Random closed paths that wander up to `wander` steps away, retracing included.
inline gauge::PathTable random_table(int count, int wander, unsigned seed) {
  std::mt19937 generator(seed);
  std::array<std::vector<gauge::Path>, 4> paths;
  for (int i = 0; i < 4 * count; ++i) {
    gauge::Steps steps{gauge::opposite(i % 4)};
    for (auto k = generator() % (wander + 1); k > 0; --k) {
      const int step = static_cast<int>(generator() % 8);
      steps.insert(steps.end(), {step, gauge::opposite(step)});
    }
    std::shuffle(steps.begin(), steps.end(), generator);
    paths[i % 4].push_back({steps, std::uniform_real_distribution<double>(-1, 1)(generator)});
  }
  return gauge::PathTable(paths);
}

}  // namespace lamina::test
