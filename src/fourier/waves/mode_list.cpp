#include <lamina/fourier/detail/mode_list.hpp>

#include <algorithm>
#include <cmath>

#include "core/checks/arrays.hpp"
#include "core/instantiate.hpp"
#include "core/launch.hpp"

namespace lamina::fourier::detail {

template <class T>
struct FlattenRows {
  KOKKOS_FUNCTION void operator()(Index i) const {
    values[i] = static_cast<double>(rows(i / rows.extent[1], i % rows.extent[1]));
  }
  Strided<const T, 2> rows;
  double* values;
};

template <class T, class Space>
std::vector<double> download(const Space& exec, const Strided<const T, 2>& rows) {
  check_array("lamina::fourier", "vectors or phases", rows);
  const DeviceArray<double, Space> flat("lamina::fourier::read_modes", exec,
                                        rows.extent[0] * rows.extent[1]);
  for_each("lamina::fourier::read_modes", exec, flat.size(), FlattenRows<T>{rows, flat.data()});
  std::vector<double> values;
  flat.read(exec, values);
  return values;
}

namespace {

void require_finite(const char* function, const char* argument, const Rows& rows) {
  for (Index i = 0; i < std::ssize(rows.values); ++i) {
    require(std::isfinite(rows.values[i]), function, argument, rows.values[i],
            "must be finite, in mode ", i / rows.columns);
  }
}

}  // namespace

Rows rows_of_braces(const BracedModes& modes) {
  Rows rows{{}, 3, std::ranges::all_of(modes, &BracedMode::are_integers)};
  for (const BracedMode& mode : modes) {
    require(mode.are_integers == rows.are_integers || mode.values == Vector{}, "lamina::fourier",
            "vectors", mode.values,
            "are integers, and so Miller indices, in a list of wave vectors");
    rows.values.insert(rows.values.end(), mode.values.begin(), mode.values.end());
  }
  return rows;
}

ModeList checked_modes(const char* function, const Rows& vectors, const Rows& phases) {
  const Index count = std::ssize(vectors.values) / 3;
  require(vectors.columns == 3, function, "vectors.extent(1)", vectors.columns, "must be 3");
  require(phases.columns == 1, function, "phases.extent(1)", phases.columns,
          "there is one phase a mode");
  require(phases.values.empty() || std::ssize(phases.values) == count, function, "phases.size()",
          phases.values.size(), "must be 0 or the number of modes, ", count);
  require_finite(function, "vectors", vectors);
  require_finite(function, "phases", phases);
  ModeList modes{std::vector<Vector>(count), phases.values, vectors.are_integers};
  for (Index i = 0; i < 3 * count; ++i) {
    modes.vectors[i / 3][i % 3] = vectors.values[i];
    modes.largest_component = std::max(modes.largest_component, std::abs(vectors.values[i]));
  }
  require(!modes.box_bound || modes.largest_component <= 0x1p31, function, "vectors",
          modes.largest_component, "a Miller index must not exceed 2^31");
  return modes;
}

LAMINA_FUNCTION(download, int);
LAMINA_FUNCTION(download, unsigned);
LAMINA_FUNCTION(download, std::int64_t);
LAMINA_FUNCTION(download, float);
LAMINA_FUNCTION(download, double);

}  // namespace lamina::fourier::detail
