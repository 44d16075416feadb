// The random numbers of a thermal fluid. They are keyed on the seed, the step and a node's place
// in the whole grid, so a read-out can draw those of the step to come.
#pragma once

#include <cmath>
#include <cstdint>

#include <lamina/lb/noise.hpp>

#include "core/random.hpp"
#include "core/simd/converted.hpp"
#include "core/simd/opaque.hpp"
#include "core/simd/subroutine.hpp"
#include "lb/parts/parts.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

template <class Real>
class ThermalNoise : public StepPart {
 public:
  template <class Space>
  explicit ThermalNoise(const FluidStorage<Real, Space>& storage)
      : is_on_(storage.parameters.kT > 0),
        seed_(storage.state.seed),
        step_(storage.state.step),
        flow_(storage.geometry.flow) {
    const Geometry& geometry = storage.geometry;
    stride_ = {1, geometry.size[0], geometry.size[0] * geometry.size[1]};
    for (int a = 0; a < 3; ++a) first_node_ += geometry.block.origin[a] * stride_[a];
    flow_start_ = geometry.block.origin[flow_];
    flow_period_ = geometry.size[flow_];

    const double deviation = std::sqrt((0x1p32 - 1) / 12);  // of a uniform number of 16 bits
    for (int k = 0; k < noisy_modes; ++k) {
      kick_amplitude_[k] = static_cast<Real>(storage.noise_amplitude[k] / deviation);
    }
    const double fraction = storage.state.offset - std::floor(storage.state.offset);
    const double variance =
        3 * storage.parameters.kT * storage.state.density * fraction * (1 - fraction);
    const auto amplitude = [&](int i) {
      return static_cast<Real>(storage.mass_unit * std::sqrt(variance * weight<double>(i)) /
                               deviation);
    };
    straight_amplitude_ = amplitude(1);
    diagonal_amplitude_ = amplitude(directions - 1);
    if (variance > 0) resampled_row_ = geometry.plane_rows();
  }

  /// For the collisions of another step.
  KOKKOS_FORCEINLINE_FUNCTION ThermalNoise later(int steps) const {
    ThermalNoise noise = *this;
    noise.step_ += steps;
    return noise;
  }

