// The code that docs/fourier.md shows, on particles that all lie in one plane.
#include <lamina/fourier.hpp>

#include "support/testing.hpp"

namespace {

TEST(FourierUsage, RunsAsTheGuideSays) {
  namespace fourier = lamina::fourier;
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double* [3]> positions("positions", 1000);  // yours, in any layout
  const fourier::Particles particles(positions);
  const fourier::Box box(10, 10, 10);

  fourier::Plan<double> plan(exec, box, {{0, 0, 3}});
  const Kokkos::View<Kokkos::complex<double>*> rho("rho", plan.size());
  plan.modes(exec, rho, particles);
  EXPECT_EQ(lamina::test::to_vector(rho).front(), Kokkos::complex<double>(1000));

  // An eighth of a period up, so that s = 1/√2.
  Kokkos::deep_copy(exec, positions, 10.0 / 3 / 8);
  const Kokkos::View<double* [3]> forces("forces", positions.extent(0));
  const Kokkos::View<double> s("s");
  const Kokkos::View<double> energy("energy");
  const fourier::HarmonicUmbrella umbrella{.stiffness = 1000, .center = 0.6};
  plan.biased_step(exec, forces, s, energy, particles, umbrella);
  const double half_root = std::sqrt(0.5);
  EXPECT_NEAR(lamina::test::to_vector(s).front(), half_root, 1e-14);
  EXPECT_NEAR(lamina::test::to_vector(forces).back(),
              (half_root - 0.6) * half_root * 0.3 * lamina::two_pi<double>, 1e-13);

  fourier::Metadynamics<> hills(
      exec, {.s_min = -1, .s_max = 1, .sigma = 0.05, .height = 0.5, .stride = 100});
  for (int step = 0; step < 200; ++step) plan.biased_step(exec, forces, s, particles, hills);
  const fourier::FreeEnergy curve = hills.free_energy(exec);
  EXPECT_NEAR(curve.values.front(), 2 * 0.5, 1e-2);

  plan.modes(exec, rho, particles);
  fourier::squared_modes(exec, energy, /*derivatives=*/rho, rho, /*weight=*/1e-3);
  plan.mode_forces(exec, forces, particles, rho);
  EXPECT_NEAR(lamina::test::to_vector(energy).front(), 1000, 1e-9);

  plan.follow_box(fourier::Box(10, 10, 10, /*xy=*/0.05));
  const fourier::BoxState saved = plan.box_state();  // for a restart file
  EXPECT_EQ(saved.cell[0][1], 0.5);

  fourier::StructureFactor<double> structure(exec, box, fourier::half_space(box, /*q_max=*/3),
                                             {.shell_edges = fourier::equal_shells(0, 3, 20)});
  structure.add_frame(exec, particles);
  const fourier::Spectrum spectrum = structure.total(exec);
  EXPECT_NEAR(spectrum.values.front(), 1000, 1e-6);
}

}  // namespace
