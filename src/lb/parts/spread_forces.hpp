#pragma once

#include "core/simd/subroutine.hpp"
#include "lb/parts/parts.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

/// Adds up each node's list of point forces, and empties it.
template <class Real>
class SpreadForces : public StepPart {
 public:
  template <class Space>
  explicit SpreadForces(const FluidStorage<Real, Space>& storage)
      : heads_(storage.points.are_waiting ? storage.points.heads.data() : nullptr),
        shares_(storage.points.shares.data()),
        fixed_(storage.stored_density()) {}

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& /*access*/, const Lanes& lanes,
                                                   Nodes& nodes) const {
    if (heads_ == nullptr) return;
    std::int32_t* const heads = heads_ + (nodes.slots.row[0] + lanes.x);
    std::int32_t first[Lanes::width];
    std::int32_t any = 0;
    for (int lane = 0; lane < Lanes::width; ++lane)
      any |= first[lane] = lane < lanes.count ? heads[lane] : 0;
    if (any == 0) return;
    Real spread[3][Lanes::width] = {};
    for (int lane = 0; lane < Lanes::width; ++lane) {
      if (first[lane] == 0) continue;
      heads[lane] = 0;
      const Vector<Real> force = sum_from(first[lane]);
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) spread[a][lane] = force[a];
    }
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) nodes.force[a] += load_pack<typename Lanes::Value>(spread[a]);
  }

 private:
  LAMINA_SUBROUTINE Vector<Real> sum_from(std::int32_t next) const {
    // Stopping here keeps the sum from wrapping around. The fluid then blows up, as it should.
    constexpr std::int64_t overwhelming = std::int64_t{1} << 62;
    Vector<std::int64_t> sum{};
    while (next != 0) {
      const Share<Real> share = shares_[next - 1];
      next = share.next;
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) {
        sum[a] += fixed_(share.force[a]);
        if (sum[a] > overwhelming || sum[a] < -overwhelming) next = 0;
      }
    }
    const auto real = [&](int a) {
      return static_cast<Real>(static_cast<double>(sum[a]) * fixed_.unit);
    };
    return {real(0), real(1), real(2)};
  }

  std::int32_t* heads_;
  const Share<Real>* shares_;
  FixedForces fixed_;
};

}  // namespace lamina::lb::detail
