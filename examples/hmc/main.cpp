// Pure-gauge ensembles, by Hybrid Monte Carlo or heat bath. For the Wilson plaquette at β = 6:
//
//     hmc --action wilson --beta 6 --size 16 --trajectories 2000 --save chain.nersc
//     hmc --resume chain.nersc --trajectories 2000 --save chain.nersc

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include <lamina/gauge.hpp>

#include "interruption.hpp"
#include "log.hpp"
#include "settings.hpp"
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

  void print(bool can_reject) const {
    if (plaquettes.empty()) return;
    std::printf("measured    %zu trajectories\n", plaquettes.size());
    if (can_reject) {
      const double acceptance = accepted / static_cast<double>(plaquettes.size());
      const auto factor = gauge::estimate(boltzmann_factors);
      std::printf("acceptance  %.3f%s\n", acceptance,
                  acceptance < 0.5 ? "  (low: raise --steps)" : "");
      std::printf("exp(-dH)    %.4f +- %.4f\n", factor.value, factor.error);
    }
    const auto plaquette = gauge::estimate(plaquettes);
    std::printf("plaquette   %.7f +- %.7f  (autocorrelation time %.1f%s)\n", plaquette.value,
                plaquette.error, plaquette.tau,
                plaquette.is_reliable ? "" : "; too few trajectories to trust the error");
  }
};

/// Links with ξ ≠ 1 once had another action, so their chain would change its weight unnoticed.
void refuse_changed_action(const example::Settings& settings, double anisotropy) {
  if (!settings.chain.has_former_anisotropy_rule || anisotropy == 1 || settings.change_action)
    return;
  throw std::runtime_error(
      settings.resume +
      " is an anisotropic chain of Lamina 0.1, whose action differs: it weighed each spatial link "
      "by 1/xi, "
      "where loops now weigh 1/xi in space and xi in time. Begin a new chain from it with --start, "
      "or go on with the new action with --change-action");
}

/// What the ranks must decide alike after a trajectory.
struct Moment {
  double seconds;
  int stop_signal;
};

Moment agree_on_moment(const Kokkos::Timer& timer, const lamina::Communicator& world) {
  const auto all = world.gather(Moment{timer.seconds(), example::stop_signal});
  return {all.front().seconds, std::ranges::max(all, {}, &Moment::stop_signal).stop_signal};
}

/// One trajectory, or one heat bath with its overrelaxations.
template <class Real>
class Update {
 public:
  Update(const Exec& exec, const gauge::Lattice& lattice, const example::Chain& chain)
      : chain_(chain) {
    if (chain.is_heat_bath()) return;
    const auto integrator =
        chain.integrator == "omelyan" ? gauge::Integrator::omelyan : gauge::Integrator::leapfrog;
    hmc_.emplace(exec, lattice, chain.gauge_action(),
                 gauge::HmcOptions{chain.beta, chain.seed, chain.length, chain.steps, integrator});
  }

  gauge::Trajectory operator()(const Exec& exec, gauge::Links<Real>& links, std::int64_t number) {
    if (hmc_)
      return hmc_->trajectory(
          exec, links, number,
          number < chain_.thermalize / 2 ? gauge::Accept::always : gauge::Accept::metropolis);
    gauge::heat_bath(exec, links, chain_.beta, chain_.seed, number);
    gauge::overrelaxation(exec, links, chain_.overrelaxations);
    return {.accepted = true};
  }

 private:
  example::Chain chain_;
  std::optional<gauge::Hmc<Real>> hmc_;
};

