// Drives a mixed fluid of two species into lamellae, with an umbrella on the order parameter whose
// centre moves. Writes s(t), S(q) before and after, and a snapshot, for scripts/plot_lamellar.py.
#include <algorithm>
#include <filesystem>
#include <sstream>

#include <lamina/fourier.hpp>

#include "options.hpp"
#include "output.hpp"
#include "soft_fluid.hpp"
#include "support.hpp"

namespace {

namespace fourier = lamina::fourier;

struct Options {
  int size = 16;
  int steps = 2000;
  std::vector<int> miller{2, -2, 0};
  double target = 0.6;
  std::uint64_t seed = 1;
  std::filesystem::path output = "lamellar_output";
  bool overwrite = false;
};

/// Rank 0 alone fills a file, and all ranks learn if that fails.
template <class Fill>
void write_file(const std::filesystem::path& path, const lamina::Communicator& world,
                const Fill& fill) {
  world.agree([&] {
    if (world.rank() != 0) return;
    std::ostringstream text;
    fill(text);
    example::write_file(path, text.str());
  });
}

void write_shells(std::ostream& file, const fourier::Spectrum& before,
                  const fourier::Spectrum& after) {
  file << "q,before,after\n";
  for (std::size_t i = 0; i < after.shells.size(); ++i) {
    const fourier::Shell& first = before.shells[i];
    const fourier::Shell& last = after.shells[i];
    if (last.q && first.mean && last.mean) {
      file << *last.q << ',' << *first.mean << ',' << *last.mean << '\n';
    }
  }
}

void write_snapshot(std::ostream& file, const example::SoftFluid& fluid) {
  const auto r = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), fluid.positions);
  const auto types = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), fluid.types);
  file << fluid.count << "\ncubic box of size " << fluid.size << '\n';
  for (int j = 0; j < fluid.count; ++j) {
    file << "AB"[types(j)] << ' ' << r(j, 0) << ' ' << r(j, 1) << ' ' << r(j, 2) << '\n';
  }
}

int simulate(const Options& options, const lamina::Communicator& world) {
  example::OutputFolder output(options.output,
                               R"(order_parameter\.csv|structure_factor\.csv|snapshot\.xyz)",
                               options.overwrite, world);
  const Kokkos::DefaultExecutionSpace exec;
  const example::SoftFluid fluid(options.size, options.seed, world);
  const Kokkos::View<float[2]> amplitudes("amplitudes");
  Kokkos::deep_copy(Kokkos::subview(amplitudes, 0), 1);
  Kokkos::deep_copy(Kokkos::subview(amplitudes, 1), -1);

  const fourier::Box box(options.size, options.size, options.size);
  const fourier::Particles particles(Kokkos::subview(fluid.positions, fluid.own, Kokkos::ALL),
                                     Kokkos::subview(fluid.types, fluid.own), amplitudes);
  const fourier::Miller mode{options.miller[0], options.miller[1], options.miller[2]};
  fourier::Plan<float> plan(exec, box, {mode}, {}, fourier::Normalization::per_particle, world);
  const fourier::Vector q = plan.wave_vectors().front();
  const double q_max = 4 * std::hypot(q[0], q[1], q[2]);

  const std::vector<fourier::Miller> lattice = fourier::half_space(box, q_max);
  fourier::StructureFactor<float> structure(
      exec, box, lattice, {.shell_edges = fourier::equal_shells(0, q_max, 50)}, world);
  structure.add_frame(exec, particles);
  const fourier::Spectrum before = structure.total(exec);
  structure.reset();

  // The centre waits for a tenth of the run, moves for half of it, and then stays.
  const auto center_at = [&](int step) {
    return options.target * std::clamp(2.0 * step / options.steps - 0.2, 0.0, 1.0);
  };
  const Kokkos::View<float*> history("history", options.steps);
  float s = 0;
  for (int step = 0; step < options.steps; ++step) {
    const fourier::HarmonicUmbrella umbrella{.stiffness = 40.0 * fluid.count,
                                             .center = center_at(step)};
    fluid.repel();
    plan.biased_step(exec, fluid.forces, Kokkos::subview(history, step), particles, umbrella,
                     fourier::Write::accumulate);
    fluid.move(world);

    const int left = options.steps - 1 - step;
    if (left % 10 == 0 && left < options.steps / 5) structure.add_frame(exec, particles);
    if (left % (options.steps / 10) != 0) continue;
    Kokkos::deep_copy(s, Kokkos::subview(history, step));
    if (world.rank() == 0) std::printf("step %7d of %d   s = %7.4f\n", step + 1, options.steps, s);
    std::fflush(stdout);
  }

  const fourier::Spectrum after = structure.total(exec);
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), history);
  const std::filesystem::path& folder = output.cleared();
  write_file(folder / "order_parameter.csv", world, [&](std::ostream& file) {
    file << "time,s,center\n";
    for (int step = 0; step < options.steps; ++step) {
      file << step * fluid.time_step << ',' << values(step) << ',' << center_at(step) << '\n';
    }
  });
  write_file(folder / "structure_factor.csv", world,
             [&](std::ostream& file) { write_shells(file, before, after); });
  write_file(folder / "snapshot.xyz", world,
             [&](std::ostream& file) { write_snapshot(file, fluid); });

  const auto peak = std::max_element(after.values.begin(), after.values.end());
  const fourier::Vector found = structure.wave_vectors()[peak - after.values.begin()];
  example::Report report(world, "Lamellae, written to " + options.output.string());
  report.compare("s, against the umbrella's centre", s, options.target, 0.15);
  report.compare("|q| of the highest peak", std::hypot(found[0], found[1], found[2]), q_max / 4,
                 1e-9);
  report.compare("its height over N, against s squared", *peak / fluid.count, s * s, 0.05);
  return report.exit_status();
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  CLI::App app("Drives a two-species fluid from disorder to lamellae.");
  app.option_defaults()->always_capture_default();
  app.add_option("--size", options.size, "Box edge, in particle diameters")
      ->check(CLI::Range(3, 500));
  app.add_option("--steps", options.steps, "Time steps")->check(CLI::Range(10, 100000000));
  app.add_option("--miller", options.miller, "Miller indices of the lamellae")
      ->expected(3)
      ->check(CLI::Range(-20, 20));
  app.add_option("--target", options.target, "Where the umbrella's centre ends")
      ->check(CLI::Range(0.0, 1.0));
  app.add_option("--seed", options.seed, "Seed of the random numbers");
  app.add_option("--output", options.output, "Folder for the results");
  app.add_flag("--overwrite", options.overwrite, "Replace an earlier run's results in that folder");
  app.callback([&] {
    if (options.miller == std::vector{0, 0, 0})
      throw CLI::ValidationError("--miller", "must not be 0 0 0");
  });
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    const auto status = example::parse(app, argc, argv, world);
    return status ? *status : simulate(options, world);
  });
}
