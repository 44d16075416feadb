#pragma once

// Finds each link in a caller's array.

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <lamina/gauge/detail/arrays.hpp>

#include "core/checks/arrays.hpp"
#include "core/checks/overlap.hpp"
#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

/// The reals of one link: [row][column][part] of a matrix, or [real] of a momentum.
template <class T>
struct Entries {
  T* data;
  Kokkos::Array<Index, 3> stride;

  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION Index offset_of(int real) const {
    if constexpr (Element::size == 18) {
      return real / 6 * stride[0] + real / 2 % 3 * stride[1] + real % 2 * stride[2];
    } else {
      return real * stride[0];
    }
  }
};

template <class T>
struct CallerLayout {
  Block block;
  bool is_run;
  Index first_site;
  Index sites;
  /// Of one link.
  int reals = 0;
  Kokkos::Array<Entries<T>, 4> directions{};
  Kokkos::Array<Index, 4> site_stride{};
  /// Those of a SiteOrder, or null for even sites first.
  const std::uint32_t* positions = nullptr;

  struct Link {
    Site site;
    int mu;
    Entries<T> entries;
  };

  KOKKOS_FORCEINLINE_FUNCTION Index links() const { return 4 * sites; }

  KOKKOS_FORCEINLINE_FUNCTION Link link(Index i) const {
    const Index number = first_site + i / 4;
    const Site site = block.site(number);
    // A block with an odd number of sites has one more of its first site's parity.
    const Index even_sites = (block.volume() + 1 - block.parity({})) / 2;
    Index index = is_run ? i / 4 : block.parity(site) * even_sites + number / 2;
    if (positions != nullptr) index = positions[number];
    const int mu = static_cast<int>(i % 4);
    return {site, mu, {directions[mu].data + index * site_stride[mu], directions[mu].stride}};
  }
};

/// Gives a flat array the shape, and says whether the array has it.
template <class T>
bool fit_shape(AnyArray<T>& array, const std::vector<Index>& shape) {
  if (array.rank > 1) return std::equal(shape.begin(), shape.end(), array.extent.begin());
  AnyArray<T> shaped{array.data, static_cast<int>(shape.size())};
  Index size = 1;
  for (int axis = shaped.rank - 1; axis >= 0; --axis) {
    shaped.extent[axis] = shape[axis];
    shaped.stride[axis] = size * array.stride[0];
    size *= shape[axis];
  }
  if (size != array.extent[0]) return false;
  array = shaped;
  return true;
}

template <class T>
Strided<T, Footprint::most_axes> with_all_axes(const AnyArray<T>& array) {
  Strided<T, Footprint::most_axes> padded{array.data};
  for (int axis = 0; axis < Footprint::most_axes; ++axis) {
    padded.extent[axis] = axis < array.rank ? array.extent[axis] : 1;
    padded.stride[axis] = array.stride[axis];
  }
  return padded;
}

/// Checks the extents of `field`. One link's entries must have one of `entry_shapes`.
template <class T>
CallerLayout<T> layout_of(CallerField<T> field, const char* argument, const Block& block,
                          const std::vector<std::vector<Index>>& entry_shapes) {
  const bool is_run = field.order == Order::lexicographic_run;
  const bool is_qdp = field.order == Order::qdp;
  CallerLayout<T> layout{block, is_run, field.first_site,
                         is_run ? field.arrays[0].extent[0] : block.volume()};
  require(layout.first_site >= 0 && layout.first_site <= block.volume() - layout.sites,
          field.function, "first_site", layout.first_site, "a run of ", layout.sites,
          " sites must lie within the block's ", block.volume());

  std::vector<std::vector<Index>> shapes = entry_shapes;
  for (auto& shape : shapes) {
    if (!is_qdp) shape.insert(shape.begin(), 4);
    shape.insert(shape.begin(), layout.sites);
  }
  const int first_entry = is_qdp ? 1 : 2;
  for (int mu = 0; mu < 4; ++mu) {
    auto& array = field.arrays[is_qdp ? mu : 0];
    const auto shape = std::ranges::find_if(
        shapes, [&](const auto& candidate) { return fit_shape(array, candidate); });
    require(shape != shapes.end(), field.function, argument,
            std::span(array.extent).first(array.rank), "the extents must be one of ", shapes,
            is_run ? "" : ", or their product in a flat View");
    check_array(field.function, argument, with_all_axes(array));
    shapes = {*shape};
    layout.reals = static_cast<int>(std::accumulate(
        shapes[0].begin() + first_entry, shapes[0].end(), Index{1}, std::multiplies<>()));
    layout.site_stride[mu] = array.stride[0];
    layout.directions[mu] = {
        array.data + (is_qdp ? 0 : mu * array.stride[1]),
        {array.stride[first_entry], array.stride[first_entry + 1], array.stride[first_entry + 2]}};
  }
  if (is_qdp && !std::is_const_v<T>) {
    const auto& arrays = field.arrays;
    require_apart(field.function, {{"the x array", with_all_axes(arrays[0])},
                                   {"the y array", with_all_axes(arrays[1])},
                                   {"the z array", with_all_axes(arrays[2])},
                                   {"the t array", with_all_axes(arrays[3])}});
  }
  return layout;
}

}  // namespace lamina::gauge::detail
