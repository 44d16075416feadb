// openQCD's order of links: the odd sites with t slowest, then x, y and z; and at each, for t, x, y
// and z, the link that leaves it and the one that arrives. A stream takes four of them for a site.
#pragma once

#include "gauge/fields/link_field.hpp"
#include "gauge/files/file_order.hpp"

namespace lamina::gauge::files {

/// The odd sites of a box that starts with this rank's block.
struct OddSites {
  detail::Block block;
  Site extent;

  /// A reader also needs the layer above the block, where some of its links arrive.
  OddSites(const detail::Block& own, bool is_reading) : block(own), extent(own.extent) {
    for (int axis = 0; axis < 4 && is_reading; ++axis) extent[axis] = swept_extent(own, axis);
  }

  /// Where a row along z is odd, some of these numbers lie outside the box.
  Index local_sites() const { return Index{2} * half_row() * extent[1] * extent[0] * extent[3]; }

  KOKKOS_FUNCTION bool locate(Site& site, Index number) const {
    const Index row = number / 2 / half_row();
    site = {static_cast<int>(row / extent[1] % extent[0]), static_cast<int>(row % extent[1]),
            static_cast<int>(number / 2 % half_row() * 2),
            static_cast<int>(row / extent[1] / extent[0])};
    site[2] += 1 - block.parity(site);
    return site[2] < extent[2];
  }

  void locate_chunk(std::vector<FileSite>& sites, Index first, Index count) const {
    const Site& size = block.global_extent;
    sites.clear();
    for (Index slot = 0; slot < count; ++slot) {
      Site x;
      if (!locate(x, first + slot)) continue;
      for (int axis = 0; axis < 4; ++axis) x[axis] = (x[axis] + block.origin[axis]) % size[axis];
      sites.push_back(
          {offset(x[2], x[1], x[0], x[3], size[2], size[1], size[0]) / 2 * 2 + (first + slot) % 2,
           slot});
    }
  }

 private:
  KOKKOS_FUNCTION int half_row() const { return (extent[2] + 1) / 2; }
};

/// Between a field and a run of sites of the stream.
template <class Real, class Space>
struct MoveOddLinks {
  OddSites order;
  detail::LinkAccess<Real, Space> links;
  Matrix<Real>* run;
  Index first;
  bool is_reading;

  KOKKOS_FUNCTION void operator()(Index i) const {
    Site site;
    if (!order.locate(site, first + i / 4)) return;
    const auto place = static_cast<int>((4 * first + i) % 8);
    const int mu = (place / 2 + 3) % 4;
    if (place % 2 == 1) site = order.block.neighbour(site, opposite(mu));
    // A link outside the block goes into the halo, where it does no harm.
    if (is_reading) {
      links.store(links.padded.address(site, mu), run[i], {0, 1});
    } else {
      run[i] = links.load(site, mu);
    }
  }
};

}  // namespace lamina::gauge::files
