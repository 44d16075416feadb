#include <lamina/fourier.hpp>

#include "c/tests/fixture.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test::c {

namespace {

TEST_IN_BOTH_MEMORIES(CFourier);

constexpr lamina_box tilted{{{4, 0, 0}, {1, 5, 0}, {0.5, -1, 6}}, {-1, 0.5, 2}};
constexpr Index count = 300;

TEST_P(CFourier, GivesWhatTheCppCallsGive) {
  using Complex = Kokkos::complex<double>;
  const auto x = uniform(3 * count, -5, 5, 1);
  std::vector<int> kinds(count);
  for (int j = 0; j < count; j += 3) kinds[j] = 1;
  const std::vector<double> q{0.3, -1, 2, 0, 0.7, 0.1};
  const std::vector<double> phases{0.2, -1};

  fourier::Plan<double> twin(Exec(), fourier::Box(4, 5, 6, 0.2, 0.5 / 6, -1.0 / 6),
                             to_view<double**>(q, 2, 3), phases,
                             fourier::Normalization::per_volume);
  const fourier::Particles input(to_view<double**>(x, count, 3), to_view<int*>(kinds),
                                 to_view<double*>(std::vector{1, -2}));
  const auto twin_forces = to_view<double**>(std::vector(3 * count, 1), count, 3);
  const auto twin_virial = to_view<double**>(std::vector(9, 1), 3, 3);
  const auto twin_each = to_view<double**>(std::vector(6 * count, 1), count, 6);
  const Kokkos::View<Complex*> twin_rho("rho", 2);
  const Kokkos::View<double> twin_s("s");
  twin.order_parameter(Exec(), twin_s, twin_rho, input);
  twin.forces(Exec(), {twin_forces, twin_virial, twin_each}, input, 3.0,
              fourier::Write::accumulate);

  lamina_plan* plan = nullptr;
  EXPECT_OK(lamina_plan_from_wave_vectors(context, &plan, LAMINA_DOUBLE, &tilted,
                                          numbers(q, {2, 3}), numbers(phases, {2}),
                                          LAMINA_PER_VOLUME));
  const auto positions = numbers(x, {count, 3});
  const auto types = numbers(kinds, {count});
  const auto amplitudes = numbers<double>({1, -2}, {2});
  const lamina_particles particles{positions, types, amplitudes};
  const auto forces = filled(1.0, {count, 3});
  const auto virial = filled(1.0, {3, 3});
  const auto each = filled(1.0, {count, 6});
  const auto rho = filled(Complex(), {2});
  const auto s = filled(0.0, {});
  lamina_force_outputs outputs{forces, virial, each, 1};
  EXPECT_OK(lamina_plan_modes(context, plan, rho, &particles));
  EXPECT_OK(lamina_plan_order_parameter(context, plan, s, &particles));
  EXPECT_OK(lamina_plan_forces(context, plan, &outputs, &particles, filled(3.0, {})));
  EXPECT_EQ(rho.values(), to_vector(twin_rho));
  EXPECT_THAT(s.values(), Pointwise(DoubleNear(1e-15), to_vector(twin_s)));
  EXPECT_THAT(forces.values(), Pointwise(DoubleNear(1e-14), to_vector(twin_forces)));
  EXPECT_THAT(virial.values(), Pointwise(DoubleNear(1e-13), to_vector(twin_virial)));
  EXPECT_THAT(each.values(), Pointwise(DoubleNear(1e-14), to_vector(twin_each)));

  outputs = {forces, no_array, no_array, 0};
  twin.mode_forces(Exec(), twin_forces, input, twin_rho);
  EXPECT_OK(lamina_plan_mode_forces(context, plan, &outputs, &particles, rho));
  EXPECT_EQ(forces.values(), to_vector(twin_forces));

  EXPECT_REFUSED(lamina_plan_modes(context, plan, filled(Complex(), {1}), &particles),
                 "rho.extent(0) = 1");
  EXPECT_REFUSED(lamina_plan_modes(context, plan, rho, nullptr), "particles = null");
  EXPECT_REFUSED(lamina_plan_modes(context, nullptr, rho, &particles), "plan = null");
  lamina_destroy(plan);
  EXPECT_REFUSED(lamina_plan_from_miller(context, &plan, LAMINA_DOUBLE, &tilted, numbers(q, {2, 3}),
                                         no_array, LAMINA_PER_PARTICLE),
                 "miller = float64");
  EXPECT_EQ(plan, nullptr);
}

TEST_P(CFourier, BiasedStepsFollowAFlipAndResume) {
  lamina_plan* plan = nullptr;
  EXPECT_OK(lamina_plan_from_miller(context, &plan, LAMINA_FLOAT, &tilted,
                                    numbers<int>({1, 0, 0}, {1, 3}), no_array,
                                    LAMINA_PER_PARTICLE));
  lamina_box flipped = tilted;
  flipped.vectors[1][0] -= 4;
  EXPECT_OK(lamina_plan_follow_box(plan, &flipped));
  lamina_box_state state{};
  EXPECT_OK(lamina_plan_box_state(plan, &state));
  EXPECT_EQ(state.box.vectors[1][0], -3);
  EXPECT_OK(lamina_plan_set_box(plan, &tilted));
  EXPECT_OK(lamina_plan_restore_box(plan, &state));

  // A sixth of the first cell vector and half of the second, from the origin; the type is in w.
  const auto positions = numbers<float>({-1 + 4.0F / 6 + 0.5F, 3, 2, 0}, {1, 4});
  const auto amplitudes = filled(1.0F, {1});
  const auto forces = filled(0.0F, {1, 3});
  const auto s = filled(0.0F, {});
  const auto energy = filled(0.0F, {});
  const lamina_particles particles{positions, no_array, amplitudes};
  const lamina_force_outputs outputs{forces, no_array, no_array, 0};
  lamina_potential* umbrella = nullptr;
  EXPECT_OK(lamina_umbrella_create(&umbrella, 8, 0));
  EXPECT_OK(lamina_plan_biased_step(context, plan, &outputs, s, energy, &particles, umbrella));
  EXPECT_NEAR(s.values()[0], 0.5, 1e-5);
  EXPECT_NEAR(energy.values()[0], 1, 1e-4);
  EXPECT_NEAR(forces.values()[0], 4 * std::sqrt(0.75) * two_pi<double> / 4, 1e-4);
  EXPECT_REFUSED(lamina_metadynamics_freeze(umbrella, 1), "an umbrella");

  const lamina_metadynamics_options options{-1, 1, 0.1, 2, 1, 0, 0, 0, 0, 0};
  lamina_potential* first = nullptr;
  lamina_potential* second = nullptr;
  EXPECT_OK(lamina_metadynamics_create(context, &first, &options));
  EXPECT_OK(lamina_metadynamics_create(context, &second, &options));
  EXPECT_OK(lamina_plan_biased_step(context, plan, &outputs, s, no_array, &particles, first));
  std::int64_t nodes = 0;
  std::int64_t size = 0;
  EXPECT_OK(lamina_metadynamics_sizes(first, &nodes, &size));
  std::vector<double> saved(size);
  EXPECT_REFUSED(lamina_metadynamics_save(context, first, describe(saved.data(), {size - 1})),
                 "must have the extents");
  EXPECT_OK(lamina_metadynamics_save(context, first, describe(saved.data(), {size})));
  EXPECT_OK(lamina_metadynamics_restore(context, second, describe(saved.data(), {size})));
  EXPECT_OK(lamina_metadynamics_freeze(second, 1));
  EXPECT_OK(lamina_plan_biased_step(context, plan, &outputs, s, energy, &particles, second));
  EXPECT_NEAR(energy.values()[0], 2, 1e-5);
  std::vector<double> curve(2 * nodes);
  EXPECT_OK(lamina_metadynamics_free_energy(context, second, describe(curve.data(), {nodes, 2})));
  EXPECT_EQ(curve[0], -1);
  EXPECT_NEAR(curve[1], 2, 1e-5);
  const ScratchFolder folder;
  EXPECT_OK(lamina_metadynamics_write_hills(context, second, folder.path().c_str()));
  EXPECT_EQ(lamina_metadynamics_write_hills(context, second, (folder.path() + "/below").c_str()),
            LAMINA_FILE_ERROR);
  for (void* object : std::initializer_list<void*>{plan, umbrella, first, second})
    lamina_destroy(object);
}

}  // namespace

}  // namespace lamina::test::c
