// A pure-gauge Hybrid Monte Carlo. For the Wilson plaquette at β = 6:
//
//     hmc --action wilson --beta 6 --size 16 --trajectories 2000 --save chain.nersc
//     hmc --resume chain.nersc --trajectories 2000 --save chain.nersc

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include <lamina/gauge.hpp>

#include "settings.hpp"
#include "statistics.hpp"
#include "support.hpp"

namespace {

namespace gauge = lamina::gauge;
using Exec = Kokkos::DefaultExecutionSpace;

template <class Real>
gauge::Links<Real> first_links(const Exec& exec, const example::Settings& settings,
                               const lamina::Communicator& world) {
  constexpr auto storage = gauge::Storage::reals12;
  if (!settings.resume.empty()) {
    return gauge::read<Real>(exec, settings.resume, {.storage = storage}, world);
  }
  if (settings.start != "hot" && settings.start != "cold") {
    return gauge::read<Real>(exec, settings.start,
                             {storage, gauge::Projection::reunitarize, settings.size}, world);
  }
  gauge::Links<Real> links(exec, gauge::Lattice(settings.size, world), storage);
  if (settings.start == "hot") gauge::hot_start(exec, links, settings.chain.seed);
  return links;
}

struct Measurements {
  std::vector<double> plaquettes;
  std::vector<double> boltzmann_factors;
  double accepted = 0;

  void print() const {
    if (plaquettes.empty()) return;
    const double acceptance = accepted / static_cast<double>(plaquettes.size());
    const auto factor = example::estimate(boltzmann_factors);
    const auto plaquette = example::estimate(plaquettes);
    std::printf("measured    %zu trajectories\n", plaquettes.size());
    std::printf("acceptance  %.3f%s\n", acceptance,
                acceptance < 0.5 ? "  (low: raise --steps)" : "");
    std::printf("exp(-dH)    %.4f +- %.4f\n", factor.mean, factor.error);
    std::printf("plaquette   %.7f +- %.7f  (autocorrelation time %.1f%s)\n", plaquette.mean,
                plaquette.error, plaquette.tau,
                plaquette.is_reliable ? "" : "; too few trajectories to trust the error");
  }
};

template <class Real>
void run_chain(const example::Settings& settings, const lamina::Communicator& world) {
  const Exec exec;
  const bool prints = world.rank() == 0;
  example::Chain chain = settings.chain;
  auto links = first_links<Real>(exec, settings, world);
  const auto integrator =
      chain.integrator == "omelyan" ? gauge::Integrator::omelyan : gauge::Integrator::leapfrog;
  gauge::Hmc<Real> hmc(exec, links.lattice(), chain.gauge_action(),
                       {chain.beta, chain.seed, chain.length, chain.steps, integrator});
  const auto save = [&] {
    if (settings.save.empty()) return;
    const auto format = settings.format == "ildg" ? gauge::Format::ildg : gauge::Format::nersc;
    gauge::write(exec, settings.save, links, {.format = format}, chain.metadata());
  };
  save();  // a path that cannot be written fails now, not after the run

  const auto [x, y, z, t] = links.lattice().extents();
  if (prints)
    std::printf("%dx%dx%dx%d on %s: %s\n", x, y, z, t, Exec::name(), chain.options().c_str());
  const std::int64_t first = chain.next;
  const std::int64_t end = std::max(first, chain.thermalize) + settings.trajectories;
  Measurements measured;
  const Kokkos::Timer timer;
  double next_report = 0;
  double next_save = settings.save_interval;
  while (chain.next < end) {
    const std::int64_t number = chain.next++;
    const auto accept =
        number < chain.thermalize / 2 ? gauge::Accept::always : gauge::Accept::metropolis;
    const gauge::Trajectory result = hmc.trajectory(exec, links, number, accept);
    const double plaquette = gauge::plaquette(exec, links);
    if (number >= chain.thermalize) {
      measured.plaquettes.push_back(plaquette);
      measured.boltzmann_factors.push_back(std::exp(-result.delta_h));
      measured.accepted += result.accepted ? 1 : 0;
    }
    const double now = world.gather(timer.seconds()).front();  // all ranks save together
    if (prints && (now >= next_report || chain.next == end)) {
      std::printf(
          "trajectory %" PRId64 " of %" PRId64 "  plaquette %.12f  dH %+.3e  %s  %.1f s%s\n",
          chain.next, end, plaquette, result.delta_h, result.accepted ? "accepted" : "rejected",
          now, number < chain.thermalize ? "  (thermalizing)" : "");
      std::fflush(stdout);
      next_report = now + 2;
    }
    if (now >= next_save || chain.next == end) {
      save();
      next_save = now + settings.save_interval;
    }
  }
  if (prints) measured.print();
}

/// Leaving out --resume must not cost a saved chain.
void protect_existing_file(const example::Settings& settings) {
  std::error_code missing;
  if (std::filesystem::exists(settings.save) && !settings.overwrite &&
      !std::filesystem::equivalent(settings.save, settings.resume, missing)) {
    throw std::runtime_error(settings.save +
                             " exists: continue it with --resume, or add --overwrite");
  }
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    example::Settings settings;
    if (const auto status = example::parse(settings, argc, argv, world)) return *status;
    world.agree([&] { protect_existing_file(settings); });
    if (!settings.resume.empty()) {
      const auto info = gauge::inspect(settings.resume, {}, world);
      settings.chain = example::Chain::saved_in(settings.resume, info.metadata);
      if (settings.format.empty() && info.encoding.format == gauge::Format::ildg)
        settings.format = "ildg";
    }
    if (settings.chain.precision == "float") {
      run_chain<float>(settings, world);
    } else {
      run_chain<double>(settings, world);
    }
    return EXIT_SUCCESS;
  });
}
