// From a site to the addresses of the links around it, in a few additions.
#pragma once

#include "gauge/geometry/layout.hpp"

namespace lamina::gauge::detail {

/// Coordinates in a PaddedBlock, with y, z and t multiplied by their strides: their sum is a
/// LinkAddress's row.
using Position = Kokkos::Array<std::uint32_t, 4>;

/// What a step forward and a step back from one site add to a LinkAddress. The sums hold for any
/// address that has not moved from that site along this axis.
struct Axis {
  int index;
  LinkAddress forward;
  LinkAddress backward;

  KOKKOS_FORCEINLINE_FUNCTION LinkAddress moved(const LinkAddress& from, bool is_back) const {
    const LinkAddress step = is_back ? backward : forward;
    return {from.row + step.row, from.x + step.x};
  }
  KOKKOS_FORCEINLINE_FUNCTION LinkAddress ahead(const LinkAddress& from) const {
    return moved(from, false);
  }
  KOKKOS_FORCEINLINE_FUNCTION LinkAddress behind(const LinkAddress& from) const {
    return moved(from, true);
  }
};

KOKKOS_FORCEINLINE_FUNCTION LinkAddress address_of(const Position& position) {
  return {position[1] + position[2] + position[3], position[0]};
}

/// Steps wrap round the padded block. Along an axis with a halo, they must stay inside it.
struct Navigation {
  Site halo;
  Position strides;
  Position periods{};

  explicit Navigation(const PaddedBlock& padded)
      : halo(padded.halo),
        strides{1, 4, 4U * padded.extent[1], 4U * padded.extent[1] * padded.extent[2]} {
    for (int axis = 0; axis < 4; ++axis) periods[axis] = strides[axis] * padded.extent[axis];
  }

  KOKKOS_FORCEINLINE_FUNCTION Position position_of(const Site& site) const {
    Position position;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) position[axis] = (site[axis] + halo[axis]) * strides[axis];
    return position;
  }

  /// Each offset is below its period.
  KOKKOS_FORCEINLINE_FUNCTION LinkAddress address_at(const Position& position,
                                                     const Position& offsets) const {
    Position at;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis)
      at[axis] = wrapped(position[axis] + offsets[axis], periods[axis]);
    return address_of(at);
  }

  KOKKOS_FORCEINLINE_FUNCTION Axis axis_at(const Position& position, int index) const {
    const std::uint32_t from = index < 2 ? (index == 0 ? position[0] : position[1])
                                         : (index == 2 ? position[2] : position[3]);
    const std::uint32_t period = periods[index];
    const std::uint32_t forward = wrapped(from + strides[index], period) - from;
    const std::uint32_t backward = wrapped(from + period - strides[index], period) - from;
    return index == 0 ? Axis{index, {0, forward}, {0, backward}}
                      : Axis{index, {forward, 0}, {backward, 0}};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t wrapped(std::uint32_t x, std::uint32_t period) {
    // Below the period, the unsigned difference wraps round to a larger number.
    return Kokkos::min(x, x - period);
  }
};

}  // namespace lamina::gauge::detail
