// Observables, the steps of molecular dynamics, whole trajectories, the flow and files.

#include <filesystem>
#include <memory>
#include <random>

#include <lamina/gauge.hpp>

#include "gauge_tiles.hpp"

namespace lamina::bench::gauge_inputs {
namespace {

template <class Real>
void add_observables(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  const auto add_mean = [&](const std::string& name, double reals, double (*mean)(const F&),
                            double (*known)(const Tile&)) {
    add_call<Real>(name, extents, "", reals, [=](const F& f) {
      const double expected = known(f.tile);
      check(mean(f), expected, 1e-6 * (1 + std::abs(expected)));
      return [&f, mean] { mean(f); };
    });
  };
  static const gauge::Action action = gauge::improved_action(1, -0.07, -0.01);
  add_mean(
      "plaquette", link_reads, [](const F& f) { return gauge::plaquette(f.exec, f.links); },
      [](const Tile& t) { return t.plaquette(t.links); });
  add_mean(
      "rectangle", link_reads, [](const F& f) { return gauge::rectangle(f.exec, f.links); },
      [](const Tile& t) { return 1 - t.action(gauge::improved_action(0, 1), t.links) / 12; });
  add_mean(
      "link_trace", link_reads, [](const F& f) { return gauge::link_trace(f.exec, f.links); },
      [](const Tile& t) {
        return formula::mean_trace(t.extents, t.links, {{0}, {1}, {2}, {3}}).real();
      });
  add_mean(
      "polyakov_loop", link_reads / 4,
      [](const F& f) { return gauge::polyakov_loop(f.exec, f.links).real(); },
      [](const Tile& t) {
        return formula::mean_trace(t.extents, t.links, {std::vector(t.extents[3], 3)}).real();
      });
  add_mean(
      "clover", link_reads,
      [](const F& f) { return gauge::clover(f.exec, f.links).energy_density; },
      [](const Tile& t) { return formula::clover(t.extents, t.links)[0]; });
  add_mean(
      "kinetic_energy", momentum_reals,
      [](const F& f) { return gauge::kinetic_energy(f.exec, f.momenta) / f.volume(); },
      [](const Tile& t) {
        double energy = 0;
        for (std::size_t i = 0; i < t.momenta.size() / 10; ++i) {
          const formula::Matrix p = formula::momentum_at(t.momenta, i);
          energy -= formula::trace(formula::product(p, p)).real() / 2;
        }
        return energy / t.sites();
      });
  add_mean(
      "action_value_48_paths", link_reads,
      [](const F& f) { return gauge::action_value(f.exec, f.links, action, 1) / f.volume(); },
      [](const Tile& t) { return t.action(action, t.links); });
}

template <class Real>
void add_steps(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  add_call<Real>("hot_start", extents, "", link_writes, [](F& f) {
    f.links = gauge::Links<Real>(f.exec, f.lattice);
    gauge::hot_start(f.exec, f.links, 1);
    check(f.links.distance_from_su3(f.exec), 0, gauge::unitarity_bound<Real>);
    f.check_noisy_mean(gauge::plaquette(f.exec, f.links), 0);
    return [&f] { gauge::hot_start(f.exec, f.links, 2); };
  });
  add_call<Real>("refresh_momenta", extents, "", momentum_reals, [](F& f) {
    gauge::refresh_momenta(f.exec, f.momenta, 1, 0);
    f.check_noisy_mean(gauge::kinetic_energy(f.exec, f.momenta) / (4 * f.volume()), 4);
    return [&f] { gauge::refresh_momenta(f.exec, f.momenta, 1, 1); };
  });
  add_call<Real>("update_links", extents, "", link_reads + link_writes + momentum_reals, [](F& f) {
    gauge::update_links(f.exec, f.links, f.momenta, 0.2);
    f.check_plaquette(formula::updated_links(f.tile.links, f.tile.momenta, 0.2));
    return [&f] { gauge::update_links(f.exec, f.links, f.momenta, 0.05); };
  });
  add_call<Real>(
      "flow_step", extents, "", 5 * link_reads + link_writes + 4 * momentum_reals, [](F& f) {
        const auto flow = std::make_shared<gauge::Flow<Real>>(f.exec, f.lattice);
        flow->step(f.exec, f.links, 0.01);
        f.check_plaquette(
            formula::flowed(f.tile.extents, f.tile.links, gauge::wilson().path_table(), 0.01));
        return [&f, flow] { flow->step(f.exec, f.links, 1e-3); };
      });
}

/// Unit length in 20 Omelyan steps, which is 40 forces, with the Metropolis test.
template <class Real>
void add_trajectory(const gauge::Extents& extents, int paths) {
  constexpr double reals = 40 * (2 * link_reads + 2 * momentum_reals);
  add_call<Real>(
      "trajectory", extents, "/paths:" + std::to_string(paths), reals, [=](HotFields<Real>& f) {
        const auto hmc = std::make_shared<gauge::Hmc<Real>>(
            f.exec, f.lattice, paths == 6 ? gauge::wilson() : gauge::one_loop_symanzik(0.86),
            gauge::HmcOptions{.beta = paths == 6 ? 6.0 : 8.0});
        gauge::hot_start(f.exec, f.links, 1);
        check(hmc->trajectory(f.exec, f.links, 0, gauge::Accept::always).delta_h / f.volume(), 0,
              0.01);
        // From 0, the first trajectory goes about half of the way to equilibrium.
        check(gauge::plaquette(f.exec, f.links), 0.3, 0.15);
        return [&f, hmc, number = std::uint64_t{0}]() mutable {
          hmc->trajectory(f.exec, f.links, ++number);
        };
      });
}

std::shared_ptr<const std::string> temporary_file() {
  const auto name = "lamina-bench-" + std::to_string(world().gather(std::random_device()())[0]);
  return {new std::string(std::filesystem::temp_directory_path() / name),
          [](const std::string* path) {
            if (world().rank() == 0) std::remove(path->c_str());
            delete path;
          }};
}

/// Reading finds the file in the page cache; writing includes the flush to the disk.
template <class Real>
void add_files(const gauge::Extents& extents, gauge::Format format, const std::string& name) {
  for (const bool writes : {false, true}) {
    add_call<Real>((writes ? "write_" : "read_") + name, extents, "", link_writes,
                   [=](HotFields<Real>& f) {
                     const auto path = temporary_file();
                     gauge::write(f.exec, *path, f.links, {format});
                     f.links = gauge::read<Real>(f.exec, *path, {}, world());
                     f.check_plaquette(f.tile.links);
                     return [=, &f] {
                       if (writes) {
                         gauge::write(f.exec, *path, f.links, {format});
                       } else {
                         gauge::read<Real>(f.exec, *path, {}, world());
                       }
                     };
                   });
  }
}

const Suite dynamics_suite([] {
  constexpr int large = on_device ? 32 : 16;
  constexpr gauge::Extents hypercube{large, large, large, large};
  for (const gauge::Extents& extents : {gauge::Extents{4, 4, 4, 4}, {10, 14, 6, 22}, hypercube}) {
    add_observables<float>(extents);
    add_steps<float>(extents);
  }
  add_observables<double>(hypercube);
  add_steps<double>(hypercube);
  for (const int length : {large / 2, large}) {
    for (const int paths : {6, 48}) {
      add_trajectory<float>({length, length, length, length}, paths);
      add_trajectory<double>({length, length, length, length}, paths);
    }
  }
  for (const int length : {4, 16}) {
    add_files<double>({length, length, length, length}, gauge::Format::nersc, "nersc");
    add_files<double>({length, length, length, length}, gauge::Format::ildg, "ildg");
    add_files<double>({length, length, length, length}, gauge::Format::openqcd, "openqcd");
    add_files<float>({length, length, length, length}, gauge::Format::milc, "milc");
  }
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
