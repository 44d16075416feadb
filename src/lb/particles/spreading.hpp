// The drag on particles, and the spreading of forces over the corners of their points.
#pragma once

#include "core/random.hpp"
#include "lb/particles/crowds.hpp"
#include "lb/particles/sampling.hpp"

namespace lamina::lb::detail {

template <class Real>
struct Depositor {
  Stencil stencil;
  WallMap<Real> walls;
  std::int32_t* heads;
  Share<Real>* shares;
  /// This call's shares follow those that wait already.
  Index first_share;
  Outbox<Real> outbox;
  CrowdWatch crowds;
  FaultNote faults;
  double mass_unit;
  double largest_force;

  /// What the `next` of a share for a node of this block starts as.
  KOKKOS_FORCEINLINE_FUNCTION std::int32_t minus_label(const Point& node) const {
    return -walls.label(node[0], node[1], node[2]);
  }

  /// Puts a share on a fluid node at the head of that node's list.
  KOKKOS_FORCEINLINE_FUNCTION void enlist(Share<Real>& share, Index item, const Point& node) const {
    if (share.next == 0)
      share.next = Kokkos::atomic_exchange(heads + stencil.slot(node),
                                           static_cast<std::int32_t>(first_share + item + 1));
  }

  /// `point` is for a message.
  KOKKOS_FORCEINLINE_FUNCTION void watch(const Point& node, float crowding,
                                         std::int32_t point) const {
    if (crowding > 0 && crowds.overflows(node, crowding)) faults.raise(Fault::crowd, point);
  }

  /// Returns false, and spreads nothing, if the point has a fault.
  KOKKOS_FORCEINLINE_FUNCTION bool spread(Index i, PointData point, const Vector<double>& force,
                                          float crowding) const {
    Share<Real> parts[corners] = {};
    for (int a = 0; a < 3 && point.fault == Fault::none; ++a) {
      if (!(Kokkos::abs(force[a]) <= largest_force)) point.fault = Fault::too_strong;
    }
    if (point.fault == Fault::none) {
      // In separate loops, the corners wait for memory side by side.
      Point nodes[corners];
      unsigned own = 0;
      LAMINA_UNROLL
      for (int which = 0; which < corners; ++which) {
        const Corner corner = stencil.corner(point.position, which);
        LAMINA_UNROLL
        for (int a = 0; a < 3; ++a)
          parts[which].force[a] = static_cast<Real>(corner.weight * mass_unit * force[a]);
        nodes[which] = stencil.in_block(corner.node);
        if (stencil.is_in_block(corner.node)) {
          own |= 1U << which;
        } else {
          outbox.send({corner.node, parts[which].force, which == 0 ? crowding : 0, point.index});
        }
      }
      LAMINA_UNROLL
      for (int which = 0; which < corners; ++which) {
        if (has_lane(own, which)) parts[which].next = minus_label(nodes[which]);
      }
      LAMINA_UNROLL
      for (int which = 0; which < corners; ++which) {
        if (has_lane(own, which)) enlist(parts[which], i * corners + which, nodes[which]);
      }
      if (has_lane(own, 0)) watch(nodes[0], crowding, point.index);
    } else {
      faults.raise(point.fault, point.index);
    }
    LAMINA_UNROLL
    for (int which = 0; which < corners; ++which)
      shares[first_share + i * corners + which] = parts[which];
    return point.fault == Fault::none;
  }
};

template <class Real>
struct SpreadPoints {
  PointReader points;
  Depositor<Real> depositor;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const PointData point = points(i);
    depositor.spread(i, point, point.load, 0);
  }
};

template <class Real>
struct SpreadLetters {
  const Letter<Real>* letters;
  Depositor<Real> depositor;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Letter<Real> letter = letters[i];
    const Point node = depositor.stencil.in_block(letter.node);
    Share<Real> share{letter.force, depositor.minus_label(node)};
    depositor.enlist(share, i, node);
    depositor.watch(node, letter.crowding, letter.corner);
    depositor.shares[depositor.first_share + i] = share;
  }
};

template <class Real>
struct DragParticles {
  PointReader particles;
  Interpolation<Real> fluid;
  Depositor<Real> depositor;
  AnyArray<2> drags;
  double kT;
  double rest_density;
  std::uint64_t seed;
  std::uint64_t step;

  /// Uniform, with the variance 2 friction kT.
  KOKKOS_FORCEINLINE_FUNCTION Vector<double> noise(const PointData& particle) const {
    if (kT == 0) return {};
    // No fluid reaches such a step, so these numbers are not a node's.
    constexpr std::uint64_t of_particles = std::uint64_t{1} << 63;
    constexpr int site_bits = 48;
    const auto bits =
        random_bits(seed, step | of_particles, particle.tag % (std::uint64_t{1} << site_bits),
                    static_cast<std::uint32_t>(particle.tag >> site_bits));
    const double width = Kokkos::sqrt(24 * particle.friction * kT) * 0x1p-32;
    const auto centred = [&](int a) {
      const int component = particles.component[a];
      const std::uint32_t word = component == 0 ? bits[0] : component == 1 ? bits[1] : bits[2];
      return width * (word - (0x1p31 - 0.5));
    };
    return {centred(0), centred(1), centred(2)};
  }

  KOKKOS_FUNCTION void operator()(Index i) const {
    PointData particle = particles(i);
    Vector<double> reaction{};
    double crowding = 0;
    if (particle.fault == Fault::none) {
      const Surroundings around = fluid.around(i, particle.position);
      const Vector<double> kick = noise(particle);
      // Solves for the velocities at the middle of the step.
      const double share =
          1 / (1 + particle.friction / 2 * (particle.inverse_mass + around.mobility));
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a)
        reaction[a] =
            -share * (particle.friction * (around.velocity[a] - particle.load[a]) + kick[a]);
      const double needed_mass = particle.friction / (2 + particle.friction * around.mobility);
      crowding = around.wetness * Kokkos::min(needed_mass / rest_density, double{corners});
      if (!PointReader::all_finite(around.velocity)) particle.fault = Fault::blown_up;
    }
    const bool is_sound = depositor.spread(i, particle, reaction, static_cast<float>(crowding));
    Vector<double> drag{};
    for (int a = 0; a < 3; ++a) drag[a] = is_sound ? -reaction[a] : not_a_number;
    particles.set_vector(drags, particle.index, drag);
  }
};

}  // namespace lamina::lb::detail
