#include <memory>

#include "gauge_inputs.hpp"

#include <lamina/gauge.hpp>

namespace lamina::bench::gauge_inputs {
namespace {

/// The seeded links and momenta, in Lamina's fields and in each kind of array. The other fields
/// start as the identity and zero.
template <class Real>
struct Fields {
  gauge::Lattice lattice;
  Index sites = lattice.local_volume();
  gauge::Links<Real> links;
  gauge::Links<Real> other_links{Exec(), lattice, links.storage()};
  gauge::Momenta<Real> momenta{Exec(), lattice};
  gauge::Momenta<Real> other_momenta{Exec(), lattice};
  LinkArray<Real> run{"run", static_cast<std::size_t>(sites), 4, 3, 3, 2};
  Flat<Real> milc{"milc", static_cast<std::size_t>(72 * sites)};
  Kokkos::View<Real*****, Kokkos::LayoutLeft> strided{
      "strided", static_cast<std::size_t>(sites), 4, 3, 3, 2};
  Flat<Real> milc_momenta{"momenta", static_cast<std::size_t>(40 * sites)};
  std::array<Flat<Real>, 4> qdp = quarters(Flat<Real>("qdp", 72 * sites));
  std::array<Flat<Real>, 4> qdp_momenta = quarters(Flat<Real>("qdp", 40 * sites));

  Fields(const gauge::Extents& extents, int reals)
      : lattice(sized_extents(extents), world()), links(seeded_links<Real>(lattice, reals)) {
    gauge::refresh_momenta(Exec(), momenta, 1, 0);
  }

  static std::array<Flat<Real>, 4> quarters(const Flat<Real>& all) {
    const std::size_t size = all.size() / 4;
    std::array<Flat<Real>, 4> parts;
    for (std::size_t mu = 0; mu < 4; ++mu) {
      parts[mu] = Kokkos::subview(all, std::pair(mu * size, (mu + 1) * size));
    }
    return parts;
  }

  void check_other_links() const {
    const LinkArray<Real> one_site("site", 1, 4, 3, 3, 2);
    const LinkArray<Real> seeded = seeded_array<Real>(lattice);
    for (const Index site : {Index{0}, sites / 3, sites - 1}) {
      other_links.export_sites(Exec(), one_site, site);
      for (const int k : {0, 35, 71})
        check(element(one_site.data(), k), element(seeded.data(), 72 * site + k), 1e-6);
    }
  }

  void check_other_momenta() const {
    const double energy = gauge::kinetic_energy(Exec(), momenta);
    check(energy / static_cast<double>(4 * lattice.volume()), 4, 0.5);
    check(gauge::kinetic_energy(Exec(), other_momenta), energy, 0);
  }

  void scale_other_links() { other_links = seeded_links<Real>(lattice, 18, 1.01); }
};

template <class Real>
void add_field_calls(const gauge::Extents& extents, int reals) {
  using F = Fields<Real>;
  using Step = std::function<void(F&)>;
  const auto add_call = [&](const std::string& name, int reals_per_link, const Step& before,
                            const Step& call, const Step& after) {
    add("gauge/" + name + "/" + precision<Real> + "/reals:" + std::to_string(reals) + "/" +
            size_name(extents),
        [=] {
          const auto fields = std::make_shared<F>(extents, reals);
          for (const Step& step : {before, call, after}) {
            if (step) step(*fields);
          }
          const auto sites = static_cast<double>(fields->sites);
          return Workload{[=] { call(*fields); }, 4 * sites * reals_per_link * sizeof(Real), sites};
        });
  };
  // Both ways are checked by one round trip, through an array that starts as zeros.
  const auto add_transfers = [&](const std::string& field, const std::string& order,
                                 int reals_per_link, const Step& out, const Step& in,
                                 const Step& verify) {
    add_call(field + "/import_" + order, reals_per_link, out, in, verify);
    add_call(field + "/export_" + order, reals_per_link, {}, out, [=](F& f) {
      in(f);
      verify(f);
    });
  };
  const Step same_links = &F::check_other_links;
  const Step same_momenta = &F::check_other_momenta;

  add_transfers(
      "links", "milc", 18 + reals, [](F& f) { f.links.export_milc(Exec(), f.milc); },
      [](F& f) { f.other_links.import_milc(Exec(), f.milc); }, same_links);
  if (reals == 12) return;
  add_transfers(
      "links", "qdp", 36, [](F& f) { f.links.export_qdp(Exec(), f.qdp); },
      [](F& f) { f.other_links.import_qdp(Exec(), f.qdp); }, same_links);
  add_transfers(
      "links", "strided", 36, [](F& f) { f.links.export_milc(Exec(), f.strided); },
      [](F& f) { f.other_links.import_milc(Exec(), f.strided); }, same_links);
  add_transfers(
      "links", "sites", 36, [](F& f) { f.links.export_sites(Exec(), f.run, 0); },
      [](F& f) {
        f.other_links.import_sites(Exec(), f.run, 0);
        f.other_links.finish_import(Exec());
      },
      same_links);
  add_transfers(
      "momenta", "milc", 19, [](F& f) { f.momenta.export_milc(Exec(), f.milc_momenta); },
      [](F& f) { f.other_momenta.import_milc(Exec(), f.milc_momenta); }, same_momenta);
  add_transfers(
      "momenta", "qdp", 19, [](F& f) { f.momenta.export_qdp(Exec(), f.qdp_momenta); },
      [](F& f) { f.other_momenta.import_qdp(Exec(), f.qdp_momenta); }, same_momenta);

  add_call(
      "links/copy", 36, {}, [](F& f) { f.other_links.copy_from(Exec(), f.links); }, same_links);
  add_call(
      "links/reunitarize", 30, &F::scale_other_links,
      [](F& f) { f.other_links.reunitarize(Exec()); }, same_links);
  add_call("links/distance", 18, &F::scale_other_links,
           [](F& f) { check(f.other_links.distance_from_su3(Exec()), 1.01 * 1.01 - 1, 1e-5); }, {});
  add_call(
      "links/create", 18, &F::scale_other_links,
      [](F& f) { f.other_links = gauge::Links<Real>(Exec(), f.lattice); },
      [](F& f) { check(gauge::link_trace(Exec(), f.other_links), 1, 0); });
  const Step copy_momenta = [](F& f) { f.other_momenta.copy_from(Exec(), f.momenta); };
  add_call("momenta/copy", 18, {}, copy_momenta, same_momenta);
  add_call(
      "momenta/set_zero", 9,
      [=](F& f) {
        copy_momenta(f);
        same_momenta(f);
      },
      [](F& f) { f.other_momenta.set_zero(Exec()); },
      [](F& f) { check(gauge::kinetic_energy(Exec(), f.other_momenta), 0, 0); });
}

const Suite field_suite([] {
  add_field_calls<float>({32, 32, 32, 32}, 18);
  add_field_calls<float>({32, 32, 32, 32}, 12);
  add_field_calls<double>({18, 22, 14, 26}, 18);
  add_field_calls<double>({4, 4, 4, 4}, 18);

  add("gauge/force_plan/f64/L:32/paths:48", [] {
    const gauge::Lattice lattice({32, 32, 32, 32}, world());
    const auto plan = [lattice] {
      return gauge::Force<double>(Exec(), lattice, gauge::one_loop_symanzik(0.86)).scratch_bytes();
    };
    check(static_cast<double>(plan()), 16384, 16000);
    return Workload{plan};
  });
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
