#pragma once

#include <iterator>
#include <type_traits>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/fourier/box.hpp>
#include <lamina/fourier/particles.hpp>

namespace lamina::fourier::detail {

/// The modes of a plan, on the host.
struct ModeList {
  std::vector<Vector> vectors;
  std::vector<double> phases;  ///< radians; empty if all are 0
  bool box_bound = true;
};

/// Rows of numbers on the host, not checked yet.
struct Rows {
  std::vector<double> values;
  Index columns = 1;
  bool are_integers = false;
};

/// Copies from the memory of `exec`, and waits.
template <class Space, class T>
std::vector<double> download(const Space& exec, const Strided<const T, 2>& rows);

template <class Space, class View>
Rows rows_of_view(const Space& exec, const View& view) {
  using T = typename View::non_const_value_type;
  using Host = Kokkos::DefaultHostExecutionSpace;
  constexpr bool on_host =
      Kokkos::SpaceAccessibility<Host, typename View::memory_space>::accessible;
  using Reader = std::conditional_t<on_host, Host, Kokkos::DefaultExecutionSpace>;
  static_assert(std::is_same_v<T, int> || std::is_same_v<T, float> || std::is_same_v<T, double>,
                "a View of Miller indices holds int; wave vectors and phases are float or double");
  Strided<const T, 2> rows;
  if constexpr (static_cast<int>(View::rank) == 1) {
    const auto column = strided<Reader, const T, 1>(view);
    rows = {column.data, {column.extent[0], 1}, {column.stride[0], 1}};
  } else {
    rows = strided<Reader, const T, 2>(view);
  }
  if constexpr (std::is_same_v<Reader, Space>) {
    return {download(exec, rows), rows.extent[1], std::is_integral_v<T>};
  } else {
    exec.fence("lamina::fourier::read_modes");
    return {download(Reader(), rows), rows.extent[1], std::is_integral_v<T>};
  }
}

/// From a View in any memory, or from a host container of numbers or of triples.
template <class Space, class Source>
Rows rows_of(const Space& exec, const Source& source) {
  if constexpr (Kokkos::is_view_v<Source>) {
    return rows_of_view(exec, source);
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

/// Checks the modes, and that every rank has the same ones.
ModeList checked_modes(const char* function, const Rows& vectors, const Rows& phases,
                       const Communicator& communicator);

}  // namespace lamina::fourier::detail
