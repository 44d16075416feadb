// The fluid at the corners of the points, and its velocity between them.
#pragma once

#include "lb/particles/point_reader.hpp"
#include "lb/particles/post.hpp"
#include "lb/parts/observer.hpp"

namespace lamina::lb::detail {

template <class Real>
struct alignas(4 * sizeof(Real)) Sample {
  /// NaN if the node has blown up.
  Vector<Real> velocity;
  /// 1 / density, or 0 on a solid node.
  Real volume;
};

template <class Real, class Nodes>
KOKKOS_FORCEINLINE_FUNCTION Sample<Real> sample_of(const Nodes& nodes,
                                                   const decltype(Nodes::moments.density)& volume,
                                                   int lane) {
  const auto& m = nodes.moments;
  const Vector<Real> u{get_lane(m.velocity[0], lane), get_lane(m.velocity[1], lane),
                       get_lane(m.velocity[2], lane)};
  const bool is_sound =
      get_lane(m.density, lane) > 0 && u[0] * u[0] + u[1] * u[1] + u[2] * u[2] < 2;
  return {{is_sound ? u[0] : Kokkos::Experimental::quiet_NaN_v<Real>, u[1], u[2]},
          has_lane(nodes.solid, lane) ? 0 : get_lane(volume, lane)};
}

/// For so many points that one sweep costs less than their corners.
template <class Real, class Observer>
struct SampleBlock {
  Observer observer;
  Real mass_unit;
  Sample<Real>* by_slot;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    const auto nodes = observer.stream(lanes, y, z);
    const auto volume = mass_unit / nodes.moments.density;
    LAMINA_UNROLL
    for (int lane = 0; lane < Lanes::width; ++lane) {
      if (lane < lanes.count)
        by_slot[nodes.slots.row[0] + lanes.x + lane] = sample_of<Real>(nodes, volume, lane);
    }
  }
};

/// The corners of this rank's points, or the nodes that others ask for.
template <class Real, class Observer>
struct SampleNodes {
  Observer observer;
  Stencil stencil;
  PointReader points;
  /// If not null, their nodes are sampled and not the points' corners.
  const Letter<Real>* letters;
  Outbox<Real> outbox;
  Real mass_unit;
  Sample<Real>* samples;
  /// Whether the block has been sampled, so that only the letters are left to send.
  bool skips_own;

  KOKKOS_FUNCTION void operator()(Index item) const {
    Vector<Index> node{};
    if (letters != nullptr) {
      node = letters[item].node;
    } else {
      const Vector<double> position = points.position(item / corners);
      if (!Stencil::reaches(position)) return;
      node = stencil.corner(position, static_cast<int>(item % corners)).node;
      if (!stencil.is_in_block(node))
        return outbox.send({node, {}, 0, static_cast<std::int32_t>(item)});
      if (skips_own) return;
    }
    const Point at = stencil.in_block(node);
    const auto nodes = observer.stream(one_node<Real>(at[0]), at[1], at[2]);
    samples[item] = sample_of<Real>(nodes, mass_unit / nodes.moments.density, 0);
  }
};

template <class Real>
struct Reply {
  Sample<Real> sample;
  std::int32_t corner;
};

template <class Real>
struct FileReplies {
  const Reply<Real>* replies;
  Sample<Real>* samples;

  KOKKOS_FUNCTION void operator()(Index i) const { samples[replies[i].corner] = replies[i].sample; }
};

/// The fluid as a point feels it.
struct Surroundings {
  Vector<double> velocity{};
  /// Its response to a force: the sum of weight² / density.
  double mobility = 0;
  /// The share of the weights that is on fluid nodes.
  double wetness = 0;
};

template <class Real>
struct Interpolation {
  Stencil stencil;
  /// By point and corner; and by slot, or null.
  const Sample<Real>* samples;
  const Sample<Real>* of_block;
  double shear_velocity;

  KOKKOS_FORCEINLINE_FUNCTION Surroundings around(Index i, const Vector<double>& position) const {
    Surroundings found;
    LAMINA_UNROLL
    for (int which = 0; which < corners; ++which) {
      const Corner corner = stencil.corner(position, which);
      const bool is_in_block = of_block != nullptr && stencil.is_in_block(corner.node);
      const Sample<Real> sample =
          *(is_in_block ? of_block + stencil.slot(stencil.in_block(corner.node))
                        : samples + (i * corners + which));
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) {
        const double drift = a == stencil.flow() ? corner.image * shear_velocity : 0;
        found.velocity[a] += corner.weight * (sample.velocity[a] + drift);
      }
      found.mobility += corner.weight * corner.weight * sample.volume;
      found.wetness += sample.volume > 0 ? corner.weight : 0;
    }
    return found;
  }
};

inline constexpr double not_a_number = Kokkos::Experimental::quiet_NaN_v<double>;

template <class Real>
struct VelocityAtPoints {
  PointReader points;
  Interpolation<Real> fluid;
  AnyArray<2> velocities;
  FaultNote faults;

  KOKKOS_FUNCTION void operator()(Index i) const {
    PointData point = points(i);
    Vector<double> velocity{not_a_number, not_a_number, not_a_number};
    if (point.fault == Fault::none) {
      velocity = fluid.around(i, point.position).velocity;
      if (!PointReader::all_finite(velocity)) point.fault = Fault::blown_up;
    }
    if (point.fault != Fault::none) faults.raise(point.fault, point.index);
    points.set_vector(velocities, point.index, velocity);
  }
};

}  // namespace lamina::lb::detail
