#include <lamina/reduce/scale.hpp>

#include "core/checks/arrays.hpp"
#include "core/element.hpp"
#include "core/instantiate.hpp"
#include "core/launch.hpp"
#include "core/simd/wide.hpp"
#include "reduce/tuning.hpp"

namespace lamina::detail {
namespace {

/// Chunks start at aligned addresses, so the first and the last may be cut short.
template <class Space, class T, class Factor>
struct ScaleChunk {
  static constexpr int length = ReduceTuning<Space>::scale_bytes / sizeof(T);

  KOKKOS_FUNCTION void operator()(Index chunk) const {
    const Index first = chunk * length - lead;
    const Index begin = Kokkos::max<Index>(first, 0);
    const Index end = Kokkos::min(first + length, count);
    const Factor by = factor;
    if constexpr (Backend<Space>::is_device) {
      if (end - begin == length) {
        auto values = load_wide<length>(data + first);
        LAMINA_UNROLL
        for (int i = 0; i < length; ++i) values.element[i] *= by;
        return store_wide(data + first, values);
      }
    }
    for (Index i = begin; i < end; ++i) data[i] *= by;
  }

  T* data;
  Index count;
  Index lead;
  Factor factor;
};

template <class T, class Factor>
struct ScaleElement {
  KOKKOS_FUNCTION void operator()(Index i) const {
    T value = load_element(x.address(i));
    value *= factor;
    store_element(x.address(i), value);
  }
  Strided<T, 1> x;
  Factor factor;
};

}  // namespace

template <class T, class Factor, class Space>
void scale(const Space& exec, const Strided<T, 1>& x, Factor factor) {
  static const std::string label = "lamina::reduce::scale";
  check_array("lamina::scale", "x", x);
  const Index count = x.extent[0];
  if (x.stride[0] != 1 || !is_aligned(x.data, sizeof(T))) {
    return for_each(label, exec, count, ScaleElement<T, Factor>{x, factor});
  }
  using Chunk = ScaleChunk<Space, T, Factor>;
  const auto lead =
      static_cast<Index>(reinterpret_cast<std::uintptr_t>(x.data) / sizeof(T) % Chunk::length);
  for_each(label, exec, ceil_div(lead + count, Chunk::length), Chunk{x.data, count, lead, factor});
}

LAMINA_FUNCTION(scale, float, float);
LAMINA_FUNCTION(scale, double, double);
LAMINA_FUNCTION(scale, Kokkos::complex<float>, float);
LAMINA_FUNCTION(scale, Kokkos::complex<double>, double);
LAMINA_FUNCTION(scale, Kokkos::complex<float>, Kokkos::complex<float>);
LAMINA_FUNCTION(scale, Kokkos::complex<double>, Kokkos::complex<double>);
LAMINA_FUNCTION(scale, std::uint32_t, std::uint32_t);
LAMINA_FUNCTION(scale, std::uint64_t, std::uint64_t);

}  // namespace lamina::detail
