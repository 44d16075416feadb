#include <lamina/lb/ghost_exchange.hpp>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "core/ranks/exchange.hpp"
#include "lb/fields/image_values.hpp"
#include "lb/grid/axis_order.hpp"
#include "lb/grid/checks.hpp"
#include "lb/grid/numbering.hpp"
#include "lb/grid/routes.hpp"
#include "lb/grid/work_list.hpp"

namespace lamina::lb {
namespace detail {
namespace {

/// The ghost nodes beyond one face of a block.
struct GhostSlab {
  /// Counted from the block's first interior node.
  Box ghosts;
  /// Where they come from, in the whole grid.
  Box source;
  int side;
  /// Beyond the shear plane a slab is listed twice. The second sample is blended in.
  bool is_second_sample;
};

/// The slabs of the gradient come first and take the edges and corners, which are resampled too.
template <class Real>
std::vector<GhostSlab> slabs_of(const Box& block, const Size& size, const Images& images,
                                const ImageValues<Real>& values) {
  const AxisOrder axes = AxisOrder::of(images.flow, images.gradient);
  const auto [flow, gradient, neutral] = axes.axis;
  const Index layers = images.ghost_layers;
  Box rest{{-layers, -layers, -layers}, block.extent};
  for (Index& extent : rest.extent) extent += 2 * layers;
  std::vector<GhostSlab> slabs;
  for (const int normal : {gradient, flow, neutral}) {
    for (int side = 0; side < 2; ++side) {
      GhostSlab slab{rest, {}, side, false};
      slab.ghosts.origin[normal] = side == 0 ? -layers : block.extent[normal];
      slab.ghosts.extent[normal] = layers;
      slab.source = slab.ghosts;
      for (int a = 0; a < 3; ++a) slab.source.origin[a] += block.origin[a];
      const Index row = slab.source.origin[gradient];
      if (row < 0 || row >= size[gradient]) {
        slab.source.origin[flow] += values.shift(side);
        slabs.push_back(slab);
        ++slab.source.origin[flow];
        slab.is_second_sample = true;
      }
      slabs.push_back(slab);
    }
    rest.origin[normal] = 0;
    rest.extent[normal] = block.extent[normal];
  }
  return slabs;
}

/// A Patch in the caller's field. In a message one component follows the other.
struct FieldPatch {
  FieldPatch(const Patch& patch, const Size& node, Index layers, int plane_side = 0)
      : first{node[0] + layers, node[1] + layers, node[2] + layers},
        numbering(static_cast<int>(patch.extent[0]), static_cast<int>(patch.extent[1])),
        nodes(static_cast<Index>(volume(patch.extent))),
        in_buffer(patch.in_buffer),
        side(plane_side) {}

  Index items() const { return nodes; }

  Kokkos::Array<Index, 3> first;
  Numbering numbering;
  Index nodes;
  Index in_buffer;
  int side;
};

enum class Move { pack, unpack, blend };

template <class Real>
struct MoveNodes {
  Strided<Real, 4> field;
  Real* buffer;
  Move move;
  ImageValues<Real> images;

  KOKKOS_FUNCTION void operator()(const FieldPatch& patch, int node) const {
    const Point at = patch.numbering(node);
    Real* values =
        field.address(patch.first[0] + at[0], patch.first[1] + at[1], patch.first[2] + at[2], 0);
    Real* message = buffer + patch.in_buffer * field.extent[3] + node;
    const Index nodes = patch.nodes;
    for (Index i = 0; i < field.extent[3]; ++i) {
      Real& value = values[i * field.stride[3]];
      Real& sent = message[i * nodes];
      if (move == Move::pack) {
        sent = value;
      } else {
        value = move == Move::unpack ? sent : images(patch.side, i, value, sent);
      }
    }
  }
};

/// A slab is cut at most 5 times along the flow and 3 times across it, and a block has 8 slabs.
constexpr Index most_patches = 8 * 6 * 4;

/// In nodes: the six slabs, and two again for the second samples. Blocks differ by one node at
/// most, so what others want of a block is at most two columns wider than what it wants itself.
Index message_capacity(const Size& block, Index layers) {
  const Size padded{block[0] + 2 * layers + 2, block[1] + 2 * layers + 2,
                    block[2] + 2 * layers + 2};
  const Size faces{padded[0] * padded[1], padded[1] * padded[2], padded[2] * padded[0]};
  return 2 * layers * (faces[0] + faces[1] + faces[2] + std::ranges::max(faces));
}

Decomposition<3> decompose_with_ghosts(std::string_view function, const Size& size, int layers,
                                       const Distribution& distribution) {
  require(layers >= 1 && layers <= std::ranges::min(size), function, "ghost_layers", layers,
          "must be at least 1, and at most the smallest extent of size = ", size);
  Decomposition<3> ranks(function, size, distribution, layers);
  require(volume(ranks.block_at({}).extent) <= max_nodes, function, "size", size,
          "gives a rank 2^31 nodes or more");
  return ranks;
}

}  // namespace
}  // namespace detail

template <class Real, class Space>
struct GhostExchange<Real, Space>::Plan {
  using Patches = detail::WorkList<detail::FieldPatch, Space>;

