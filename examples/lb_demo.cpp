// Shears a fluid, and measures the viscosity that it was given.
#include <Kokkos_Core.hpp>
#include <vector>

#include <lamina/lb.hpp>

#include "support.hpp"

namespace {

namespace lb = lamina::lb;

void shear_a_fluid(const lamina::Communicator& world, example::Report& report) {
  const Kokkos::DefaultExecutionSpace exec;
  lb::Fluid<double> fluid(exec, {8, 16, 4}, {.viscosity = 0.1, .shear = lb::linear(0.05)}, world);
  fluid.step(exec, 2000);
  const lb::Totals totals = fluid.totals(exec);
  const std::vector<lb::PlaneAverage> rows = fluid.plane_averages(exec, lb::Axis::y);

  const double shear_rate = 0.05 / 16;
  report.compare("viscosity from the stress", totals.stress[0][1] / shear_rate, 0.1, 1e-9);
  report.compare("velocity of the top row", rows.back().velocity[0], 7.5 * shear_rate, 1e-10);
  report.compare("mass", totals.mass, 8 * 16 * 4, 1e-9);
  report.compare("offset of the image above", fluid.state().offset, 100, 1e-12);
}

void resume_from_a_checkpoint(const lamina::Communicator& world, example::Report& report) {
  const Kokkos::DefaultExecutionSpace exec;
  const lb::Parameters parameters{.viscosity = 0.1, .shear = lb::oscillatory(2, 0.01), .kT = 1e-5};
  lb::Fluid<float> fluid(exec, {8, 16, 4}, parameters, world);
  fluid.step(exec, 51);

  const lb::Size n = fluid.block().extent;
  const Kokkos::View<float****> deviations("checkpoint", n[0], n[1], n[2], lb::directions);
  const lb::State state = fluid.export_state(exec, deviations);
  lb::Fluid<float> resumed(exec, fluid.size(), parameters, world);
  resumed.import_state(exec, deviations, state);

  fluid.step(exec, 50);
  resumed.step(exec, 50);
  report.compare("thermal stress after a resumed run", resumed.totals(exec).stress[0][1],
                 fluid.totals(exec).stress[0][1], 0);
}

void collide_own_fields(example::Report& report) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double****, Kokkos::LayoutLeft> pdfs("pdfs", 10, 10, 10, 19);
  const Kokkos::View<double****, Kokkos::LayoutLeft> force("force", 10, 10, 10, 3);
  for (int i = 0; i < lb::directions; ++i) {
    Kokkos::deep_copy(exec, Kokkos::subview(pdfs, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, i),
                      lb::weight<double>(i));
  }

  lb::collide(exec, pdfs, force, {.omega = 1.25, .shear_velocity = 0.05});
  lb::fill_ghosts(exec, pdfs, {.offset = 2.3});

  // What enters from the image below carries that image's momentum.
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pdfs);
  double momentum = 0;
  for (int i = 0; i < lb::directions; ++i)
    momentum += host(4, 0, 4, i) * lb::lattice_velocity(i, 0);
  report.compare("momentum of a ghost node below the plane", momentum, -0.05 / 6, 1e-15);
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const lamina::Communicator& world) {
    example::Report report(world, "Lattice Boltzmann: Couette flow between Lees-Edwards images");
    shear_a_fluid(world, report);
    resume_from_a_checkpoint(world, report);
    collide_own_fields(report);
    return report.exit_status();
  });
}
