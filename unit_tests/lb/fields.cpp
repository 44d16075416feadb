// collide and the ghost fill on callers' fields, and the pieces under them.
#include <cstdint>

#include "core/simd/divisor.hpp"
#include "core/simd/half.hpp"
#include "lb/support.hpp"

namespace lamina::test {
namespace {

/// A padded field with ghost layers, whose axes lie in memory in any order. Padding holds -7.
template <class Real>
class PaddedField {
 public:
  PaddedField(const model::Point& interior, int components, int ghosts,
              const std::array<int, 4>& fastest_first)
      : ghosts_(ghosts), components_(components) {
    Index stride = 1;
    for (const int axis : fastest_first) {
      layout_.dimension[axis] = axis == 3 ? components : interior[axis] + 2 * ghosts;
      layout_.stride[axis] = stride;
      // Even strides, with an odd first node, let a GPU take the first interior nodes in pairs.
      stride *= static_cast<Index>(layout_.dimension[axis]) / 2 * 2 + 2;
    }
    values.assign(stride + 1, -7);
  }

  double& operator()(const model::Point& node, int component) {
    std::size_t position = 1 + component * layout_.stride[3];
    for (int a = 0; a < 3; ++a) position += (node[a] + ghosts_) * layout_.stride[a];
    return values[position];
  }

  template <class Node>
  void assign(const model::Field<Node>& field) {
    model::for_each_node(field.size, [&](const model::Point& r) {
      for (int i = 0; i < components_; ++i) (*this)(r, i) = field[r][i];
    });
  }

  auto view() {
    device_ = to_view<Real*>(values);
    return Kokkos::View<Real****, Kokkos::LayoutStride>(device_.data() + 1, layout_);
  }

  /// All memory behind the last view(), padding included.
  Numbers result() const { return numbers_in(device_); }

  Numbers values;

