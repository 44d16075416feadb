#include <memory>

#include "gauge_inputs.hpp"

namespace lamina::bench::gauge_inputs {
namespace {

template <class Real>
struct Fields {
  gauge::Lattice lattice;
  Index sites = lattice.local_volume();
  gauge::Links<Real> links;
  gauge::Links<Real> other_links{Exec(), lattice, links.storage()};
  gauge::Momenta<Real> momenta{Exec(), lattice};
  gauge::Momenta<Real> other_momenta{Exec(), lattice};
  LinkArray<Real> run = seeded_array<Real>(lattice);
  Flat<Real> milc{"milc", static_cast<std::size_t>(72 * sites)};
  Kokkos::View<Real*****, Kokkos::LayoutLeft> strided{
      "strided", static_cast<std::size_t>(sites), 4, 3, 3, 2};
  Flat<Real> milc_momenta{"momenta", static_cast<std::size_t>(40 * sites)};
  std::array<Flat<Real>, 4> qdp = quarters(Flat<Real>("qdp", 72 * sites));
  std::array<Flat<Real>, 4> qdp_momenta = quarters(Flat<Real>("qdp", 40 * sites));

  Fields(const gauge::Extents& extents, int reals)
      : lattice(sized_extents(extents), world()), links(seeded_links<Real>(lattice, reals)) {
    links.export_milc(Exec(), milc);
    links.export_milc(Exec(), strided);
    links.export_qdp(Exec(), qdp);
    Kokkos::deep_copy(milc_momenta, Real{1});
    momenta.import_milc(Exec(), milc_momenta);
    momenta.export_qdp(Exec(), qdp_momenta);
  }

  static std::array<Flat<Real>, 4> quarters(const Flat<Real>& all) {
    const std::size_t size = all.size() / 4;
    std::array<Flat<Real>, 4> parts;
    for (std::size_t mu = 0; mu < 4; ++mu) {
      parts[mu] = Kokkos::subview(all, std::pair(mu * size, (mu + 1) * size));
    }
    return parts;
  }

  /// Every call leaves the fields as they are, to rounding.
  void check_unchanged() {
    const Index last = 72 * sites - 1;
    const double expected = element(run.data(), last);
    links.export_sites(Exec(), run, 0);
    check(element(run.data(), last), expected, 1e-6);
    check(links.distance_from_su3(Exec()), 0, gauge::unitarity_bound<Real>);
    momenta.export_milc(Exec(), milc_momenta);
    check(element(milc_momenta.data(), 40 * sites - 2), 1, 0);
  }
};

template <class Real>
void add_field_calls(const gauge::Extents& extents, int reals) {
  const auto add_call = [&](const std::string& name, int reals_per_link,
                            void (*call)(Fields<Real>&)) {
    add("gauge/" + name + "/" + precision<Real> + "/reals:" + std::to_string(reals) + "/" +
            size_name(extents),
        [=] {
          const auto fields = std::make_shared<Fields<Real>>(extents, reals);
          call(*fields);
          fields->check_unchanged();
          const auto sites = static_cast<double>(fields->sites);
          return Workload{[=] { call(*fields); }, 4 * sites * reals_per_link * sizeof(Real), sites};
        });
  };
  add_call("links/import_milc", 18 + reals, [](auto& f) { f.links.import_milc(Exec(), f.milc); });
  add_call("links/export_milc", 18 + reals, [](auto& f) { f.links.export_milc(Exec(), f.milc); });
  if (reals == 12) return;
  add_call("links/import_qdp", 36, [](auto& f) { f.links.import_qdp(Exec(), f.qdp); });
  add_call("links/export_qdp", 36, [](auto& f) { f.links.export_qdp(Exec(), f.qdp); });
  add_call("links/import_strided", 36, [](auto& f) { f.links.import_milc(Exec(), f.strided); });
  add_call("links/export_strided", 36, [](auto& f) { f.links.export_milc(Exec(), f.strided); });
  add_call("links/import_sites", 36, [](auto& f) {
    f.links.import_sites(Exec(), f.run, 0);
    f.links.finish_import(Exec());
  });
  add_call("links/export_sites", 36, [](auto& f) { f.links.export_sites(Exec(), f.run, 0); });
  add_call("links/copy", 36, [](auto& f) { f.other_links.copy_from(Exec(), f.links); });
  add_call("links/reunitarize", 30, [](auto& f) { f.links.reunitarize(Exec()); });
  add_call("links/distance", 18, [](auto& f) { f.links.distance_from_su3(Exec()); });
  add_call("links/create", 18,
           [](auto& f) { f.other_links = gauge::Links<Real>(Exec(), f.lattice); });
  add_call("momenta/import_milc", 19,
           [](auto& f) { f.momenta.import_milc(Exec(), f.milc_momenta); });
  add_call("momenta/export_milc", 19,
           [](auto& f) { f.momenta.export_milc(Exec(), f.milc_momenta); });
  add_call("momenta/import_qdp", 19, [](auto& f) { f.momenta.import_qdp(Exec(), f.qdp_momenta); });
  add_call("momenta/export_qdp", 19, [](auto& f) { f.momenta.export_qdp(Exec(), f.qdp_momenta); });
  add_call("momenta/copy", 18, [](auto& f) { f.other_momenta.copy_from(Exec(), f.momenta); });
  add_call("momenta/set_zero", 9, [](auto& f) { f.other_momenta.set_zero(Exec()); });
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
    check(static_cast<double>(plan()), 16384, 16384);
    return Workload{plan};
  });
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