  Plan(const Space& exec, const Decomposition<3>& blocks, int ghost_layers, Index buffer_bytes)
      : ranks(blocks),
        layers(ghost_layers),
        exchange("lamina::lb::ghost_exchange", exec, ranks.communicator(), buffer_bytes,
                 buffer_bytes),
        packed("lamina::lb::pack_ghosts", exec, detail::most_patches),
        unpacked("lamina::lb::unpack_ghosts", exec, detail::most_patches),
        blended("lamina::lb::blend_ghosts", exec, detail::most_patches) {}

  void reroute(const Space& exec, const Images& images, const detail::ImageValues<Real>& values) {
    using namespace detail;
    routes = plan_routes(ranks, images.flow, [&](const Box& block) {
      std::vector<Request> requests;
      for (const GhostSlab& slab : slabs_of(block, ranks.size(), images, values))
        requests.push_back({slab.source});
      return requests;
    });
    const auto slabs =
        slabs_of({ranks.block().origin, ranks.block().extent}, ranks.size(), images, values);
    std::vector<FieldPatch> sent, first_samples, second_samples;
    for (const Patch& patch : routes.send.patches) sent.emplace_back(patch, patch.in_block, layers);
    for (const Patch& patch : routes.receive.patches) {
      const GhostSlab& slab = slabs[patch.request];
      Size first = slab.ghosts.origin;
      for (int a = 0; a < 3; ++a) first[a] += patch.in_request[a];
      (slab.is_second_sample ? second_samples : first_samples)
          .emplace_back(patch, first, layers, slab.side);
    }
    exec.fence("lamina::lb::reroute");
    packed.assign(exec, sent);
    unpacked.assign(exec, first_samples);
    blended.assign(exec, second_samples);
  }

  void fill(const Space& exec, const detail::Strided<Real, 4>& field, const Images& images,
            detail::Quantity quantity) {
    using namespace detail;
    const ImageValues<Real> values(images, quantity, ranks.size()[static_cast<int>(images.flow)]);
    if (const std::tuple wanted(images.flow, images.gradient, values.shift(0));
        routed_for != wanted) {
      reroute(exec, images, values);
      routed_for = wanted;
    }
    const Index node_bytes = field.extent[3] * sizeof(Real);
    Real* received = exchange.template receive_buffer<Real>();
    packed.launch(
        exec, MoveNodes<Real>{field, exchange.template send_buffer<Real>(), Move::pack, values});
    exchange.start(exec, routes.send.transfers(node_bytes), routes.receive.transfers(node_bytes));
    exchange.finish();
    unpacked.launch(exec, MoveNodes<Real>{field, received, Move::unpack, values});
    blended.launch(exec, MoveNodes<Real>{field, received, Move::blend, values});
  }

  Decomposition<3> ranks;
  int layers;
  detail::Exchange<Space> exchange;
  Patches packed, unpacked, blended;
  detail::Routes routes;
  std::optional<std::tuple<Axis, Axis, Index>> routed_for;
};

template <class Real, class Space>
GhostExchange<Real, Space>::GhostExchange(const Space& exec, const Size& size, int ghost_layers,
                                          const Distribution& distribution)
    : plan_(distribution.communicator) {
  constexpr std::string_view function = "lamina::lb::GhostExchange";
  detail::agree(plan_.ranks(), function, [&](detail::SharedArguments& shared) {
    const Decomposition<3> ranks =
        detail::decompose_with_ghosts(function, size, ghost_layers, distribution);
    plan_.emplace(
        exec, ranks, ghost_layers,
        detail::message_capacity(ranks.block().extent, ghost_layers) * directions * sizeof(Real));
    shared.add("ghost_layers", ghost_layers);
    add_to(shared, ranks);
  });
}

template <class Real, class Space>
Box GhostExchange<Real, Space>::block() const {
  return {plan_->ranks.block().origin, plan_->ranks.block().extent};
}

template <class Real, class Space>
void GhostExchange<Real, Space>::fill(const Space& exec, const detail::Strided<Real, 4>& field,
                                      const Images& images, detail::Quantity quantity) {
  using namespace detail;
  const bool is_velocity = quantity == Quantity::velocity;
  const char* function = is_velocity ? "lamina::lb::GhostExchange::fill_velocity_ghosts"
                                     : "lamina::lb::GhostExchange::fill_ghosts";
  const Communicator& ranks = plan_.ranks();
  agree(ranks, function, [&](SharedArguments& shared) {
    check_images(function, images, field, quantity);
    require(images.ghost_layers == plan_->layers, function, "ghost_layers", images.ghost_layers,
            "differs from the exchange's ", plan_->layers);
    require(interior_of(function, field, plan_->layers) == block().extent &&
                field.extent[3] <= directions,
            function, "field.extents", field.extent, "must be the block ", block().extent,
            " with its ghost layers, and at most 19 components");
    shared.add("offset", images.offset);
    shared.add("shear_velocity", is_velocity ? images.shear_velocity : 0);
    shared.add("flow", images.flow);
    shared.add("gradient", images.gradient);
    shared.add("components", field.extent[3]);
  });
  if (field.extent[3] == 0) return;
  if (plan_->ranks.has_exchange()) return plan_->fill(exec, field, images, quantity);
  detail::fill_ghosts<Real>(exec, field, images, quantity);
}

LAMINA_CLASS_OF_REALS(GhostExchange);

}  // namespace lamina::lb
