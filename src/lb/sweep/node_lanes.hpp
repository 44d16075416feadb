// A pack is up to `width` consecutive nodes of a row, which one thread updates side by side. Full
// and partial packs differ only in how they reach memory, so all nodes get the same arithmetic.
#pragma once

#include <concepts>
#include <type_traits>

#include "lb/sweep/scalar_lanes.hpp"
#include "lb/sweep/vector_lanes.hpp"

namespace lamina::lb::detail {

/// A thread's handle on one pack: `count` nodes from column `x` on, with a Value for all of them.
template <class Lanes, class Value = typename Lanes::Value, class Real = Lane<Value>>
concept NodeLanes = requires(const Lanes lanes, Value value, Real* memory, Index stride, int n) {
  { Lanes::width + lanes.x + lanes.count } -> std::same_as<int>;

  // Lamina's own rows, which may be stored in 16 bits.
  { lanes.load(memory) } -> std::same_as<Value>;
  lanes.store(memory, value);
  // (base, row, start, period): lane l lies at base[row + (start + l) % period].
  { lanes.load_ring(memory, stride, n, n) } -> std::same_as<Value>;
  lanes.store_ring(memory, stride, n, n, value);
  // Loads only some lanes.
  lanes.reload_ring(value, LaneMask{}, memory, stride, n, n);
  Lanes::prefetch(memory);
  // The lanes that store and store_ring leave alone.
  { lanes.unwritten } -> std::convertible_to<LaneMask>;
  // For the stores that follow a collision.
  lanes.readdressed();

  // A caller's field, inside by_length(access). Lanes that transpose also have load_interleaved and
  // store_interleaved.
  { lanes.gather(memory, stride) } -> std::same_as<Value>;
  lanes.scatter(memory, stride, value);
  { Lanes::transposes } -> std::convertible_to<bool>;

  // `value` with a number in lane n, and with one in every lane that holds no node.
  { Lanes::with_lane(value, n, *memory) } -> std::same_as<Value>;
  { lanes.pad(value, *memory) } -> std::same_as<Value>;
};

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION Lanes writing_all_but(Lanes lanes, LaneMask unwritten) {
  lanes.unwritten = unwritten;
  return lanes;
}

/// For a kernel whose threads each visit a node of their own choice.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION ScalarLanes<Real, 1> one_node(int x) {
  return {x, 1};
}

/// The lanes of a backend. Where threads are scalar, each takes `ScalarNodes` nodes.
template <class Real, class Space, int ScalarNodes = 1>
using LanesOf =
    std::conditional_t<Backend<Space>::template lanes<Real> == 1, ScalarLanes<Real, ScalarNodes>,
                       VectorLanes<Real, Backend<Space>::template lanes<Real>>>;

}  // namespace lamina::lb::detail
