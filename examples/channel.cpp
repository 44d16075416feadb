// Drives a fluid through a channel between two plates, past a sphere. Try --help.
#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>

#include <lamina/lb.hpp>

#include "options.hpp"
#include "output.hpp"
#include "support.hpp"

namespace {

namespace lb = lamina::lb;
using lamina::Index;

struct Options {
  std::vector<Index> size{128, 42, 40};
  double radius = 8;
  double viscosity = 0.1;
  double force = 2e-5;
  Index steps = 12000;
  bool overwrite = false;
  std::filesystem::path output;
};

void describe(CLI::App& app, Options& options) {
  app.option_defaults()->always_capture_default();
  app.add_option("--size", options.size, "Nodes along the flow, across the plates and along them")
      ->expected(3)
      ->check(example::at_least(3));
  app.add_option("--radius", options.radius, "Of the sphere");
  app.add_option("--viscosity", options.viscosity, "Kinematic viscosity");
  app.add_option("--force", options.force, "Force density along the channel");
  app.add_option("--steps", options.steps, "Time steps")->check(example::at_least(1));
  app.add_option("--output", options.output, "Folder for channel.vti");
  app.add_flag("--overwrite", options.overwrite, "Replace an earlier run's result in that folder");
}

int simulate(const lamina::Communicator& world, const Options& options) {
  std::optional<example::OutputFolder> output;
  if (!options.output.empty())
    output.emplace(options.output, R"(channel\.vti)", options.overwrite, world);
  const Kokkos::DefaultExecutionSpace exec;
  const lb::Size size{options.size[0], options.size[1], options.size[2]};
  const auto length = static_cast<double>(size[0]);
  const auto height = static_cast<double>(size[1]);
  const auto width = static_cast<double>(size[2]);
  lb::Fluid<float> fluid(exec, size,
                         {.viscosity = options.viscosity, .force = {options.force, 0, 0}}, world);

  const lb::Size n = fluid.block().extent;
  const Kokkos::View<std::uint8_t***> labels("labels", n[0], n[1], n[2]);
  fluid.mark(exec, labels, lb::sphere({length / 4, height / 2, width / 2}, options.radius), 1);
  fluid.mark(exec, labels, lb::plane({0, 1, 0}, {0, 1, 0}), 2);
  fluid.mark(exec, labels, lb::plane({0, height - 1, 0}, {0, -1, 0}), 2);
  fluid.set_walls(exec, labels);
  fluid.step(exec, options.steps);
  const std::vector<lb::WallForce> forces = fluid.wall_forces(exec);

  const lb::Totals totals = fluid.totals(exec);
  if (output) fluid.write_vtk(exec, output->cleared() / "channel.vti");
  const double speed = totals.momentum[0] / totals.mass;
  const double drag = forces[0].from_fluid[0];
  if (world.rank() == 0) {
    std::printf("mean speed %.4g, Reynolds number %.3g, drag on the sphere %.4g\n", speed,
                2 * options.radius * speed / options.viscosity, drag);
  }
  example::Report report(world, "In a steady flow, the walls take the whole driving force");
  const double driving = options.force * static_cast<double>(totals.fluid_nodes);
  report.compare("force on the sphere and the plates", drag + forces[1].from_fluid[0], driving,
                 0.01 * std::abs(driving));
  return report.exit_status();
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  CLI::App app("Flow through a channel past a sphere, in lattice units");
  describe(app, options);
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    if (const auto status = example::parse(app, argc, argv, world)) return *status;
    return simulate(world, options);
  });
}
