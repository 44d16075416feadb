#include <lamina/lb.hpp>

#include "c/tests/fixture.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test::c {

namespace {

TEST_IN_BOTH_MEMORIES(CLb);

TEST_P(CLb, CollidesAndFillsGhostsAsTheCppCallsDo) {
  const auto given = uniform(7 * 5 * 6 * 19, 0.04, 0.06, 1);
  const auto push = uniform(5 * 3 * 4 * 3, -1e-3, 1e-3, 2);
  const auto twin = to_view<double****>(given, 7, 5, 6, 19);
  lb::collide(Exec(), twin, to_view<double****>(push, 5, 3, 4, 3),
              {.omega = 1.2,
               .shear_velocity = 0.05,
               .flow = lb::Axis::z,
               .force = {0, 1e-4, 0},
               .region = lb::Box{{1, 0, 0}, {3, 3, 4}}});
  lb::fill_ghosts(Exec(), twin, {.offset = 1.3, .flow = lb::Axis::z});

  const auto pdfs = numbers(given, {7, 5, 6, 19});
  lamina_collision collision = lamina_default_collision();
  collision.omega = 1.2;
  collision.shear_velocity = 0.05;
  collision.flow = 2;
  collision.force[1] = 1e-4;
  const lamina_block region{{1, 0, 0}, {3, 3, 4}};
  lamina_images images = lamina_default_images();
  images.offset = 1.3;
  images.flow = 2;
  EXPECT_OK(lamina_collide(context, pdfs, numbers(push, {5, 3, 4, 3}), &collision, &region));
  EXPECT_OK(lamina_fill_ghosts(context, nullptr, pdfs, &images));
  EXPECT_EQ(pdfs.values(), to_vector(twin));

  lamina_ghost_exchange* exchange = nullptr;
  const std::int64_t size[] = {1, 1, 1};
  EXPECT_OK(lamina_ghost_exchange_create(context, &exchange, LAMINA_FLOAT, size, 1, nullptr));
  lamina_block block{};
  EXPECT_OK(lamina_ghost_exchange_block(exchange, &block));
  EXPECT_THAT(block.extent, ElementsAre(1, 1, 1));
  const auto velocity = filled(0.0F, {3, 3, 3, 3});
  images.shear_velocity = 0.25;
  EXPECT_OK(lamina_fill_velocity_ghosts(context, exchange, velocity, &images));
  EXPECT_EQ(velocity.values()[2], -0.25F);
  lamina_destroy(exchange);
  collision.gradient = 7;
  EXPECT_REFUSED(lamina_collide(context, pdfs, no_array, &collision, nullptr), "gradient = 7");
}

TEST_P(CLb, AFluidShearsReadsOutAndResumes) {
  const std::int64_t size[] = {3, 8, 2};
  lamina_fluid_parameters parameters = lamina_default_fluid_parameters();
  parameters.viscosity = 0.1;
  parameters.shear.velocity = 0.04;
  lamina_fluid* fluid = nullptr;
  EXPECT_OK(lamina_fluid_create(context, &fluid, LAMINA_DOUBLE, size, &parameters, nullptr));
  EXPECT_OK(lamina_fluid_initialize_steady_shear(context, fluid));
  EXPECT_OK(lamina_fluid_step(context, fluid, 10));
  const auto density = filled(0.0, {3, 8, 2});
  const auto velocity = filled(0.0, {3, 8, 2, 3});
  const auto stress = filled(0.0, {3, 8, 2, 3, 3});
  EXPECT_OK(lamina_fluid_density(context, fluid, density));
  EXPECT_OK(lamina_fluid_velocity(context, fluid, velocity));
  EXPECT_OK(lamina_fluid_stress(context, fluid, stress));
  EXPECT_NEAR(density.values()[5], 1, 1e-4);
  EXPECT_NEAR(velocity.values()[0], -0.04 * 3.5 / 8, 1e-6);
  EXPECT_NEAR(stress.values()[1], 0.1 * 0.04 / 8, 1e-7);
  std::vector<double> rows(8 * 14);
  EXPECT_OK(lamina_fluid_plane_averages(context, fluid, describe(rows.data(), {8, 14}), 1));
  EXPECT_NEAR(rows[7 * 14 + 1], 0.04 * 3.5 / 8, 1e-6);

  const auto saved = filled(0.0, {3, 8, 2, 19});
  lamina_fluid_state state{};
  EXPECT_OK(lamina_fluid_export_state(context, fluid, saved, &state));
  int calls_of_motion = 0;
  const lamina_shear still{0, 0, 0,
                           [](double /*time*/, double* /*displacement*/, double* /*speed*/,
                              void* calls) { ++*static_cast<int*>(calls); },
                           &calls_of_motion};
  const double force[] = {0, 0, 1e-4};
  EXPECT_OK(lamina_fluid_set_shear(context, fluid, &still));
  EXPECT_OK(
      lamina_fluid_initialize(context, fluid, filled(2.0, {3, 8, 2}), filled(0.0, {3, 8, 2, 3})));
  EXPECT_OK(lamina_fluid_set_force(context, fluid, force));
  EXPECT_OK(lamina_fluid_set_force_field(context, fluid, filled(1e-4, {3, 8, 2, 3})));
  EXPECT_OK(lamina_fluid_step(context, fluid, 3));
  EXPECT_OK(lamina_fluid_set_force_field(context, fluid, no_array));
  lamina_totals totals{};
  EXPECT_OK(lamina_fluid_totals(context, fluid, &totals));
  EXPECT_NEAR(totals.mass, 96, 1e-12);
  EXPECT_NEAR(totals.momentum[2], 48 * 6.5e-4, 1e-12);
  EXPECT_EQ(calls_of_motion, 4);

  EXPECT_OK(lamina_fluid_import_state(context, fluid, saved, &state));
  EXPECT_OK(lamina_fluid_get_state(fluid, &state));
  EXPECT_EQ(state.step, 10);
  const auto pdfs = filled(0.0, {3, 8, 2, 19});
  EXPECT_OK(lamina_fluid_populations(context, fluid, pdfs));
  EXPECT_NEAR(pdfs.values()[0], saved.values()[0] + 1.0 / 3, 1e-15);
  EXPECT_OK(lamina_fluid_set_populations(context, fluid, filled<double>(NAN, {3, 8, 2, 19})));
  const std::vector<double> good = saved.values();
  EXPECT_EQ(lamina_fluid_export_state(context, fluid, saved, &state), LAMINA_BLOW_UP);
  EXPECT_EQ(saved.values(), good);
  EXPECT_REFUSED(lamina_fluid_density(context, fluid, filled(0.0, {3, 7, 2})),
                 "density.extents = (3, 7, 2)");
  lamina_destroy(fluid);
}

TEST_P(CLb, AHeldParticleFeelsTheFlowAlongAMovingWallAfterALoad) {
  lamina_fluid_parameters parameters = lamina_default_fluid_parameters();
  parameters.viscosity = 1;
  const std::array<std::int64_t, 3> size{2, 6, 2};
  lamina_fluid* fluid = nullptr;
  EXPECT_OK(lamina_fluid_create(context, &fluid, LAMINA_DOUBLE, size.data(), &parameters, nullptr));
  EXPECT_OK(lamina_fluid_set_viscosity(context, fluid, 0.25));
  EXPECT_REFUSED(lamina_fluid_set_kT(context, fluid, -1), "kT");
  const auto labels = filled<std::uint8_t>(0, {2, 6, 2});
  const auto wall_velocity = filled(0.0, {2, 6, 2, 3});
  const lamina_shape floor{LAMINA_PLANE, {0, 1, 0}, {0, 1, 0}, 0, 0, 0};
  const lamina_shape lid{LAMINA_PLANE, {0, 5, 0}, {0, 1, 0}, 0, 0, 1};
  const std::array speed{0.004, 0.0, 0.0};
  EXPECT_OK(lamina_fluid_mark(context, fluid, labels, &floor, 1));
  EXPECT_OK(lamina_fluid_mark(context, fluid, labels, &lid, 2));
  EXPECT_OK(lamina_fluid_mark_velocity(context, fluid, wall_velocity, &lid, speed.data(), nullptr));
  EXPECT_OK(lamina_fluid_set_walls(context, fluid, labels, wall_velocity));
  EXPECT_OK(lamina_fluid_step(context, fluid, 400));

  const ScratchFolder folder;
  EXPECT_OK(lamina_fluid_save(context, fluid, folder.path().c_str()));
  EXPECT_OK(lamina_fluid_write_vtk(context, fluid, folder.path("flow.vti").c_str()));
  lamina_destroy(fluid);
  EXPECT_EQ(lamina_fluid_load(context, &fluid, folder.path("flow.vti").c_str(), nullptr, nullptr),
            LAMINA_FILE_ERROR);
  EXPECT_OK(lamina_fluid_load(context, &fluid, folder.path().c_str(), nullptr, nullptr));
  const auto loaded = filled<std::uint8_t>(9, {2, 6, 2});
  EXPECT_OK(lamina_fluid_walls(context, fluid, loaded));
  EXPECT_EQ(loaded.values(), labels.values());
  std::vector<double> on_walls(18, 9);
  EXPECT_OK(lamina_fluid_wall_forces(context, fluid, describe(on_walls.data(), {3, 2, 3})));
  EXPECT_NEAR(on_walls[0], 4 * 0.25 * 0.001, 1e-12);
  EXPECT_EQ(on_walls[12], 0);

  const auto place = numbers<float>({1, 3, 1}, {1, 3});
  const auto found = filled(0.0, {1, 3});
  EXPECT_OK(lamina_fluid_velocity_at(context, fluid, found, place));
  EXPECT_NEAR(found.values()[0], 0.002, 1e-12);
  const auto rest = filled(0.0, {1, 3});
  const lamina_fluid_particles held{place,    rest,     no_array, no_array,
                                    no_array, INFINITY, 2,        no_array};
  EXPECT_OK(lamina_fluid_spread_forces(context, fluid, place, rest));
  EXPECT_OK(lamina_fluid_coupled_step(context, fluid, found, &held));
  EXPECT_NEAR(found.values()[0], 2 * 0.002 / (1 + 1.0 / 8), 1e-8);
  lamina_destroy(fluid);
}

}  // namespace

}  // namespace lamina::test::c
