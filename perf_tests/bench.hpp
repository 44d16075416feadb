#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>

#include <lamina/core.hpp>

namespace lamina::bench {

using Exec = Kokkos::DefaultExecutionSpace;

struct Workload {
  /// The public call to time. It owns its data.
  std::function<void()> call;
  /// The least memory traffic of one call on this rank.
  double bytes = 0;
  /// Nodes, sites or particle-mode pairs of one call.
  double items = 0;
  /// How often a call repeats its work. The time, bytes and items are those of one go.
  int repeats = 1;
};

/// Registers a benchmark. `prepare` runs once, outside the timing: it builds the data, and checks
/// the call's result with `check`.
void add(const std::string& name, std::function<Workload()> prepare);

/// A file registers its benchmarks with `const bench::Suite suite([] { bench::add(...); });`.
struct Suite {
  explicit Suite(std::function<void()> add_all);
};

/// `full`, or `small` when lamina_bench was started with --small to see that everything runs.
Index sized(Index full, Index small);

/// Fails the benchmark, and so the program, unless |value - expected| <= tolerance.
void check(double value, double expected, double tolerance);

/// All ranks under mpirun, and this process otherwise.
const Communicator& world();

inline constexpr bool on_device = !std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

template <class Real>
inline const std::string precision = std::is_same_v<Real, float> ? "f32" : "f64";

/// A number in [0, 1) that depends only on the arguments (SplitMix64), for inputs made in kernels.
KOKKOS_INLINE_FUNCTION double uniform(std::uint64_t seed, std::uint64_t i) {
  std::uint64_t z = (i + 1) * 0x9E3779B97F4A7C15ULL + seed * 0xD1B54A32D192ED03ULL;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
  return static_cast<double>((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

const char* commit();

}  // namespace lamina::bench
