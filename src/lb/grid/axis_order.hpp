#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cstddef>

#include <lamina/core/detail/strided.hpp>
#include <lamina/lb/box.hpp>
#include <lamina/lb/node.hpp>

namespace lamina::lb::detail {

/// A relabelling of the axes. The kernels know one orientation, with the gradient along y.
struct AxisOrder {
  /// The caller's axis behind each of this order's.
  std::array<int, 3> axis;

  /// `along` becomes x and `gradient` y.
  static AxisOrder of(Axis along, Axis gradient) {
    const int x = static_cast<int>(along);
    const int y = static_cast<int>(gradient);
    return {{x, y, 3 - x - y}};
  }

  /// The axes of a field by rising stride; those of extent 1, whose stride says nothing, go last.
  template <class T, int Rank>
  static AxisOrder in_memory_order(const Strided<T, Rank>& field) {
    AxisOrder order{{0, 1, 2}};
    std::sort(order.axis.begin(), order.axis.end(), [&](int a, int b) {
      return std::array<Index, 3>{field.extent[a] <= 1, field.stride[a], a} <
             std::array<Index, 3>{field.extent[b] <= 1, field.stride[b], b};
    });
    return order;
  }

  /// This order's name for one of the caller's axes.
  int of_caller(Axis caller) const {
    return static_cast<int>(std::find(axis.begin(), axis.end(), static_cast<int>(caller)) -
                            axis.begin());
  }

  template <class Result, class Triple>
  Result inward(const Triple& caller) const {
    Result result{};
    for (int a = 0; a < 3; ++a)
      result[a] = static_cast<typename Result::value_type>(caller[axis[a]]);
    return result;
  }

  template <class Triple>
  Triple outward(const Triple& own) const {
    Triple result{};
    for (int a = 0; a < 3; ++a) result[axis[a]] = own[a];
    return result;
  }

  /// The caller's number for this order's direction i.
  int direction(int i) const {
    static const auto by_velocity = [] {
      std::array<std::array<std::array<int, 3>, 3>, 3> table{};
      for (int j = 0; j < directions; ++j)
        table[1 + lattice_velocity(j, 0)][1 + lattice_velocity(j, 1)][1 + lattice_velocity(j, 2)] =
            j;
      return table;
    }();
    const auto c =
        outward(std::array{lattice_velocity(i, 0), lattice_velocity(i, 1), lattice_velocity(i, 2)});
    return by_velocity[1 + c[0]][1 + c[1]][1 + c[2]];
  }
};

}  // namespace lamina::lb::detail
