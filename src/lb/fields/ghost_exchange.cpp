// One round of messages per axis, the gradient first. Later rounds carry the ghosts of earlier
// ones along, which fills edges and corners.
#include <lamina/lb/ghost_exchange.hpp>

#include <algorithm>
#include <vector>

#include "core/ranks/agreement.hpp"
#include "core/ranks/exchange.hpp"
#include "lb/grid/axis_order.hpp"
#include "lb/grid/checks.hpp"
#include "lb/grid/split_range.hpp"
#include "lb/sweep/sweep.hpp"

namespace lamina::lb {
namespace detail {
namespace {

/// Nodes that one rank sends another, counted from each one's first interior node.
struct Parcel {
  int sender;
  int side;
  /// At the shear plane a ghost node gets two samples, the second of which is blended in.
  bool is_second_sample;
  Size source;
  Box ghosts;
};

/// What the rank at `place` receives in the round for `normal`, once the axes in `done` are filled.
std::vector<Parcel> parcels_for(const Decomposition<3>& ranks, const Decomposition<3>::Place& place,
                                int normal, const std::array<bool, 3>& done, const Images& images) {
  const auto block = ranks.block_at(place);
  const auto flow = static_cast<int>(images.flow);
  const Index layers = images.ghost_layers;
  std::vector<Parcel> parcels;
  for (int side = 0; side < 2; ++side) {
    auto from = place;
    from[normal] += 2 * side - 1;
    Box ghosts{{}, block.extent};
    for (int a = 0; a < 3; ++a) {
      ghosts.origin[a] -= done[a] ? layers : 0;
      ghosts.extent[a] += done[a] ? 2 * layers : 0;
    }
    Size source = ghosts.origin;
    source[normal] = side == 0 ? ranks.block_at(from).extent[normal] - layers : 0;
    ghosts.origin[normal] = side == 0 ? -layers : block.extent[normal];
    ghosts.extent[normal] = layers;

    const bool wraps = from[normal] < 0 || from[normal] == ranks.grid()[normal];
    if (!wraps || normal != static_cast<int>(images.gradient)) {
      parcels.push_back({ranks.rank_at(from), side, false, source, ghosts});
      continue;
    }
    const Index first =
        block.origin[flow] + resampling<double>(images.offset, ranks.size()[flow], side).shift;
    for (int sample = 0; sample < 2; ++sample) {
      for (const Stretch& stretch : stretches(ranks, flow, first + sample, block.extent[flow])) {
        from[flow] = stretch.place;
        source[flow] = stretch.in_block;
        ghosts.origin[flow] = stretch.in_range;
        ghosts.extent[flow] = stretch.length;
        parcels.push_back({ranks.rank_at(from), side, sample == 1, source, ghosts});
      }
    }
  }
  return parcels;
}

/// The places whose ranks may want something from this one in a round.
std::vector<Decomposition<3>::Place> customers(const Decomposition<3>& ranks, int normal,
                                               const Images& images) {
  const auto flow = static_cast<int>(images.flow);
  const bool is_shifted = normal == static_cast<int>(images.gradient);
  std::vector<Decomposition<3>::Place> places;
  for (const int step : {-1, 1}) {
    auto place = ranks.place_of(ranks.neighbour(normal, step));
    for (int k = 0; k < (is_shifted ? ranks.grid()[flow] : 1); ++k) {
      if (is_shifted) place[flow] = k;
      if (std::find(places.begin(), places.end(), place) == places.end()) places.push_back(place);
    }
  }
  return places;
}

enum class Move { pack, unpack, blend };

/// Between a box of a field and a message, which holds one component after the other.
template <class Real>
struct MoveParcel {
  Strided<Real, 4> field;
  Kokkos::Array<Index, 3> first;
  Numbering numbering;
  Index nodes;
  Real* message;
  Move move;
  Resampling<Real> resample;
  Index moving_component;
  Real boost;

