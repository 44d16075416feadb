#include <lamina/fourier/detail/mode_list.hpp>

#include <cmath>

#include "core/agreement.hpp"
#include "device_array.hpp"
#include "mode_sums.hpp"

namespace lamina::fourier::detail {

template <class T>
struct FlattenRows {
  KOKKOS_FUNCTION void operator()(Index i) const {
    values[i] = static_cast<double>(rows(i / rows.extent[1], i % rows.extent[1]));
  }
  Strided<const T, 2> rows;
  double* values;
};

template <class Space, class T>
std::vector<double> download(const Space& exec, const Strided<const T, 2>& rows) {
  require_allocated("lamina::fourier", "vectors or phases", rows);
  const DeviceArray<double, Space> flat("read_modes", exec, rows.extent[0] * rows.extent[1]);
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

ModeList checked_modes(const char* function, const Rows& vectors, const Rows& phases,
                       const Communicator& communicator) {
  const Index count = std::ssize(vectors.values) / 3;
  communicator.agree([&] {
    require(vectors.columns == 3, function, "vectors.extent(1)", vectors.columns, "must be 3");
    require(phases.columns == 1, function, "phases.extent(1)", phases.columns,
            "there is one phase a mode");
    require(phases.values.empty() || std::ssize(phases.values) == count, function, "phases.size()",
            phases.values.size(), "must be 0 or the number of modes, ", count);
    require_finite(function, "vectors", vectors);
    require_finite(function, "phases", phases);
  });
  if (communicator.size() > 1) {
    require_same(communicator, function, Setting{"vectors.size()", count},
                 Setting{"vectors", Digest().add(vectors.are_integers).add(vectors.values)},
                 Setting{"phases", Digest().add(phases.values)});
  }
  ModeList modes{std::vector<Vector>(count), phases.values, vectors.are_integers};
  for (Index i = 0; i < 3 * count; ++i) modes.vectors[i / 3][i % 3] = vectors.values[i];
  return modes;
}

std::vector<Vector> wave_vectors(const ModeList& modes, const Box& box) {
  std::vector<Vector> vectors(modes.vectors.size());
  for (Index k = 0; k < std::ssize(vectors); ++k) vectors[k] = wave_vector(modes, box, k);
  return vectors;
}

#define LAMINA_INSTANTIATE(Space)                                                      \
  template std::vector<double> download(const Space&, const Strided<const int, 2>&);   \
  template std::vector<double> download(const Space&, const Strided<const float, 2>&); \
  template std::vector<double> download(const Space&, const Strided<const double, 2>&);
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::fourier::detail
