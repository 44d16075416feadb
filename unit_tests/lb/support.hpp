// Moves data between the reference's fields and Lamina's Views.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <vector>

#include <lamina/lb.hpp>

#include "reference/lb.hpp"
#include "support/testing.hpp"

namespace lamina::test {

namespace model = reference::lb;

using Numbers = std::vector<double>;

inline lb::Size size_of(const model::Point& size) { return {size[0], size[1], size[2]}; }

template <class Node>
Numbers flatten(const model::Field<Node>& field) {
  Numbers values;
  for (const Node& node : field.nodes) values.insert(values.end(), node.begin(), node.end());
  return values;
}

template <class Node>
model::Field<Node> unflatten(const model::Point& size, const Numbers& values) {
  model::Field<Node> field{size};
  auto next = values.begin();
  for (Node& node : field.nodes) {
    for (double& value : node) value = *next++;
  }
  return field;
}

/// Inputs are exact floats, so that both precisions start from the same numbers.
inline Numbers random_floats(const model::Point& size, int components, double amplitude,
                             unsigned seed) {
  Numbers values = uniform(static_cast<std::size_t>(size[0]) * size[1] * size[2] * components,
                           -amplitude, amplitude, seed);
  for (double& value : values) value = static_cast<float>(value);
  return values;
}

inline model::Field<model::Node> random_populations(const model::Point& size, unsigned seed) {
  auto f = unflatten<model::Node>(size, random_floats(size, 19, 0.1, seed));
  for (model::Node& node : f.nodes) {
    for (int i = 0; i < 19; ++i) node[i] = static_cast<float>(model::weight(i) * (1 + node[i]));
  }
  return f;
}

inline model::Field<model::Vector> random_force(const model::Point& size, unsigned seed) {
  return unflatten<model::Vector>(size, random_floats(size, 3, 1e-3, seed));
}

/// Infinite if the lengths differ or any difference is NaN.
inline double largest_difference(const Numbers& a, const Numbers& b) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (a.size() != b.size()) return infinity;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    if (std::isnan(difference)) return infinity;
    largest = std::max(largest, difference);
  }
  return largest;
}

template <class Real>
auto node_view(const Numbers& values, const lb::Size& size, Index components) {
  return to_view<Real****>(values, size[0], size[1], size[2], components);
}

template <class View>
Numbers numbers_in(const View& view) {
  const auto values = to_vector(view);
  return {values.begin(), values.end()};
}

/// What `write` puts into a row-major View of these extents that was full of NaN.
template <class DataType, class Write, class... Extents>
Numbers written(const Write& write, const lb::Size& size, Extents... components) {
  const Numbers poison(((size[0] * size[1] * size[2]) * ... * components), std::nan(""));
  const auto view = to_view<DataType>(poison, size[0], size[1], size[2], components...);
  write(view);
  return numbers_in(view);
}

template <class Real>
Numbers populations_of(const lb::Fluid<Real>& fluid) {
  return written<Real****>([&](auto view) { fluid.populations(Exec(), view); },
                           fluid.block().extent, 19);
}

template <class Real>
Numbers deviations_of(const lb::Fluid<Real>& fluid) {
  return written<Real****>([&](auto view) { fluid.export_state(Exec(), view); },
                           fluid.block().extent, 19);
}

template <class Real>
Numbers density_of(const lb::Fluid<Real>& fluid) {
  return written<Real***>([&](auto view) { fluid.density(Exec(), view); }, fluid.block().extent);
}

template <class Real>
Numbers velocity_of(const lb::Fluid<Real>& fluid) {
  return written<Real****>([&](auto view) { fluid.velocity(Exec(), view); }, fluid.block().extent,
                           3);
}

template <class Real>
Numbers stress_of(const lb::Fluid<Real>& fluid) {
  return written<Real*****>([&](auto view) { fluid.stress(Exec(), view); }, fluid.block().extent, 3,
                            3);
}

/// Calls visit(position) for each number of the nodes of `box` in a row-major field of `size`.
template <class Visit>
void for_each_position(const lb::Size& size, Index components, const lb::Box& box,
                       const Visit& visit) {
  for (Index x = box.origin[0]; x < box.origin[0] + box.extent[0]; ++x) {
    for (Index y = box.origin[1]; y < box.origin[1] + box.extent[1]; ++y) {
      const Index row = offset(0, box.origin[2], y, x, components, size[2], size[1]);
      for (Index k = 0; k < box.extent[2] * components; ++k) visit(row + k);
    }
  }
}

inline Numbers cut(const Numbers& field, const lb::Size& size, const lb::Box& box) {
  Numbers part;
  for_each_position(size, static_cast<Index>(field.size()) / (size[0] * size[1] * size[2]), box,
                    [&](Index position) { part.push_back(field[position]); });
  return part;
}

/// The fluid's block of a field over the whole grid.
template <class Real>
auto block_view(const lb::Fluid<Real>& fluid, const Numbers& field, Index components) {
  return node_view<Real>(cut(field, fluid.size(), fluid.block()), fluid.block().extent, components);
}

/// Gives the fluid the same random populations and force on any number of ranks.
template <class Real>
void randomize(lb::Fluid<Real>& fluid) {
  const lb::Size& size = fluid.size();
  const model::Point nodes{static_cast<int>(size[0]), static_cast<int>(size[1]),
                           static_cast<int>(size[2])};
  fluid.set_populations(Exec(), block_view(fluid, flatten(random_populations(nodes, 1)), 19));
  fluid.set_force_field(Exec(), block_view(fluid, flatten(random_force(nodes, 2)), 3));
}

/// For the tables of docs/lb.md.
inline void record_figure(const std::string& name, double value) {
  std::ostringstream text;
  text << value;
  ::testing::Test::RecordProperty(name, text.str());
}

inline double viscosity_of(double omega) { return (1 / omega - 0.5) / 3; }

template <class Real>
inline constexpr double rounding = std::numeric_limits<Real>::epsilon();

/// The six choices of flow and gradient.
inline std::vector<std::pair<lb::Axis, lb::Axis>> orientations() {
  using lb::Axis;
  return {{Axis::x, Axis::y}, {Axis::x, Axis::z}, {Axis::y, Axis::x},
          {Axis::y, Axis::z}, {Axis::z, Axis::x}, {Axis::z, Axis::y}};
}

}  // namespace lamina::test
