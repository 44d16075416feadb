#include "fourier/grid/transform.hpp"

#include "core/instantiate.hpp"
#ifdef LAMINA_HAS_CUFFT
#include "fourier/grid/cufft.hpp"
#endif
#ifdef LAMINA_HAS_FFTW
#include "fourier/grid/fftw.hpp"
#endif

namespace lamina::fourier::detail {

/// Each library's header adds an overload of plan_transform for the spaces that it serves.
template <class Real, class Space>
constexpr bool has_library = requires(Transform<Real, Space> transform, Extents extents) {
  plan_transform(transform, extents, extents, Direction{});
};

template <class Real, class Space>
bool Transform<Real, Space>::exists() {
  return has_library<Real, Space>;
}

template <class Real, class Space>
Transform<Real, Space>::Transform([[maybe_unused]] const Extents& size,
                                  [[maybe_unused]] const Extents& largest,
                                  [[maybe_unused]] Direction direction) {
  if constexpr (has_library<Real, Space>) plan_transform(*this, size, largest, direction);
}

LAMINA_CLASS_OF_REALS(Transform);

}  // namespace lamina::fourier::detail