  /// Resampling diffuses what comes through the shear plane along the flow, and so needs a noise of
  /// its own: a random flux between neighbours, which conserves mass and momentum.
  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& /*access*/, const Lanes& lanes,
                                                   Nodes& nodes) const {
    const int y = nodes.slots.y;
    const int z = nodes.slots.z;
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (y != resampled_row_[side]) continue;
      const auto net_flux = numbers_of_fluxes<Lanes>(side, lanes.x, y, z);
      int k = 0;
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) {
        if (!enters(i, 1, side)) continue;
        const bool is_straight = lattice_velocity(i, 0) == 0 && lattice_velocity(i, 2) == 0;
        const Real amplitude = is_straight ? straight_amplitude_ : diagonal_amplitude_;
        nodes.f[i] = fused(broadcast<typename Lanes::Value>(amplitude), net_flux[k], nodes.f[i]);
        ++k;
      }
    }
  }

  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_collision(const Lanes& lanes, Nodes& nodes) const {
    add_kicks<Lanes>(numbers_of_kicks(lanes, nodes.slots.y, nodes.slots.z), nodes.moments.density,
                     nodes.f);
  }

  /// The momentum that crosses a link is the mean of the stress before and after the collision, so
  /// half of the coming kicks belongs to it. It adds nothing if kT = 0.
  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add_random_stress(const Lanes& lanes, int y, int z,
                                                     const Value& density,
                                                     Tensor<Value>& stress) const {
    if (!is_on_) return;
    Populations<Value> kicks{};
    add_kicks<Lanes>(numbers_of_kicks(lanes, y, z), density, kicks);
    LAMINA_UNROLL
    for (int entry = 0; entry < 9; ++entry) {
      auto flux = empty_sum<Value>();
      LAMINA_UNROLL
      for (int i = 1; i < directions; ++i) {
        add_multiple<Real>(flux, lattice_velocity(i, entry / 3) * lattice_velocity(i, entry % 3),
                           kicks[i]);
      }
      stress[entry / 3][entry % 3] -= Real(0.5) * flux;
    }
  }

 protected:
  template <class Lanes>
  LAMINA_SUBROUTINE auto numbers_of_kicks(Lanes lanes, int y, int z) const {
    const Index first = node(lanes.x, y, z);
    return draw<Lanes, noisy_modes>(0, [&](int lane) { return first + lane; });
  }

  /// The noise of the collision, from its random numbers.
  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add_kicks(NoisyModes<Value> kicks, const Value& density,
                                             Populations<Value>& f) const {
    LAMINA_UNROLL
    for (int k = 0; k < noisy_modes; ++k) kicks[k] = kick_amplitude_[k] * kicks[k];
    Real roots[Lanes::width];
    for (int lane = 0; lane < Lanes::width; ++lane)
      roots[lane] = Kokkos::sqrt(get_lane(density, lane));
    add_noise<Real>(f, load_pack<Value>(roots), kicks);
  }

 private:
  static constexpr int numbers_per_draw = 8;
  static constexpr int kick_draws = ceil_div(noisy_modes, numbers_per_draw);

  KOKKOS_FORCEINLINE_FUNCTION Index node(int x, int y, int z) const {
    return first_node_ + x + y * stride_[1] + z * stride_[2];
  }

  /// A node's numbers, less those of its neighbour behind.
  template <class Lanes>
  LAMINA_SUBROUTINE auto numbers_of_fluxes(int side, int x, int y, int z) const {
    const Index first = node(x, y, z);
    const Index flow_stride = flow_ == 0 ? stride_[0] : stride_[2];
    auto net = draw<Lanes, crossing>(kick_draws + side, [&](int lane) { return first + lane; });
    const auto behind = draw<Lanes, crossing>(kick_draws + side, [&](int lane) {
      const bool wraps = flow_start_ + (flow_ == 0 ? x + lane : z) == 0;
      return first + lane + (wraps ? flow_period_ - 1 : -1) * flow_stride;
    });
    LAMINA_UNROLL
    for (int k = 0; k < crossing; ++k) net[k] = net[k] - behind[k];
    return net;
  }

  /// Uniform numbers of 16 bits and mean 0, for the node that node_of(lane) gives each lane.
  template <class Lanes, int Count, class NodeOf>
  KOKKOS_FORCEINLINE_FUNCTION auto draw(int first_draw, const NodeOf& node_of) const {
    constexpr int draws = (Count + numbers_per_draw - 1) / numbers_per_draw;
    constexpr int width = Lanes::width;

    std::uint64_t nodes[draws * width];
    std::uint32_t draw_numbers[draws * width];
    for (int i = 0; i < draws * width; ++i) {
      nodes[i] = node_of(i % width);
      draw_numbers[i] = first_draw + i / width;
    }
    const auto words = random_words(seed_, step_, nodes, draw_numbers);
    Kokkos::Array<typename Lanes::Value, Count> numbers;
    LAMINA_UNROLL
    for (int k = 0; k < Count; ++k) {
      const std::uint32_t* pairs = &words[k / 2 % 4][k / numbers_per_draw * width];
      std::int32_t halves[width];
#pragma omp simd
      for (int lane = 0; lane < width; ++lane)
        halves[lane] = static_cast<std::int32_t>(pairs[lane] >> (k % 2 * 16) & 0xFFFFU);
      numbers[k] = load_converted<typename Lanes::Value>(halves) - Real(32767.5);
    }
    return numbers;
  }

  bool is_on_;
  std::uint64_t seed_;
  std::uint64_t step_;
  int flow_;
  /// Of the numbers that nodes have in the whole grid.
  Kokkos::Array<Index, 3> stride_{};
  Index first_node_ = 0;
  Index flow_start_ = 0;
  Index flow_period_ = 0;
  NoisyModes<Real> kick_amplitude_{};
  Real straight_amplitude_ = 0;
  Real diagonal_amplitude_ = 0;
  Kokkos::Array<int, 2> resampled_row_{-1, -1};
};

/// The same noise, for a GPU thread with registers to spare: it draws while it waits for memory.
class EarlyNoise : public ThermalNoise<float> {
 public:
  using ThermalNoise::ThermalNoise;

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& access, const Lanes& lanes,
                                                   Nodes& nodes) const {
    nodes.random_numbers = numbers_of_kicks(lanes, nodes.slots.y, nodes.slots.z);
    LAMINA_UNROLL
    for (int k = 0; k < noisy_modes; ++k) {
      auto& numbers = nodes.random_numbers[k];
      for (int lane = 0; lane < Lanes::width; ++lane)
        set_lane(numbers, lane, computed_now(get_lane(numbers, lane)));
    }
    ThermalNoise::after_streaming(access, lanes, nodes);
  }

  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_collision(const Lanes& /*lanes*/, Nodes& nodes) const {
    add_kicks<Lanes>(nodes.random_numbers, nodes.moments.density, nodes.f);
  }
};

}  // namespace lamina::lb::detail
