// Hybrid Monte Carlo for the Wilson action on 4⁴ at β = 6, a round trip through a file, and the
// gradient flow.

#include <filesystem>
#include <random>

#include <lamina/gauge.hpp>

#include "support.hpp"

namespace gauge = lamina::gauge;

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const lamina::Communicator& world) {
    example::Report report(world, "Gauge: SU(3) Hybrid Monte Carlo, 4^4, Wilson action, beta = 6");
    const Kokkos::DefaultExecutionSpace exec;
    const gauge::Lattice lattice({4, 4, 4, 4}, world);
    gauge::Links<double> links(exec, lattice);
    gauge::hot_start(exec, links, /*seed=*/1);

    gauge::Hmc<double> hmc(exec, lattice, gauge::wilson(), {.beta = 6.0, .seed = 1, .steps = 5});
    std::uint64_t number = 0;
    while (number < 60) hmc.trajectory(exec, links, number++, gauge::Accept::always);
    std::vector<double> plaquettes;
    std::vector<double> weights;
    while (number < 460) {
      const gauge::Trajectory result = hmc.trajectory(exec, links, number++);
      plaquettes.push_back(gauge::plaquette(exec, links));
      weights.push_back(std::exp(-result.delta_h));
    }
    const auto mean = gauge::estimate(plaquettes);
    const auto weight = gauge::estimate(weights);
    report.compare("plaquette, 400 trajectories", mean.value, 0.59685, 4 * mean.error);
    report.compare("mean of exp(-dH)", weight.value, 1, 4 * weight.error);

    const std::string path = "demo-" + std::to_string(world.gather(std::random_device()())[0]);
    gauge::write(exec, path, links, {.format = gauge::Format::ildg}, {{"ENSEMBLE_LABEL", "demo"}});
    auto copy = gauge::read<double>(exec, path, {}, world);
    if (world.rank() == 0) std::filesystem::remove(path);
    report.compare("last plaquette, through an ILDG file", gauge::plaquette(exec, copy),
                   plaquettes.back(), 1e-14);

    // The flow ends in a field of zero action, which has no topological charge.
    gauge::Flow<double> flow(exec, lattice);
    flow.step(exec, copy, /*epsilon=*/0.1, /*steps=*/300);
    const gauge::Clover clover = gauge::clover(exec, copy);
    report.compare("energy density after a long flow", clover.energy_density, 0, 1e-3);
    report.compare("topological charge after a long flow", clover.topological_charge, 0, 1e-3);
    return report.exit_status();
  });
}
