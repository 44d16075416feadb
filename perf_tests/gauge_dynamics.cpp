// Observables, the steps of molecular dynamics, whole trajectories, the flow and files.

#include <filesystem>
#include <memory>
#include <random>

#include <lamina/gauge.hpp>

#include "gauge_inputs.hpp"

namespace lamina::bench::gauge_inputs {
namespace {

/// Random links and fresh momenta. Means over them are known up to their statistical noise.
template <class Real>
struct HotFields {
  explicit HotFields(const gauge::Extents& extents)
      : lattice(sized_extents(extents), world()), links(exec, lattice), momenta(exec, lattice) {
    gauge::hot_start(exec, links, 1);
    gauge::refresh_momenta(exec, momenta, 1, 0);
  }

  double volume() const { return static_cast<double>(lattice.volume()); }
  void check_mean(double mean, double known) const { check(mean, known, 5 / std::sqrt(volume())); }
  void check_links() const {
    check(links.distance_from_su3(exec), 0, gauge::unitarity_bound<Real>);
    check_mean(gauge::plaquette(exec, links), 0);
  }

  Exec exec;
  gauge::Lattice lattice;
  gauge::Links<Real> links;
  gauge::Momenta<Real> momenta;
};

// The reals of a site that a call must read or write.
constexpr double link_reads = 48;
constexpr double link_writes = 72;
constexpr double momentum_reals = 36;

/// `prepare(fields)` checks the call and returns it.
template <class Real, class Prepare>
void add_call(const std::string& call, const gauge::Extents& extents, const std::string& suffix,
              double reals_moved, const Prepare& prepare) {
  add("gauge/" + call + "/" + precision<Real> + "/" + size_name(extents) + suffix, [=] {
    const auto fields = std::make_shared<HotFields<Real>>(extents);
    const auto sites = static_cast<double>(fields->lattice.local_volume());
    const std::function<void()> timed = prepare(*fields);
    return Workload{[fields, timed] { timed(); }, reals_moved * sizeof(Real) * sites, sites};
  });
}

template <class Real>
void add_observables(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  const auto add_mean = [&](const std::string& name, double reals, double known,
                            double (*mean)(const F&)) {
    add_call<Real>(name, extents, "", reals, [=](const F& f) {
      f.check_mean(mean(f), known);
      return [&f, mean] { mean(f); };
    });
  };
  add_mean("plaquette", link_reads, 0,
           [](const F& f) { return gauge::plaquette(f.exec, f.links); });
  add_mean("rectangle", link_reads, 0,
           [](const F& f) { return gauge::rectangle(f.exec, f.links); });
  add_mean("link_trace", link_reads, 0,
           [](const F& f) { return gauge::link_trace(f.exec, f.links); });
  add_mean("polyakov_loop", link_reads / 4, 0,
           [](const F& f) { return gauge::polyakov_loop(f.exec, f.links).real(); });
  add_mean("clover", link_reads, 2,
           [](const F& f) { return gauge::clover(f.exec, f.links).energy_density; });
  add_mean("kinetic_energy", momentum_reals, 4,
           [](const F& f) { return gauge::kinetic_energy(f.exec, f.momenta) / (4 * f.volume()); });
  add_mean("action_value_48_paths", link_reads, 6 - 12 * 0.07 - 16 * 0.01, [](const F& f) {
    static const gauge::Action action = gauge::improved_action(1, -0.07, -0.01);
    return gauge::action_value(f.exec, f.links, action, 1) / f.volume();
  });
}

template <class Real>
void add_steps(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  add_call<Real>("hot_start", extents, "", link_writes, [](F& f) {
    f.check_links();
    return [&f] { gauge::hot_start(f.exec, f.links, 2); };
  });
  add_call<Real>("refresh_momenta", extents, "", momentum_reals, [](F& f) {
    f.check_mean(gauge::kinetic_energy(f.exec, f.momenta) / (4 * f.volume()), 4);
    return [&f] { gauge::refresh_momenta(f.exec, f.momenta, 1, 1); };
  });
  add_call<Real>("update_links", extents, "", link_reads + link_writes + momentum_reals, [](F& f) {
    const double before = gauge::link_trace(f.exec, f.links);
    for (const double epsilon : {0.2, -0.1, -0.1})
      gauge::update_links(f.exec, f.links, f.momenta, epsilon);
    check(gauge::link_trace(f.exec, f.links), before, 1e-6);
    return [&f] { gauge::update_links(f.exec, f.links, f.momenta, 0.05); };
  });
  add_call<Real>("flow_step", extents, "", 3 * (2 * link_reads + link_writes + 3 * momentum_reals),
                 [](F& f) {
                   const auto flow = std::make_shared<gauge::Flow<Real>>(f.exec, f.lattice);
                   const double before = gauge::plaquette(f.exec, f.links);
                   flow->step(f.exec, f.links, 1e-3);
                   check(gauge::plaquette(f.exec, f.links) - before, 1e-3 * 16 / 9,
                         4e-4);  // the slope on random links
                   return [&f, flow] { flow->step(f.exec, f.links, 1e-3); };
                 });
}

/// Unit length in 20 Omelyan steps, which is 40 forces, with the Metropolis test.
template <class Real>
void add_trajectory(const gauge::Extents& extents, int paths) {
  constexpr double reals = 40 * (2 * link_reads + link_writes + 3 * momentum_reals);
  add_call<Real>(
      "trajectory", extents, "/paths:" + std::to_string(paths), reals, [=](HotFields<Real>& f) {
        const auto hmc = std::make_shared<gauge::Hmc<Real>>(
            f.exec, f.lattice, paths == 6 ? gauge::wilson() : gauge::one_loop_symanzik(0.86),
            gauge::HmcOptions{.beta = paths == 6 ? 6.0 : 8.0});
        check(hmc->trajectory(f.exec, f.links, 0).delta_h / f.volume(), 0, 0.01);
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
                     check(gauge::plaquette(f.exec, gauge::read<Real>(f.exec, *path, {}, world())),
                           gauge::plaquette(f.exec, f.links), 0);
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
    add_files<float>({length, length, length, length}, gauge::Format::milc, "milc");
  }
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
