#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/strided.hpp>

namespace lamina::fourier {
namespace detail {

using namespace lamina::detail;

struct TypeInW {};
struct NoTypes {};
struct UnitWeights {};

/// Where a particle's amplitude comes from.
enum class AmplitudeOf { type_in_w, type, particle, none };

template <class Real>
struct ParticleData {
  Strided<const Real, 2> positions;
  /// The one or two words of each type, the low one first.
  Strided<const std::uint32_t, 2> types;
  Strided<const Real, 1> amplitudes;
  AmplitudeOf source = AmplitudeOf::type_in_w;
};

}  // namespace detail

/// One amplitude for each particle.
template <class View>
struct Weights {
  explicit Weights(const View& values) : view(values) {}
  View view;
};

template <class Real, class Space>
class Plan;
template <class Real, class Space>
class StructureFactor;

/// The caller's particles: Views of any layout, shared and never copied. A particle whose type has
/// no amplitude makes NaN of every result that depends on it.
template <class Positions, class Amplitudes, class Types = detail::TypeInW>
class Particles {
 public:
  using Real = typename Positions::non_const_value_type;

  /// N × 3 positions (a fourth column is ignored), N integer types and one amplitude a type.
  Particles(const Positions& positions, const Types& types, const Amplitudes& amplitudes)
      : positions_(positions), types_(types), amplitudes_(amplitudes) {}

  /// HOOMD's N × 4 positions, with the bits of the type in the first four bytes of w.
  Particles(const Positions& positions, const Amplitudes& amplitudes)
      : positions_(positions), amplitudes_(amplitudes) {}

  /// N × 3 positions, and a weight for each.
  Particles(const Positions& positions, const Weights<Amplitudes>& weights)
      : positions_(positions), amplitudes_(weights.view) {}

  /// N × 3 positions, all of amplitude 1.
  explicit Particles(const Positions& positions) : positions_(positions) {}

 private:
  template <class, class>
  friend class Plan;
  template <class, class>
  friend class StructureFactor;

  template <class PlanReal, class Space>
  detail::ParticleData<PlanReal> describe() const {
    detail::ParticleData<PlanReal> data;
    data.positions = detail::strided<Space, const PlanReal, 2>(positions_);
    constexpr bool has_amplitudes = !std::is_same_v<Amplitudes, detail::UnitWeights>;
    if constexpr (has_amplitudes)
      data.amplitudes = detail::strided<Space, const PlanReal, 1>(amplitudes_);
    if constexpr (std::is_same_v<Types, detail::NoTypes>) {
      data.source = has_amplitudes ? detail::AmplitudeOf::particle : detail::AmplitudeOf::none;
    } else if constexpr (!std::is_same_v<Types, detail::TypeInW>) {
      using Type = typename Types::const_value_type;
      static_assert(std::is_integral_v<Type> && (sizeof(Type) == 4 || sizeof(Type) == 8),
                    "particle types are 32- or 64-bit integers, signed or not");
      static_assert(std::endian::native == std::endian::little || sizeof(Type) == 4);
      constexpr Index words = sizeof(Type) == 8 ? 2 : 1;
      const auto types = detail::strided<Space, Type, 1>(types_);
      data.types = {reinterpret_cast<const std::uint32_t*>(types.data),
                    {types.extent[0], words},
                    {types.stride[0] * words, 1}};
      data.source = detail::AmplitudeOf::type;
    }
    return data;
  }

  Positions positions_;
  Types types_{};
  Amplitudes amplitudes_{};
};

template <class Positions, class View>
Particles(const Positions&, const Weights<View>&) -> Particles<Positions, View, detail::NoTypes>;
template <class Positions>
requires Kokkos::is_view_v<Positions> Particles(const Positions&)
->Particles<Positions, detail::UnitWeights, detail::NoTypes>;

}  // namespace lamina::fourier
