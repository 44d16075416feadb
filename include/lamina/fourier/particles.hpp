#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/strided.hpp>

namespace lamina::fourier {
namespace detail {

using namespace lamina::detail;

struct TypeInW {};

template <class Real>
struct ParticleData {
  Strided<const Real, 2> positions;
  /// The one or two words of each type, the low one first.
  Strided<const std::uint32_t, 2> types;
  Strided<const Real, 1> amplitudes;
  bool type_in_w = true;
};

}  // namespace detail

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

 private:
  template <class, class>
  friend class Plan;
  template <class, class>
  friend class StructureFactor;

  template <class PlanReal, class Space>
  detail::ParticleData<PlanReal> describe() const {
    detail::ParticleData<PlanReal> data;
    data.positions = detail::strided<Space, const PlanReal, 2>(positions_);
    data.amplitudes = detail::strided<Space, const PlanReal, 1>(amplitudes_);
    if constexpr (!std::is_same_v<Types, detail::TypeInW>) {
      using Type = typename Types::const_value_type;
      static_assert(std::is_integral_v<Type> && (sizeof(Type) == 4 || sizeof(Type) == 8),
                    "particle types are 32- or 64-bit integers, signed or not");
      static_assert(std::endian::native == std::endian::little || sizeof(Type) == 4);
      constexpr Index words = sizeof(Type) / sizeof(std::uint32_t);
      const auto types = detail::strided<Space, Type, 1>(types_);
      data.types = {reinterpret_cast<const std::uint32_t*>(types.data),
                    {types.extent[0], words},
                    {types.stride[0] * words, 1}};
      data.type_in_w = false;
    }
    return data;
  }

  Positions positions_;
  Types types_{};
  Amplitudes amplitudes_;
};

}  // namespace lamina::fourier
