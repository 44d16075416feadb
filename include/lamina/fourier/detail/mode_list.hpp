#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

#include <lamina/fourier/box.hpp>
#include <lamina/fourier/particles.hpp>

namespace lamina::fourier::detail {

/// The modes of a plan, on the host.
struct ModeList {
  std::vector<Vector> vectors;
  std::vector<double> phases;  ///< radians; empty if all are 0
  bool box_bound = true;
  double largest_component = 0;
};

/// A mode of a list in braces. A plain Miller would turn reals into integers without a word.
struct BracedMode {
  template <class X, class Y, class Z>
  requires(std::is_arithmetic_v<X>&& std::is_arithmetic_v<Y>&& std::is_arithmetic_v<Z>)
      BracedMode(X x, Y y, Z z)
      : values{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)},
        are_integers(std::is_integral_v<X> && std::is_integral_v<Y> && std::is_integral_v<Z>) {}
  template <class T>
  BracedMode(const std::array<T, 3>& mode) : BracedMode(mode[0], mode[1], mode[2]) {}
  template <class T>
  BracedMode(const T (&mode)[3]) : BracedMode(mode[0], mode[1], mode[2]) {}

  Vector values;
  bool are_integers;
};

using BracedModes = std::vector<BracedMode>;

/// Rows of numbers on the host, not checked yet.
struct Rows {
  std::vector<double> values;
  Index columns = 1;
  bool are_integers = false;
};

/// Copies from the memory of `exec`, and waits.
template <class T, class Space>
std::vector<double> download(const Space& exec, const Strided<const T, 2>& rows);

template <class Space, class View>
Rows rows_of_view(const Space& exec, const View& view) {
  using T = typename View::non_const_value_type;
  using Host = Kokkos::DefaultHostExecutionSpace;
  constexpr bool on_host =
      Kokkos::SpaceAccessibility<Host, typename View::memory_space>::accessible;
  using Reader = std::conditional_t<on_host, Host, Kokkos::DefaultExecutionSpace>;
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "a View of Miller indices holds 32- or 64-bit integers; wave vectors and phases "
                "are float or double");
  Strided<const T, 2> rows;
  if constexpr (static_cast<int>(View::rank) == 1) {
    const auto column = strided<Reader, const T, 1>(view);
    rows = {column.data, {column.extent[0], 1}, {column.stride[0], 1}};
  } else {
    rows = strided<Reader, const T, 2>(view);
  }
  // long and long long share their kernel.
  using Stored = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, std::int64_t, T>;
  const Strided<const Stored, 2> stored{reinterpret_cast<const Stored*>(rows.data), rows.extent,
                                        rows.stride};
  if constexpr (std::is_same_v<Reader, Space>) {
    return {download(exec, stored), rows.extent[1], std::is_integral_v<T>};
  } else {
    exec.fence("lamina::fourier::read_modes");
    return {download(Reader(), stored), rows.extent[1], std::is_integral_v<T>};
  }
}

Rows rows_of_braces(const BracedModes& modes);

/// From a View in any memory, or from a host container of numbers or of triples.
template <class Space, class Source>
Rows rows_of(const Space& exec, const Source& source) {
  if constexpr (Kokkos::is_view_v<Source>) {
    return rows_of_view(exec, source);
  } else if constexpr (std::is_same_v<Source, BracedModes>) {
    return rows_of_braces(source);
  } else {
    using Row = std::remove_cvref_t<decltype(*std::begin(source))>;
    Rows rows;
    if constexpr (std::is_arithmetic_v<Row>) {
      rows.values.assign(std::begin(source), std::end(source));
    } else {
      using T = std::remove_cvref_t<decltype(std::declval<const Row&>()[0])>;
      static_assert(sizeof(Row) == 3 * sizeof(T), "a mode is an array of three numbers");
      rows = {{}, 3, std::is_integral_v<T>};
      for (const Row& row : source) {
        for (int axis = 0; axis < 3; ++axis) rows.values.push_back(static_cast<double>(row[axis]));
      }
    }
    return rows;
  }
}

ModeList checked_modes(const char* function, const Rows& vectors, const Rows& phases);

/// Reads the caller's modes. It may throw on one rank alone, so it runs among a plan's checks.
using ModeReader = std::function<ModeList(const char* function)>;

template <class Space, class Vectors, class Phases>
ModeReader mode_reader(const Space& exec, const Vectors& vectors, const Phases& phases) {
  return [&](const char* function) {
    return checked_modes(function, rows_of(exec, vectors), rows_of(exec, phases));
  };
}

}  // namespace lamina::fourier::detail
