#pragma once

#include <lamina/lb/fields.hpp>

#include "lb/grid/resampling.hpp"

namespace lamina::lb::detail {

/// A caller's field in the images below (side 0) and above (1) the box.
template <class Real>
class ImageValues {
 public:
  /// `period` is the grid's extent along the flow.
  ImageValues(const Images& images, Quantity quantity, Index period)
      : sides_{resampling<Real>(images.offset, period, 0),
               resampling<Real>(images.offset, period, 1)},
        moving_component_(quantity == Quantity::velocity ? static_cast<Index>(images.flow) : -1),
        shear_velocity_(static_cast<Real>(images.shear_velocity)) {}

  /// From a column of the image to its first sample. The second follows it along the flow.
  KOKKOS_FORCEINLINE_FUNCTION Index shift(int side) const {
    return side == 0 ? sides_[0].shift : sides_[1].shift;
  }

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int side, Index component, Real first,
                                              Real second) const {
    const Resampling<Real> weights = side == 0 ? sides_[0] : sides_[1];
    const Real value = weights.blend(first, second);
    return component == moving_component_ ? value + (2 * side - 1) * shear_velocity_ : value;
  }

 private:
  Kokkos::Array<Resampling<Real>, 2> sides_;
  Index moving_component_;
  Real shear_velocity_;
};

}  // namespace lamina::lb::detail