 private:
  int ghosts_;
  int components_;
  Kokkos::LayoutStride layout_;
  Kokkos::View<Real*, Kokkos::LayoutRight> device_;
};

constexpr std::array<std::array<int, 4>, 4> memory_orders{
    {{0, 1, 2, 3}, {3, 2, 1, 0}, {1, 2, 0, 3}, {3, 0, 1, 2}}};

model::Scheme scheme_of(const lb::Collision& collision) {
  return {collision.omega, collision.shear_velocity, static_cast<int>(collision.flow),
          static_cast<int>(collision.gradient)};
}

template <class Real>
void expect_collision(const model::Point& size, const lb::Collision& collision,
                      const std::array<int, 4>& order, int force_ghosts) {
  auto f = random_populations(size, 3);
  const auto force = random_force(size, 4);
  PaddedField<Real> pdfs(size, 19, collision.ghost_layers, order);
  PaddedField<Real> forces(size, 3, force_ghosts, memory_orders[0]);
  pdfs.assign(f);
  forces.assign(force);
  lb::collide(Exec(), pdfs.view(), forces.view(), collision);

  const model::Scheme scheme = scheme_of(collision);
  const lb::Box region = collision.region.value_or(lb::Box{{}, size_of(size)});
  model::for_each_node(size, [&](const model::Point& r) {
    model::Vector total = force[r];
    for (int a = 0; a < 3; ++a) {
      if (r[a] < region.origin[a] || r[a] >= region.origin[a] + region.extent[a]) return;
      total[a] += collision.force[a];
    }
    const Index row = collision.first_row + r[scheme.gradient];
    const Index rows = collision.grid_rows.value_or(size[scheme.gradient]);
    f[r] = model::collide(f[r], total, scheme, row == rows - 1, row == 0);
  });
  pdfs.assign(f);
  EXPECT_LE(largest_difference(pdfs.result(), pdfs.values), 2 * rounding<Real>);
}

TEST(LbCollide, MatchesTheFormulaForEveryOrientationAndLayout) {
  for (const auto& [flow, gradient] : orientations()) {
    for (const auto& order : memory_orders) {
      const lb::Collision collision{.omega = 1.3,
                                    .shear_velocity = -0.08,
                                    .flow = flow,
                                    .gradient = gradient,
                                    .force = {1e-3, -2e-3, 3e-3}};
      expect_collision<float>({19, 3, 2}, collision, order, 1);
      expect_collision<double>({2, 1, 19}, collision, order, 0);
    }
  }
}

TEST(LbCollide, ShiftsABlockOrRegionOnlyWhereItTouchesThePlane) {
  for (const Index first_row : {0, 3, 6}) {
    for (const lb::Box& region : {lb::Box{{1, 0, 1}, {17, 2, 2}}, lb::Box{{0, 1, 0}, {5, 3, 3}},
                                  lb::Box{{2, 2, 2}, {0, 1, 1}}}) {
      const lb::Collision collision{.omega = 0.7,
                                    .shear_velocity = 0.1,
                                    .ghost_layers = 2,
                                    .first_row = first_row,
                                    .grid_rows = 10,
                                    .region = region};
      expect_collision<double>({18, 4, 3}, collision, memory_orders[first_row / 3], 0);
    }
  }
}

TEST(LbCollide, KeepsTheDigitsOfALightFluid) {
  Numbers light = flatten(random_populations({3, 2, 2}, 5));
  const auto heavy = node_view<float>(light, {3, 2, 2}, 19);
  for (double& value : light) value /= 1024;
  const auto pdfs = node_view<float>(light, {3, 2, 2}, 19);
  for (const auto& field : {heavy, pdfs})
    lb::collide(Exec(), field, {.omega = 1.7, .ghost_layers = 0});
  light = numbers_in(pdfs);
  for (double& value : light) value *= 1024;
  EXPECT_EQ(light, numbers_in(heavy));
}

TEST(LbCollide, ReachesBeyond2To31Elements) {
  // Only the few pages under the nodes are ever touched.
  constexpr Index stride = (Index{1} << 31) / 18 + 1;
  const Kokkos::View<float*> memory(Kokkos::view_alloc(Kokkos::WithoutInitializing, "memory"),
                                    18 * stride + 64);
  const Kokkos::View<float****, Kokkos::LayoutStride> far(
      memory.data(), Kokkos::LayoutStride(4, 1, 4, 4, 4, 16, 19, stride));
  const auto near = node_view<float>(flatten(random_populations({4, 4, 4}, 1)), {4, 4, 4}, 19);
  const auto result = node_view<float>(Numbers(64 * 19), {4, 4, 4}, 19);
  const auto run = [](const auto& pdfs) {
    lb::collide(Exec(), pdfs, {.omega = 0.8, .shear_velocity = 0.1});
    lb::fill_ghosts(Exec(), pdfs, {.offset = 0.4});
  };
  Kokkos::deep_copy(far, near);
  run(far);
  run(near);
  Kokkos::deep_copy(result, far);
  EXPECT_LE(largest_difference(numbers_in(result), numbers_in(near)), rounding<float>);
}

TEST(LbCollide, RefusesBadArgumentsAndLeavesTheFieldAlone) {
  const Numbers before = flatten(random_populations({4, 5, 6}, 1));
  const auto pdfs = node_view<double>(before, {4, 5, 6}, 19);
  const auto with = [&](const lb::Collision& collision) {
    return [&, collision] { lb::collide(Exec(), pdfs, collision); };
  };
  EXPECT_TRUE(refuses(with({.omega = 2}), {"lamina::lb::collide", "omega = 2"}));
  EXPECT_TRUE(refuses(with({.omega = 0}), {"omega = 0"}));
  EXPECT_TRUE(refuses(with({.omega = std::nan("")}), {"omega = nan"}));
  EXPECT_TRUE(refuses(with({.shear_velocity = -0.6}), {"shear_velocity = -0.6"}));
  EXPECT_TRUE(refuses(with({.flow = lb::Axis::y}), {"flow = y", "gradient"}));
  EXPECT_TRUE(refuses(with({.force = {0, INFINITY, 0}}), {"force = (0, inf, 0)"}));
  EXPECT_TRUE(refuses(with({.ghost_layers = 3}), {"ghost_layers = 3"}));
  EXPECT_TRUE(refuses(with({.first_row = 1}), {"first_row = 1"}));
  EXPECT_TRUE(refuses(with({.grid_rows = 2}), {"grid_rows = 2"}));
  EXPECT_TRUE(
      refuses(with({.region = lb::Box{{1, 0, 0}, {2, 1, 1}}}), {"region.extent = (2, 1, 1)"}));
  const Kokkos::View<double****> force("force", 4, 5, 5, 3);
  EXPECT_TRUE(
      refuses([&] { lb::collide(Exec(), pdfs, force, {}); }, {"force.extents = (4, 5, 5, 3)"}));
  EXPECT_TRUE(refuses([&] { lb::collide(Exec(), force, {}); }, {"pdfs.extents", "19"}));
  EXPECT_TRUE(refuses([&] { lb::fill_ghosts(Exec(), pdfs, {.offset = INFINITY}); },
                      {"lamina::lb::fill_ghosts", "offset = inf"}));
  EXPECT_TRUE(
      refuses([&] { lb::fill_ghosts(Exec(), pdfs, {.ghost_layers = 2}); }, {"ghost_layers = 2"}));
  EXPECT_TRUE(refuses([&] { lb::fill_velocity_ghosts(Exec(), pdfs, {}); }, {"velocity.extents"}));
  EXPECT_EQ(numbers_in(pdfs), before);
}

TEST(LbCollide, TakesAForceBesideThePopulationsButNotAmongThem) {
  const auto nodes = to_view<double****>(Numbers(4 * 22, 0.05), 2, 1, 2, 22);
  const auto part = [&](int first, int count) {
    return Kokkos::subview(nodes, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL,
                           std::pair(first, first + count));
  };
  const lb::Collision collision{.ghost_layers = 0};
  EXPECT_TRUE(refuses([&] { lb::collide(Exec(), part(0, 19), part(18, 3), collision); },
                      {"pdfs", "memory with force"}));
  lb::collide(Exec(), part(0, 19), part(19, 3), collision);
  const Numbers result = to_vector(nodes);
  double momentum = 0;
  for (int i = 0; i < 19; ++i) momentum += model::c[i][0] * result[22 + i];
  EXPECT_NEAR(momentum, 0.05, 1e-15);
}

TEST(LbFields, ThatWereNeverAllocatedAreRefused) {
  const Kokkos::View<float[4][4][4][19]> no_pdfs;
  const Kokkos::View<float[4][4][4][3]> no_vectors;
  const Kokkos::View<float****> pdfs("pdfs", 4, 4, 4, 19);
  EXPECT_TRUE(refuses([&] { lb::collide(Exec(), no_pdfs, {}); }, {"pdfs = null"}));
  EXPECT_TRUE(refuses([&] { lb::collide(Exec(), pdfs, no_vectors, {}); }, {"force = null"}));
  EXPECT_TRUE(refuses([&] { lb::fill_ghosts(Exec(), no_pdfs, {}); }, {"field = null"}));
  lb::Fluid<float> fluid(Exec(), {4, 4, 4}, {.viscosity = 1});
  EXPECT_TRUE(refuses([&] { fluid.velocity(Exec(), no_vectors); }, {"velocity = null"}));
  EXPECT_TRUE(refuses([&] { fluid.set_populations(Exec(), no_pdfs); }, {"pdfs = null"}));
}

TEST(LbCollide, OnlyLaunchesAndTakesEmptyFields) {
  const Exec exec = separate_instance();
  const auto pdfs = node_view<float>(flatten(random_populations({4, 4, 4}, 1)), {4, 4, 4}, 19);
  const Kokkos::View<float****> empty("empty", 0, 0, 0, 19);
  EXPECT_TRUE(only_launches(exec, [&] {
    lb::collide(exec, pdfs, {});
    lb::fill_ghosts(exec, pdfs, {});
    lb::collide(exec, empty, {});
    lb::fill_ghosts(exec, empty, {});
  }));
}

template <class Real, class Node>
void expect_ghosts(const model::Field<Node>& field, const lb::Images& images,
                   const std::array<int, 4>& order) {
  constexpr int components = std::tuple_size_v<Node>;
  const int ghosts = images.ghost_layers;
  const model::Point& size = field.size;
  PaddedField<Real> padded(size, components, ghosts, order);
  padded.assign(field);
  components == 3 ? lb::fill_velocity_ghosts(Exec(), padded.view(), images)
                  : lb::fill_ghosts(Exec(), padded.view(), images);

  const model::Scheme scheme{1, 0, static_cast<int>(images.flow),
                             static_cast<int>(images.gradient)};
  model::for_each_node(
      {size[0] + 2 * ghosts, size[1] + 2 * ghosts, size[2] + 2 * ghosts}, [&](model::Point r) {
        for (int& coordinate : r) coordinate -= ghosts;
        for (int i = 0; i < components; ++i)
          padded(r, i) = model::image_value(field, r, i, scheme, images.offset);
        const double image = std::floor(1.0 * r[scheme.gradient] / size[scheme.gradient]);
        if (components == 3) padded(r, scheme.flow) += image * images.shear_velocity;
      });
  EXPECT_LE(largest_difference(padded.result(), padded.values), rounding<Real>) << images.offset;
}

TEST(LbGhosts, AreThePeriodicImagesForEveryOrientationAndLayout) {
  for (const auto& [flow, gradient] : orientations()) {
    for (const auto& order : memory_orders) {
      lb::Images images{.offset = -6.3, .shear_velocity = 0.07, .flow = flow, .gradient = gradient};
      expect_ghosts<float>(random_populations({5, 1, 3}, 1), images, order);
      images.ghost_layers = 2;
      expect_ghosts<double>(random_force({2, 4, 3}, 2), images, order);
    }
  }
}

TEST(LbGhosts, TakeAnyOffset) {
  for (const double offset : {28.999999999999996, 28.999998, -0.3, 64.3, 0.0, -1e-20, 1e18}) {
    expect_ghosts<float>(random_force({64, 2, 1}, 1), {.offset = offset}, memory_orders[0]);
  }
}

TEST(LbNode, EquilibriumMatchesTheFormula) {
  const auto f = lb::equilibrium(1.2, lb::Vector<double>{0.1, -0.05, 0.02}, 1.0);
  for (int i = 0; i < 19; ++i) {
    EXPECT_NEAR(f[i] + lb::weight<double>(i), model::equilibrium(i, 1.2, {0.1, -0.05, 0.02}),
                1e-15);
    EXPECT_EQ(lb::opposite(i), model::opposite(i));
  }
}

TEST(LbNode, NoisyModesAreOrthogonalAndCarryNoMassOrMomentum) {
  const auto polynomial = [](int k, int i) {
    if (k < lb::noisy_modes) return lb::mode_polynomial(k, i);
    return k == 18 ? 1 : model::c[i][k - lb::noisy_modes];
  };
  for (int k = 0; k < 19; ++k) {
    for (int l = 0; l <= k; ++l) {
      double product = 0;
      for (int i = 0; i < 19; ++i)
        product += model::weight(i) * polynomial(k, i) * polynomial(l, i);
      EXPECT_EQ(std::abs(product) > 1e-12, k == l) << k << ", " << l;
    }
  }
}

TEST(LbStorage, HalfRoundsToNearestEven) {
  using detail::Half;
  const auto encode = [](float value) { return detail::to_half<float>(value); };
  const auto decode = [](int bits) { return detail::from_half<float>(static_cast<Half>(bits)); };
  EXPECT_EQ(decode(0x3C00), 1);
  EXPECT_EQ(decode(0x8001), -0x1p-24F);
  int wrong = 0;
  for (int bits = 0; bits < 0x7BFF; ++bits) {
    const float middle = (decode(bits) + decode(bits + 1)) / 2;
    wrong += encode(-decode(bits)) != (bits | 0x8000) || encode(middle) != bits + bits % 2 ||
             encode(std::nextafter(middle, 0.0F)) != bits;
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(decode(encode(65520)), INFINITY);
  EXPECT_TRUE(std::isnan(decode(encode(std::nanf("")))));
}

TEST(LbStorage, DivisorIsExactUpToTheLargestIndex) {
  constexpr int largest = std::numeric_limits<int>::max();
  for (const int divisor : {1, 2, 3, 7, 255, 256, 257, 1000003, largest}) {
    for (const int n : {0, divisor - 1, divisor, largest / divisor * divisor - 1, largest}) {
      EXPECT_EQ(detail::Divisor(divisor).quotient(n), n / divisor);
    }
  }
}

}  // namespace
}  // namespace lamina::test
