// Sheets of two species, stacked along z with period d and a little off the planes that the order
// parameter favours. Every result has a closed form.
#include <lamina/fourier.hpp>

#include "support.hpp"

namespace {

namespace fourier = lamina::fourier;

constexpr int total = 6000;
constexpr double period = 4;
constexpr double shift = 0.25;

double first_of(const double* device_value) {
  double value = 0;
  Kokkos::deep_copy(value, Kokkos::View<const double>(device_value));
  return value;
}

int run_demo(const lamina::Communicator& world) {
  const int first = total * world.rank() / world.size();
  const int count = total * (world.rank() + 1) / world.size() - first;
  const Kokkos::View<double* [3]> positions("positions", count);
  const Kokkos::View<int*> types("types", count);
  const Kokkos::View<double[2]> amplitudes("amplitudes");
  Kokkos::parallel_for(
      "stack", count, KOKKOS_LAMBDA(int j) {
        const int sheet = (first + j) % 6;
        positions(j, 0) = 0.618 * (first + j);
        positions(j, 1) = 0.414 * (first + j);
        positions(j, 2) = sheet * period / 2 + shift;
        types(j) = sheet % 2;
        if (j < 2) amplitudes(j) = j == 0 ? 1 : -1;
      });

  const Kokkos::DefaultExecutionSpace exec;
  const fourier::Box box(10, 10, 3 * period, /*xy=*/0.2);
  const fourier::Particles particles(positions, types, amplitudes);
  fourier::Plan<double> plan(exec, box, {{0, 0, 3}}, {}, fourier::Normalization::per_particle,
                             world);

  const Kokkos::View<double> s("s");
  const Kokkos::View<double* [3]> forces("forces", count);
  const fourier::HarmonicUmbrella umbrella{.stiffness = 1000, .center = 1};
  plan.biased_step(exec, forces, s, particles, umbrella);  // queued: nothing waits

  const double measured = first_of(s.data());
  const double q = lamina::two_pi<double> / period;
  const double known = std::cos(q * shift);
  example::Report report(world, "Fourier: 6000 particles in lamellae");
  report.compare("order parameter, cos(q shift)", measured, known, 1e-12);
  report.compare("umbrella force on a particle", first_of(Kokkos::subview(forces, 0, 2).data()),
                 umbrella(known) * q * std::sin(q * shift) / total, 1e-12);

  const Kokkos::View<Kokkos::complex<double>*> rho("rho", plan.size());
  const Kokkos::View<double> energy("energy");
  const Kokkos::View<double[3][3]> virial("virial");
  plan.modes(exec, rho, particles);
  fourier::squared_modes(exec, energy, /*derivatives=*/rho, rho, /*weight=*/1.0 / total);
  plan.mode_forces(exec, {forces, virial}, particles, rho);
  report.compare("U = |rho|^2 / N, which is N", first_of(energy.data()), total, 1e-8);
  report.compare("its force, which no shift can raise",
                 first_of(Kokkos::subview(forces, 0, 2).data()), 0, 1e-12);

  fourier::StructureFactor<double> structure(exec, box, {{0, 0, 3}, {0, 0, 2}},
                                             {.partial_types = 2}, world);
  structure.add_frame(exec, particles);
  report.compare("S(q) at the lamellar peak, N", structure.total(exec).values[0], total, 1e-8);
  report.compare("its partial for one species, N / 4", structure.partial(exec, 0, 0).values[0],
                 total / 4.0, 1e-8);
  report.compare("S(q) beside the peak", structure.total(exec).values[1], 0, 1e-8);
  return report.exit_status();
}

}  // namespace

int main(int argc, char** argv) { return example::run(argc, argv, run_demo); }
