#include <lamina/lb/fields.hpp>

#include "core/instantiate.hpp"
#include "core/launch.hpp"
#include "lb/fields/image_values.hpp"
#include "lb/grid/axis_order.hpp"
#include "lb/grid/checks.hpp"
#include "lb/grid/numbering.hpp"

namespace lamina::lb::detail {
namespace {

/// The ghost nodes on both faces of one axis. Those of later axes belong to their own slabs.
struct Slab {
  Numbering numbering;
  int first_item;
};

/// Every ghost node is computed from interior nodes alone, so they need no order. The axes
/// are in memory order.
template <class Real>
struct FillGhosts {
  Real* origin;
  Kokkos::Array<Index, 3> stride;
  Index component_stride;
  Index components;
  Point size;
  int layers;
  int flow;
  int gradient;
  ImageValues<Real> images;
  Kokkos::Array<Slab, 3> slabs{};
  int first_item = 0;

  KOKKOS_FORCEINLINE_FUNCTION Point ghost_node(int item) const {
    Point node{};
    LAMINA_UNROLL
    for (int normal = 0; normal < 3; ++normal) {
      if (item < slabs[normal].first_item) continue;
      node = slabs[normal].numbering(item - slabs[normal].first_item);
      if (node[normal] >= layers) node[normal] += size[normal];
      LAMINA_UNROLL
      for (int a = 0; a <= normal; ++a) node[a] -= layers;
    }
    return node;
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Point node = ghost_node(first_item + static_cast<int>(item));
    int image = 0;
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a == gradient) image = (node[a] >= size[a] ? 1 : 0) - (node[a] < 0 ? 1 : 0);
    }
    const int side = image > 0 ? 1 : 0;
    Real* to = origin;
    const Real* first = origin;
    const Real* second = origin;
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const bool is_shifted = a == flow && image != 0;
      int source = node[a];
      while (source < 0 || source >= size[a]) source = wrap(source, size[a]);
      if (is_shifted)
        source = wrap(source - size[a] + static_cast<int>(images.shift(side)), size[a]);
      to += node[a] * stride[a];
      first += source * stride[a];
      second += (is_shifted ? wrap(source + 1, size[a]) : source) * stride[a];
    }

    // Loads go in batches, as the compiler cannot move one past a store to the same field.
    constexpr int batch = 5;
    for (Index done = 0; done < components; done += batch) {
      Real values[batch] = {};
      LAMINA_UNROLL
      for (int k = 0; k < batch; ++k) {
        const Index at = (done + k) * component_stride;
        if (done + k >= components) continue;
        values[k] = image == 0 ? first[at] : images(side, done + k, first[at], second[at]);
      }
      LAMINA_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (done + k < components) to[(done + k) * component_stride] = values[k];
      }
    }
  }
};

}  // namespace

template <class Real, class Space>
void fill_ghosts(const Space& exec, const Strided<Real, 4>& field, const Images& images,
                 Quantity quantity) {
  const bool is_velocity = quantity == Quantity::velocity;
  const char* function =
      is_velocity ? "lamina::lb::fill_velocity_ghosts" : "lamina::lb::fill_ghosts";
  check_images(function, images, field, quantity);
  const int layers = images.ghost_layers;
  const Size interior = interior_of(function, field, layers);
  const double nodes = volume({field.extent[0], field.extent[1], field.extent[2]});
  if (layers == 0 || nodes == 0) return;
  require(volume(interior) > 0 && layers <= interior[static_cast<int>(images.gradient)], function,
          "ghost_layers", layers, "cannot be filled from an interior of ", interior);
  require(nodes - volume(interior) <= max_nodes, function, "field.extents", field.extent,
          "must have fewer than 2^31 ghost nodes");

  const AxisOrder sweep_axes = AxisOrder::in_memory_order(field);
  const Index period = interior[static_cast<int>(images.flow)];
  FillGhosts<Real> body{
      .origin = field.data + layers * (field.stride[0] + field.stride[1] + field.stride[2]),
      .stride = sweep_axes.inward<Kokkos::Array<Index, 3>>(field.stride),
      .component_stride = field.stride[3],
      .components = field.extent[3],
      .size = sweep_axes.inward<Point>(interior),
      .layers = layers,
      .flow = sweep_axes.of_caller(images.flow),
      .gradient = sweep_axes.of_caller(images.gradient),
      .images = {images, quantity, period}};
  int items = 0;
  for (int normal = 0; normal < 3; ++normal) {
    Point extent = body.size;
    for (int a = 0; a < normal; ++a) extent[a] += 2 * layers;
    extent[normal] = 2 * layers;
    body.slabs[normal] = {Numbering(extent[0], extent[1]), items};
    items += extent[0] * extent[1] * extent[2];
  }
  if constexpr (Backend<Space>::is_device) {
    for_each(function, exec, items, body);
  } else {
    // A node of the first slab costs a cache miss per component, so CPU threads share each slab.
    for (int normal = 0; normal < 3; ++normal) {
      const int end = normal == 2 ? items : body.slabs[normal + 1].first_item;
      body.first_item = body.slabs[normal].first_item;
      for_each(function, exec, end - body.first_item, body);
    }
  }
}

LAMINA_FUNCTION_OF_REALS(fill_ghosts);

}  // namespace lamina::lb::detail
