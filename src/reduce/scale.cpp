#include <lamina/reduce/scale.hpp>

#include "core/checks/arrays.hpp"
#include "core/element.hpp"
#include "core/launch.hpp"
#include "core/simd/wide.hpp"

namespace lamina::detail {
namespace {

/// Runs start at aligned addresses, so the first and the last may be cut short.
template <class Space, class T, class Factor>
struct ScaleRun {
  static constexpr int length = Backend<Space>::scale_run_bytes / sizeof(T);

  KOKKOS_FUNCTION void operator()(Index run) const {
    const Index first = run * length - lead;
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

template <class Space, class T, class Factor>
void scale(const Space& exec, const Strided<T, 1>& x, Factor factor) {
  static const std::string label = "lamina::reduce::scale";
  check_array("lamina::scale", "x", x);
  const Index count = x.extent[0];
  if (x.stride[0] != 1 || !is_aligned(x.data, sizeof(T))) {
    return for_each(label, exec, count, ScaleElement<T, Factor>{x, factor});
  }
  using Run = ScaleRun<Space, T, Factor>;
  const auto lead =
      static_cast<Index>(reinterpret_cast<std::uintptr_t>(x.data) / sizeof(T) % Run::length);
  for_each(label, exec, ceil_div(lead + count, Run::length), Run{x.data, count, lead, factor});
}

#define LAMINA_SCALE(Space, T, Factor) \
  template void scale(const Space&, const Strided<T, 1>&, Factor);
#define LAMINA_SCALE_FLOATING(Space, Real)         \
  LAMINA_SCALE(Space, Real, Real)                  \
  LAMINA_SCALE(Space, Kokkos::complex<Real>, Real) \
  LAMINA_SCALE(Space, Kokkos::complex<Real>, Kokkos::complex<Real>)
#define LAMINA_INSTANTIATE(Space)                   \
  LAMINA_SCALE_FLOATING(Space, float)               \
  LAMINA_SCALE_FLOATING(Space, double)              \
  LAMINA_SCALE(Space, std::uint32_t, std::uint32_t) \
  LAMINA_SCALE(Space, std::uint64_t, std::uint64_t)
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::detail
