// The heat bath, smearing, Wilson loops and the flow to a time, on links that are thermalised at β
// = 6.

#include "gauge_plain_heat_bath.hpp"
#include "gauge_tiles.hpp"
#include "reference/gauge_smearing.hpp"

namespace lamina::bench::gauge_inputs {
namespace {

constexpr double ensemble_beta = 6;

template <class Real>
void check_equilibrium(const HotFields<Real>& f) {
  check(gauge::plaquette(f.exec, f.links), 0.594, 0.005 + 0.5 / std::sqrt(f.volume()));
}

template <class Real>
void thermalise(HotFields<Real>& f) {
  f.links = gauge::Links<Real>(f.exec, f.lattice);
  for (std::uint64_t sweep = 0; sweep < 30; ++sweep) {
    gauge::heat_bath(f.exec, f.links, ensemble_beta, 1, sweep);
    gauge::overrelaxation(f.exec, f.links);
  }
  check_equilibrium(f);
}

template <class Real>
void add_updates(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  constexpr double reals = 4 * link_reads + link_writes;
  add_call<Real>("heat_bath", extents, "", reals, [](F& f) {
    thermalise(f);
    return [&f, sweep = std::uint64_t{0}]() mutable {
      gauge::heat_bath(f.exec, f.links, ensemble_beta, 2, ++sweep);
    };
  });
  add_call<Real>("overrelaxation", extents, "", reals, [](F& f) {
    const double trace = gauge::link_trace(f.exec, f.links);
    gauge::overrelaxation(f.exec, f.links);
    f.check_plaquette(f.tile.links);
    check(std::abs(gauge::link_trace(f.exec, f.links) - trace) > 1e-5 ? 1 : 0, 1, 0);
    thermalise(f);
    return [&f] { gauge::overrelaxation(f.exec, f.links); };
  });
}

template <class Real>
void add_plain_heat_bath(const gauge::Extents& extents) {
  add("plain/gauge/heat_bath/" + std::string(precision<Real>) + "/" + size_name(extents), [=] {
    const gauge::Lattice lattice(sized_extents(extents));
    gauge::Links<Real> links(Exec(), lattice);
    for (std::uint64_t sweep = 0; sweep < 60; ++sweep)
      gauge::heat_bath(Exec(), links, ensemble_beta, 1, sweep);
    PlainHeatBath<Real> kernel{LinkArray<Real>("links", lattice.volume(), 4, 3, 3, 2),
                               to_point(lattice.extents()), ensemble_beta};
    links.export_sites(Exec(), kernel.links, 0);
    const double trace = gauge::link_trace(Exec(), links);
    for (int sweep = 0; sweep < 3; ++sweep) kernel.run();
    links.import_sites(Exec(), kernel.links, 0);
    links.finish_import(Exec());
    const auto sites = static_cast<double>(lattice.volume());
    check(gauge::plaquette(Exec(), links), 0.594, 0.005 + 0.5 / std::sqrt(sites));
    check(gauge::link_trace(Exec(), links) != trace ? 1 : 0, 1, 0);
    return Workload{[kernel]() mutable { kernel.run(); }, 0, sites};
  });
}

template <class Real>
void add_measurements(const gauge::Extents& extents) {
  using F = HotFields<Real>;
  using Known = std::function<formula::Array(const formula::Point&, const formula::Array&)>;
  const auto add_smearing = [&](const std::string& name, const gauge::Smearing& smearing,
                                double reals, const Known& known) {
    add_call<Real>(name, extents, "", reals, [=](F& f) {
      const auto smearer = std::make_shared<gauge::Smearer<Real>>(f.exec, f.lattice, smearing);
      const auto smeared = std::make_shared<gauge::Links<Real>>(f.exec, f.lattice);
      const formula::Array smooth = formula::smooth_links(f.tile.extents, 1);
      f.links.import_milc(f.exec, f.tile.template repeated<Real>(smooth, 18, f.lattice));
      smearer->apply(f.exec, *smeared, f.links);
      check(gauge::plaquette(f.exec, *smeared), f.tile.plaquette(known(f.tile.extents, smooth)),
            1e-6);
      thermalise(f);
      return [&f, smearer, smeared] { smearer->apply(f.exec, *smeared, f.links); };
    });
  };
  add_smearing("stout", gauge::Stout{0.15}, link_reads + link_writes,
               [](const auto&... on) { return formula::stout(on..., 0.15); });
  add_smearing("ape", gauge::Ape{0.45}, link_reads + link_writes,
               [](const auto&... on) { return formula::nested_ape(on..., {0.45}); });
  add_smearing("hyp", gauge::Hyp{}, 15 * link_reads + link_writes, [](const auto&... on) {
    return formula::nested_ape(on..., {0.75, 0.6, 0.3});
  });

  add_call<Real>("wilson_loops_4x4", extents, "", 0, [](F& f) {
    check(gauge::wilson_loops(f.exec, f.links, 4, 4)(3, 2),
          formula::wilson_loop(f.tile.extents, f.tile.links, 3, 2), 1e-6);
    return [&f] { gauge::wilson_loops(f.exec, f.links, 4, 4); };
  });
  add_call<Real>("flow_to_1", extents, "", 0, [](F& f) {
    thermalise(f);
    const auto flow = std::make_shared<gauge::Flow<Real>>(f.exec, f.lattice);
    const auto copy = std::make_shared<gauge::Links<Real>>(f.exec, f.lattice);
    auto call = [&f, flow, copy] {
      copy->copy_from(f.exec, f.links);
      return flow->advance(f.exec, *copy, 1, {.interval = 0.1}).back().clover.energy_density();
    };
    check(call(), 0.12, 0.04 + 1.5 / std::sqrt(f.volume()));
    return call;
  });
}

const Suite ensemble_suite([] {
  constexpr int large = on_device ? 32 : 16;
  constexpr gauge::Extents hypercube{large, large, large, large};
  for (const gauge::Extents& extents : {gauge::Extents{8, 8, 8, 8}, {10, 14, 6, 22}, hypercube}) {
    add_updates<float>(extents);
    add_measurements<float>(extents);
  }
  add_updates<double>(hypercube);
  add_measurements<double>(hypercube);
  add_plain_heat_bath<float>(hypercube);
  add_plain_heat_bath<double>(hypercube);
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
