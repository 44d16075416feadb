#include <thread>

#include "fixture.hpp"

namespace lamina::test::fourier {
namespace {

template <class Real>
class FourierModes : public ::testing::Test {};
TYPED_TEST_SUITE(FourierModes, Reals);

template <class Real>
struct Phasors {
  KOKKOS_FUNCTION void operator()(int i) const {
    const Phasor<Real> value = phasor(wrap(turns(i)));
    results(i, 0) = value.cos;
    results(i, 1) = value.sin;
    results(i, 2) = sine(wrap(turns(i)));
  }
  Kokkos::View<Real*> turns;
  Rows<Real> results;
};

TYPED_TEST(FourierModes, AWrappedPhaseIsGoodToFiveEpsilons) {
  std::vector<double> turns = random_floats(20000, 1, 1);
  for (int i = 0; i < 1000; ++i) turns.push_back(1024.125 * i - 500000);
  const Phasors<TypeParam> kernel{to_view<TypeParam*>(turns),
                                  Rows<TypeParam>("results", turns.size(), 3)};
  Kokkos::parallel_for(turns.size(), kernel);
  std::vector<Vector> expected;
  for (const double t : turns) {
    const auto value =
        Complex(std::polar(1.0L, 2 * std::numbers::pi_v<long double> * (t - std::round(t))));
    expected.push_back({value.real(), value.imag(), value.imag()});
  }
  EXPECT_TRUE(
      near(numbers(kernel.results), flat(expected), 5 * std::numeric_limits<TypeParam>::epsilon()));
}

template <class Real>
void expect_reference_modes(const System& system) {
  SCOPED_TRACE(std::to_string(system.positions.size()) + " particles");
  const Arrays<Real> arrays(system);
  const plain::Bounds bounds = bounds_of<Real>(system);
  auto plan = plan_for<Real>(system);
  plan.order_parameter(Exec(), arrays.s, arrays.rho, arrays.particles());
  const std::vector<double> rho = numbers(arrays.rho);
  EXPECT_TRUE(near(rho, flat(plain::modes(system)), bounds.mode));
  EXPECT_NEAR(arrays.order_parameter(), plain::order_parameter(system), bounds.order_parameter);
  Kokkos::deep_copy(arrays.rho, arrays.poison);
  plan.modes(Exec(), arrays.rho, arrays.packed_particles());
  EXPECT_EQ(numbers(arrays.rho), rho) << "the bits depend on neither the run nor the layout";
}

TYPED_TEST(FourierModes, MatchTheReferenceAtOddSizes) {
  for (const auto& [n, k] : {std::pair{1, 1},
                             {63, 17},
                             {1025, 3},
                             {4099, 37},
                             {130, 301},
                             {70001, 2},
                             {450001, 1},
                             {850001, 1}}) {
    expect_reference_modes<TypeParam>(random_system(n, k));
  }
  for_each_convention(333, 19, expect_reference_modes<TypeParam>);
}

TYPED_TEST(FourierModes, HighIndicesAndManyImagesStayWithinTheBound) {
  System system = random_system(200, 9, true, 'N', 200);
  system.positions = triples(random_floats(600, sizeof(TypeParam) == 4 ? 30 : 1e4, 7));
  expect_reference_modes<TypeParam>(system);
}

TYPED_TEST(FourierModes, ZeroRepeatedAndOppositeModesKeepTheirOwnPhases) {
  System system = random_system(100, 6);
  system.vectors = {{0, 0, 0}, {1, 2, -1}, {-1, -2, 1}, {0, 0, -3}, {0, 0, -3}, {0, 0, 3}};
  expect_reference_modes<TypeParam>(system);
}

TYPED_TEST(FourierModes, ThereIsNoLimitAt65535Modes) {
  expect_reference_modes<TypeParam>(random_system(2, 70001, false));
}

/// All modes go by the separable method. A sample of its modes, as a plan of their own, is direct.
template <class Real>
void expect_methods_agree(const std::vector<Miller>& dense) {
  System system = random_system(0, dense.size());
  const std::vector<double> phases = system.phases;
  set_modes(system, dense);
  system.phases = phases;
  auto plan = [&] {
    const ForcedMethod forced(Method::separable);
    return plan_for<Real>(system);
  }();
  const System particles = random_system(4999, 0);
  system.positions = particles.positions;
  system.types = particles.types;
  const Arrays<Real> arrays(system);
  ASSERT_EQ(plan.method(arrays.count), Method::separable);
  plan.modes(Exec(), arrays.rho, arrays.packed_particles());
  const std::vector<double> separable = numbers(arrays.rho);
  plan.modes(Exec(), arrays.rho, arrays.particles());
  EXPECT_EQ(numbers(arrays.rho), separable);

  System sample = system;
  set_modes(sample, std::vector<Miller>());
  std::vector<double> sampled;
  for (std::size_t k = 0; k < dense.size(); k += dense.size() / 23) {
    sample.vectors.push_back(system.vectors[k]);
    sample.phases.push_back(system.phases[k]);
    sampled.insert(sampled.end(), {separable[2 * k], separable[2 * k + 1]});
  }
  ASSERT_EQ(plan_for<Real>(sample).method(arrays.count), Method::direct);
  expect_reference_modes<Real>(sample);
  const double bound = bounds_of<Real>(sample).mode;
  EXPECT_TRUE(near(sampled, flat(plain::modes(sample)), bound));

  // As fixed wave vectors, all the modes go by the direct method.
  Plan<Real> fixed(Exec(), tilted, plan.wave_vectors(), phases);
  fixed.modes(Exec(), arrays.rho, arrays.particles());
  EXPECT_TRUE(near(numbers(arrays.rho), separable, 2 * bound));
}

TYPED_TEST(FourierModes, TheSeparableMethodMatchesTheReference) {
  expect_methods_agree<TypeParam>(brick({-9, -10, -7}, {9, 10, 7}));
  expect_methods_agree<TypeParam>(brick({188, -9, -5}, {200, 9, 5}));
  expect_methods_agree<TypeParam>(brick({-40, -2, -20}, {40, 2, 20}));
}

TYPED_TEST(FourierModes, AnyLayoutAndEitherBackendServe) {
  using Real = TypeParam;
  const System system = random_system(1500, 5);
  const std::vector<double> expected = flat(plain::modes(system));
  const double bound = bounds_of<Real>(system).mode;
  const Arrays<Real> arrays(system);
  auto plan = plan_for<Real>(system);

  std::vector<Real> shifted = packed_rows<Real>(system);
  shifted.insert(shifted.begin(), 0);
  const auto storage = to_view<Real*>(shifted);
  const Rows<const Real> unaligned(storage.data() + 1, arrays.count, 4);
  const Rows<Kokkos::complex<Real>> wide("wide", 5, 2);
  plan.modes(Exec(), Kokkos::subview(wide, Kokkos::ALL, 1),
             Particles(unaligned, arrays.amplitudes));
  std::vector<double> interleaved(20);
  for (int i = 0; i < 10; ++i) interleaved[i / 2 * 4 + 2 + i % 2] = expected[i];
  EXPECT_TRUE(near(numbers(wide), interleaved, bound));

  Kokkos::View<Real**, Kokkos::LayoutLeft, Kokkos::HostSpace> columns("columns", arrays.count, 3);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns(i / 3, i % 3) = static_cast<Real>(system.positions[i / 3][i % 3]);
  }
  const Kokkos::View<Kokkos::complex<Real>*, Kokkos::HostSpace> rho("rho", 5);
  modes(HostExec(), rho,
        Particles(columns, to_view<unsigned*, HostExec>(system.types),
                  to_view<Real*, HostExec>(system.amplitudes)),
        tilted, to_view<int**>(flat(system.vectors), 5, 3), to_view<Real*>(system.phases));
  EXPECT_TRUE(near(numbers(rho), expected, bound));
}

TYPED_TEST(FourierModes, OnePlanFollowsTheBoxAndTheCount) {
  auto plan = plan_for<TypeParam>(random_system(0, 7, true, 'V'));
  for (const int count : {3000, 10, 5000}) {
    System system = random_system(count, 7, true, 'V');
    const Box box(8 + count / 1000.0, 9, 7, 0.5, 0, -0.25);
    system.cell = box.cell();
    const Arrays<TypeParam> arrays(system);
    plan.set_box(box);
    plan.order_parameter(Exec(), arrays.s, arrays.particles());
    EXPECT_NEAR(arrays.order_parameter(), plain::order_parameter(system),
                bounds_of<TypeParam>(system).order_parameter);
  }
}

TEST(FourierThreads, WithTheirOwnInstancesAndPlansDoNotDisturbEachOther) {
  const std::array systems{random_system(20000, 5), random_system(30000, 9)};
  const std::array arrays{Arrays<float>(systems[0]), Arrays<float>(systems[1])};
  const std::array instances{separate_instance(), separate_instance()};
  std::array plans{plan_for<float>(systems[0]), plan_for<float>(systems[1])};
  const auto run = [&](int i, int steps) {
    for (int step = 0; step < steps; ++step) {
      plans[i].biased_step(instances[i], arrays[i].forces, arrays[i].s, arrays[i].particles(),
                           HarmonicUmbrella{1, 0});
    }
    instances[i].fence();
  };
  run(0, 1);
  run(1, 1);
  const std::array alone{numbers(arrays[0].forces), numbers(arrays[1].forces)};
  std::thread other(run, 0, 5);
  run(1, 5);
  other.join();
  EXPECT_TRUE(numbers(arrays[0].forces) == alone[0]);
  EXPECT_TRUE(numbers(arrays[1].forces) == alone[1]);
}

struct StackLayers {
  KOKKOS_FUNCTION void operator()(int j) const {
    positions(j, 0) = static_cast<float>(j % 1009) / 100;
    positions(j, 2) = static_cast<float>(j % 6 - 3) * 2;
    types(j) = (j + 1) % 2;
  }
  Rows<float> positions;
  Kokkos::View<int*> types;
};

TEST(FourierOrder, TenMillionOrderedParticlesGiveSixDigitsInFloat) {
  constexpr int count = 10000000;
  const StackLayers layers{Rows<float>("positions", count, 3), Kokkos::View<int*>("types", count)};
  Kokkos::parallel_for(count, layers);
  for (const float a : {1.0F, 0.3F}) {
    const Particles particles(layers.positions, layers.types, to_view<float*>(std::vector{a, -a}));
    EXPECT_NEAR(order_parameter(Exec(), particles, {11, 11, 12}, {{0, 0, 3}}), a, 1e-6 * a);
  }
}

}  // namespace
}  // namespace lamina::test::fourier
