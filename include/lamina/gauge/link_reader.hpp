#pragma once

#include <utility>

#include <lamina/gauge/detail/layout.hpp>
#include <lamina/gauge/su3.hpp>

namespace lamina::gauge {

template <class Real, class Space>
class Links;

/// What a kernel of your own captures to read links; see Links::reader. It holds no copy of them,
/// so take a new one once they have changed.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class LinkReader {
 public:
  /// Of this rank's block.
  KOKKOS_FUNCTION const Site& extents() const { return extents_; }

  /// U_μ(x). The site may lie outside the block by the reader's reach, and by any distance along an
  /// axis that is not cut.
  KOKKOS_FUNCTION Matrix<Real> operator()(Site x, int mu) const {
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const bool is_outside = x[axis] < 0 || x[axis] >= extents_[axis];
      if (is_outside && padded_.halo[axis] == 0) x[axis] = detail::modulo(x[axis], extents_[axis]);
    }
    const detail::LinkAddress address = padded_.address(x, mu);
    Matrix<Real> link;
    load<12>(link.reals.data(), top_, address);
    if (bottom_.data == nullptr) return complete(top_rows<2>(link));
    load<6>(link.reals.data() + 12, bottom_, address);
    return link;
  }

 private:
  friend class Links<Real, Space>;
  using Memory = Kokkos::View<char*, typename Space::memory_space>;

  struct Rows {
    const Real* data;
    /// A power of two.
    int chunk;
  };

  LinkReader(Memory memory, const detail::PaddedBlock& padded, const Site& extents, const Rows& top,
             const Rows& bottom)
      : memory_(std::move(memory)),
        padded_(padded),
        extents_(extents),
        top_(top),
        bottom_(bottom) {}

  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void load(Real* to, const Rows& rows,
                                        const detail::LinkAddress& address) const {
    const Real* from =
        rows.data + detail::first_real_of(address, padded_.extent[0], Count, rows.chunk);
    LAMINA_UNROLL
    for (int i = 0; i < Count; ++i) {
      const int in_chunk = i & (rows.chunk - 1);
      to[i] = from[Index{padded_.extent[0]} * (i - in_chunk) + in_chunk];
    }
  }

  Memory memory_;  // outlives the links
  detail::PaddedBlock padded_;
  Site extents_;
  Rows top_, bottom_;
};

}  // namespace lamina::gauge