/// Returns the exit status.
template <class Real>
int run_chain(const example::Settings& settings, const lamina::Communicator& world) {
  const Exec exec;
  const bool prints = world.rank() == 0;
  example::Chain chain = settings.chain;
  auto links = first_links<Real>(exec, settings, world);
  refuse_changed_action(settings, links.anisotropy());
  Update<Real> update(exec, links.lattice(), chain);
  const auto save = [&](const std::string& path) {
    if (path.empty()) return;
    gauge::write(exec, path, links, {settings.format.value_or(gauge::Format::nersc)},
                 chain.metadata());
  };
  example::Log log(settings.log);
  if (!settings.resume.empty() && !settings.log.empty()) {
    const double plaquette = gauge::plaquette(exec, links);
    world.agree([&] {
      if (prints && !log.resume(chain.next, plaquette) && !settings.overwrite)
        throw std::runtime_error(
            settings.log +
            " is the log of another chain: choose another --log, or add --overwrite");
    });
  }

  example::catch_stop_signals();
  const auto [x, y, z, t] = links.lattice().extents();
  if (prints)
    std::printf("%dx%dx%dx%d on %s: %s\n", x, y, z, t, Exec::name(), chain.options().c_str());

  const std::int64_t end = settings.last_trajectory();
  Measurements measured;
  const Kokkos::Timer timer;
  double next_report = 0;
  // The first save follows the first trajectory: a bad path fails early, and a run that cannot
  // start replaces nothing.
  double next_save = 0;
  Moment now{};
  while (chain.next < end && now.stop_signal == 0) {
    const std::int64_t number = chain.next++;
    const gauge::Trajectory result = update(exec, links, number);
    const double plaquette = gauge::plaquette(exec, links);
    if (number >= chain.thermalize) {
      measured.plaquettes.push_back(plaquette);
      // A trajectory that has blown up has no weight.
      const double factor = std::exp(-result.delta_h);
      measured.boltzmann_factors.push_back(std::isfinite(factor) ? factor : 0);
      measured.accepted += result.accepted ? 1 : 0;
    }
    if (!settings.log.empty()) {
      const example::LogRow row{chain.next, plaquette, gauge::polyakov_loop(exec, links), result,
                                number >= chain.thermalize};
      world.agree([&] {
        if (prints) log.add(row);
      });
    }
    save(settings.kept_file(chain.next));
    now = agree_on_moment(timer, world);
    const bool is_last = chain.next == end || now.stop_signal != 0;
    if (now.seconds >= next_save && !is_last) {
      save(settings.save);
      next_save = now.seconds + settings.save_interval;
    }
    if (prints && (now.seconds >= next_report || is_last)) {
      std::printf(
          "trajectory %" PRId64 " of %" PRId64 "  plaquette %.12f  dH %+.3e  %s  %.1f s%s\n",
          chain.next, end, plaquette, result.delta_h, result.accepted ? "accepted" : "rejected",
          now.seconds, number < chain.thermalize ? "  (thermalizing)" : "");
      std::fflush(stdout);
      next_report = now.seconds + 2;
    }
  }
  // The measurements first, so that a failed save does not cost them too.
  if (prints) measured.print(!chain.is_heat_bath());
  std::fflush(stdout);
  save(settings.save);
  if (chain.next == end) return EXIT_SUCCESS;
  if (prints) {
    std::printf("stopped by signal %d after trajectory %" PRId64 "%s%s\n", now.stop_signal,
                chain.next, settings.save.empty() ? "" : "; continue with --resume ",
                settings.save.c_str());
  }
  return 128 + now.stop_signal;
}

/// Leaving out --resume must not cost a saved chain.
void protect_existing_files(const example::Settings& settings) {
  if (settings.overwrite) return;
  const auto protect = [](const std::string& path) {
    if (std::filesystem::exists(path))
      throw std::runtime_error(path +
                               " exists: continue its chain with --resume, or add --overwrite");
  };
  if (!settings.saves_where_it_resumes()) protect(settings.save);
  if (settings.resume.empty()) protect(settings.log);
  if (settings.chain.keep == 0 || settings.save.empty()) return;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::absolute(settings.save).parent_path())) {
    const std::string name = entry.path().filename();
    const std::string prefix = std::filesystem::path(settings.save).stem().string() + ".";
    if (!name.starts_with(prefix)) continue;
    const std::string kept = settings.kept_file(std::atoll(&name[prefix.size()]));
    if (!std::filesystem::exists(kept)) continue;
    // A run that was killed may have kept files past its last save.
    example::Chain theirs = example::Chain::saved_in(kept, gauge::inspect(kept).metadata);
    theirs.keep = settings.chain.keep;
    if (settings.resume.empty() || theirs.options() != settings.chain.options()) protect(kept);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    example::Settings settings;
    if (const auto status = example::parse(settings, argc, argv, world)) return *status;

    if (!settings.resume.empty()) {
      const auto info = gauge::inspect(settings.resume, {}, world);
      settings.chain = example::Chain::saved_in(settings.resume, info.metadata);
      if (!settings.format) settings.format = info.encoding.format;
    }
    settings.chain.keep = settings.keep.value_or(settings.chain.keep);
    world.agree([&] { protect_existing_files(settings); });
    return settings.chain.precision == "float" ? run_chain<float>(settings, world)
                                               : run_chain<double>(settings, world);
  });
}