  KOKKOS_FUNCTION void operator()(Index node) const {
    const Point at = numbering(static_cast<int>(node));
    for (Index i = 0; i < field.extent[3]; ++i) {
      Real& value = field(first[0] + at[0], first[1] + at[1], first[2] + at[2], i);
      Real& sent = message[i * nodes + node];
      if (move == Move::pack) {
        sent = value;
      } else if (move == Move::unpack) {
        value = sent;
      } else {
        value = resample.blend(value, sent) + (i == moving_component ? boost : 0);
      }
    }
  }
};

/// Both faces of the largest slab, twice over for the two samples at the plane.
Index message_capacity(const Size& block, Index layers) {
  const Size padded{block[0] + 2 * layers, block[1] + 2 * layers, block[2] + 2 * layers};
  const Index face =
      std::max({padded[0] * padded[1], padded[1] * padded[2], padded[2] * padded[0]});
  return 4 * layers * face * directions;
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
  Decomposition<3> ranks;
  int layers;
  detail::Exchange<Space> exchange;

  void round(const Space& exec, const detail::Strided<Real, 4>& field, const Images& images,
             Index moving_component, int normal, const std::array<bool, 3>& done) {
    using namespace detail;
    constexpr auto real_bytes = static_cast<Index>(sizeof(Real));
    const auto append = [&](std::vector<Transfer>& transfers, int peer, std::size_t tag,
                            const Parcel& parcel) {
      const Index end = transfers.empty() ? 0 : transfers.back().offset + transfers.back().bytes;
      const auto nodes = static_cast<Index>(volume(parcel.ghosts.extent));
      transfers.push_back({peer, static_cast<int>(tag), end, nodes * field.extent[3] * real_bytes});
    };
    const auto move = [&](Move how, const Parcel& parcel, Real* buffer, const Transfer& transfer) {
      const Size& first = how == Move::pack ? parcel.source : parcel.ghosts.origin;
      const Size& extent = parcel.ghosts.extent;
      const auto nodes = static_cast<Index>(volume(extent));
      const Index period = ranks.size()[static_cast<int>(images.flow)];
      for_each("lamina::lb::move_ghosts", exec, nodes,
               MoveParcel<Real>{field,
                                {first[0] + layers, first[1] + layers, first[2] + layers},
                                Numbering(static_cast<int>(extent[0]), static_cast<int>(extent[1])),
                                nodes,
                                buffer + transfer.offset / real_bytes,
                                how,
                                resampling<Real>(images.offset, period, parcel.side),
                                moving_component,
                                static_cast<Real>((2 * parcel.side - 1) * images.shear_velocity)});
    };

    std::vector<Transfer> sends, receives;
    for (const auto& place : customers(ranks, normal, images)) {
      const std::vector<Parcel> wanted = parcels_for(ranks, place, normal, done, images);
      for (std::size_t k = 0; k < wanted.size(); ++k) {
        if (wanted[k].sender != ranks.communicator().rank()) continue;
        append(sends, ranks.rank_at(place), k, wanted[k]);
        move(Move::pack, wanted[k], exchange.template send_buffer<Real>(), sends.back());
      }
    }
    const std::vector<Parcel> own = parcels_for(ranks, ranks.place(), normal, done, images);
    for (std::size_t k = 0; k < own.size(); ++k) append(receives, own[k].sender, k, own[k]);
    exchange.start(exec, sends, receives);
    exchange.finish();
    for (std::size_t k = 0; k < own.size(); ++k) {
      move(own[k].is_second_sample ? Move::blend : Move::unpack, own[k],
           exchange.template receive_buffer<Real>(), receives[k]);
    }
  }
};

template <class Real, class Space>
GhostExchange<Real, Space>::GhostExchange(const Space& exec, const Size& size, int ghost_layers,
                                          const Distribution& distribution)
    : plan_(distribution.communicator) {
  constexpr std::string_view function = "lamina::lb::GhostExchange";
  detail::agree(plan_.ranks(), function, [&](detail::SharedArguments& shared) {
    const Decomposition<3> ranks =
        detail::decompose_with_ghosts(function, size, ghost_layers, distribution);
    const Index bytes = detail::message_capacity(ranks.block().extent, ghost_layers) * sizeof(Real);
    plan_.emplace(Plan{ranks,
                       ghost_layers,
                       {"lamina::lb::ghost_exchange", exec, ranks.communicator(), bytes, bytes}});
    shared.add("ghost_layers", ghost_layers);
    add_to(shared, ranks);
  });
}

template <class Real, class Space>
GhostExchange<Real, Space>::GhostExchange(GhostExchange&&) noexcept = default;
template <class Real, class Space>
GhostExchange<Real, Space>& GhostExchange<Real, Space>::operator=(GhostExchange&&) noexcept =
    default;
template <class Real, class Space>
GhostExchange<Real, Space>::~GhostExchange() = default;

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
  const Frame frame = Frame::of(images.flow, images.gradient);
  if (ranks.size() == 1) return detail::fill_ghosts<Real>(exec, field, images, quantity);

  std::array<bool, 3> done{};
  for (const int normal : {frame.axis[1], frame.axis[0], frame.axis[2]}) {
    plan_->round(exec, field, images, is_velocity ? frame.axis[0] : -1, normal, done);
    done[normal] = true;
  }
}

#define LAMINA_INSTANTIATE(Real, Space) template class GhostExchange<Real, Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb
