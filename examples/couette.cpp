// Starts a fluid at rest in steady or oscillatory shear, and follows its profile beside the
// analytic one. Try --help.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <numbers>
#include <sstream>
#include <string>

#include <lamina/lb.hpp>

#include "options.hpp"
#include "output.hpp"
#include "support.hpp"

namespace {

namespace lb = lamina::lb;
using Exec = Kokkos::DefaultExecutionSpace;
using lamina::Index;

struct Options {
  std::vector<Index> size{32, 64, 16};
  double viscosity = 1.0 / 6;
  double speed = 0.05;
  double period = 0;
  double kT = 0;
  Index steps = 2000;
  Index reports = 8;
  bool half = false;
  bool overwrite = false;
  std::filesystem::path output;

  double frequency() const { return period > 0 ? 2 * std::numbers::pi / period : 0; }
};

void describe(CLI::App& app, Options& options) {
  app.option_defaults()->always_capture_default();
  app.add_option("--size", options.size, "Nodes along the flow, the gradient and the third axis")
      ->expected(3)
      ->check(example::at_least(1));
  app.add_option("--viscosity", options.viscosity, "Kinematic viscosity");
  app.add_option("--speed", options.speed, "Velocity of the image above the box, or its amplitude");
  app.add_option("--period", options.period, "Steps in an oscillation; 0 for steady shear")
      ->check(CLI::Range(0.0, 1e15).description(""));
  app.add_option("--kT", options.kT, "Thermal energy");
  app.add_option("--steps", options.steps, "Time steps")->check(example::at_least(1));
  app.add_option("--reports", options.reports, "How often to report")->check(example::at_least(1));
  app.add_flag("--half", options.half, "Store the populations in 16 bits");
  app.add_option("--output", options.output, "Folder for profiles.csv and the VTK fields");
  app.add_flag("--overwrite", options.overwrite, "Replace an earlier run's results in that folder");
}

/// The solution of the diffusion equation for an image that moves with speed * cos(frequency * t).
/// The lattice applies each step's speed half a step early.
double analytic_velocity(const Options& options, double height, double time) {
  const auto rows = static_cast<double>(options.size[1]);
  const double w = options.frequency();
  const double phase = w * (time + 0.5);
  double u = std::cos(phase) * (height / rows - 0.5);
  for (Index k = 1; k <= std::min<Index>(4 * options.size[1], 2000); ++k) {
    const double q = 2 * std::numbers::pi * static_cast<double>(k) / rows;
    const double decay = options.viscosity * q * q;
    const auto driven = [&](double angle) {
      return w * (w * std::cos(angle) - decay * std::sin(angle)) / (decay * decay + w * w);
    };
    const double mode = driven(phase) + (std::cos(w / 2) - driven(w / 2)) * std::exp(-decay * time);
    u += mode * std::sin(q * height) * 2 / (q * rows);
  }
  return options.speed * u;
}

/// Appends the profile to `table`, and returns its largest distance from the analytic one.
double compare_profile(const Exec& exec, const lb::Fluid<float>& fluid, const Options& options,
                       std::ostream& table) {
  const Index step = fluid.state().step;
  double height = 0.5;
  double error = 0;
  for (const lb::PlaneAverage& row : fluid.plane_averages(exec, lb::Axis::y)) {
    const double analytic = analytic_velocity(options, height, static_cast<double>(step));
    table << step << ',' << height << ',' << row.velocity[0] << ',' << analytic << '\n';
    error = std::max(error, std::abs(row.velocity[0] - analytic));
    height += 1;
  }
  return error;
}

void simulate(const lamina::Communicator& world, const Options& options) {
  const Exec exec;
  const double w = options.frequency();
  lb::Fluid<float> fluid(
      exec, {options.size[0], options.size[1], options.size[2]},
      {.viscosity = options.viscosity,
       .shear = w > 0 ? lb::oscillatory(options.speed / w, w) : lb::linear(options.speed),
       .kT = options.kT,
       .storage = options.half ? lb::Storage::half : lb::Storage::full},
      world);

  const bool is_root = world.rank() == 0;
  std::optional<example::OutputFolder> output;
  if (!options.output.empty()) {
    output.emplace(options.output, R"(profiles\.csv|fields_\d+(_rank\d+)?\.p?vti)",
                   options.overwrite, world);
  }

  std::ostringstream table;
  table << "step,height,velocity,analytic\n";
  const auto nodes = static_cast<double>(options.size[0] * options.size[1] * options.size[2]);
  for (Index reports = std::min(options.reports, options.steps); reports > 0; --reports) {
    const Index count = (options.steps - fluid.state().step) / reports;
    const Kokkos::Timer timer;
    fluid.step(exec, count);
    exec.fence();
    const double rate = nodes * static_cast<double>(count) / timer.seconds();

    const double error = compare_profile(exec, fluid, options, table);
    const double stress = fluid.totals(exec).stress[0][1];
    const std::string step = std::to_string(fluid.state().step);
    if (is_root) {
      std::printf(
          "step %7s  offset %9.3f  shear stress %10.3e  off the analytic profile by %.1e  %.0f "
          "Mnodes/s\n",
          step.c_str(), fluid.state().offset, stress, error, rate / 1e6);
      std::fflush(stdout);
    }
    if (!output) continue;
    fluid.write_vtk(exec, output->cleared() / ("fields_" + step + ".vti"));
    world.agree([&] {
      if (is_root) example::write_file(options.output / "profiles.csv", table.str());
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  CLI::App app("Couette flow between Lees-Edwards images, in lattice units");
  describe(app, options);
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    if (const auto status = example::parse(app, argc, argv, world)) return *status;
    simulate(world, options);
    return EXIT_SUCCESS;
  });
}
