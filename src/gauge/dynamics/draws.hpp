#pragma once

#include <cstdint>

namespace lamina::gauge::detail {

// Each use of the generator has its own range of draws, so one seed may serve them all.
inline constexpr std::uint32_t momentum_draws = 0;
inline constexpr std::uint32_t hot_start_draws = 16;
inline constexpr std::uint32_t metropolis_draw = 32;
/// And all after it.
inline constexpr std::uint32_t heat_bath_draws = 64;

}  // namespace lamina::gauge::detail
