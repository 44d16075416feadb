// Lattices, links and momenta, and their import and export.
#include "python/src/gauge.hpp"

namespace lamina::bindings::python {

namespace {

using SiteOrder = gauge::SiteOrder<Exec>;
using gauge::Convention;

/// Complex numbers stay complex.
Array field_input(Call& call, const char* name, nb::handle given, Type real) {
  return call.input(name, given,
                    facts_of(call.input(given).type).name[0] == 'c' ? complex_of(real) : real);
}

/// Calls take(field, exec, view), with the order after the view if there is one.
template <int Rank, class Field, class Take>
void import_array(const char* function, const Field& self, const ArrayLike& given,
                  const SiteOrder* order, const Take& take) {
  Call call(function, self.ranks);
  const Array array = field_input(call, "array", given, self.real());
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      with_field<const Real, Rank>(a, "array", array, order,
                                   [&](const auto&... from) { take(own, a.exec(), from...); });
    });
  });
}

/// The shape of the array for a block: complex matrices for links, and ten reals for momenta.
template <int Rank, class Field>
Result new_array(Call& call, const Field& self, const AnyArray& out) {
  const Index sites = lattice_of(self).local_volume();
  return Rank == 5 ? call.result("out", out, complex_of(self.real()), {sites, 4, 3, 3})
                   : call.result("out", out, self.real(), {sites, 4, 10});
}

template <int Rank, class Field, class Write>
AnyArray export_array(const char* function, const Field& self, const AnyArray& out,
                      const SiteOrder* order, const Write& write) {
  Call call(function, self.ranks);
  const Result result = new_array<Rank>(call, self, out);
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      with_field<Real, Rank>(a, "out", result.array, order,
                             [&](const auto&... to) { write(own, a.exec(), to...); });
    });
  });
  return call.give(result);
}

void import_sites(const Links& self, const ArrayLike& given, std::optional<Index> first_site,
                  const Convention& convention, bool reunitarize) {
  Call call("lamina.gauge.Links.import_sites", first_site ? Communicator() : self.ranks);
  const Array array = as_reals(field_input(call, "array", given, self.real()));
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      const Index sites = own.lattice().local_volume();
      a.require(first_site || array.extent[0] == sites, "len(array)", array.extent[0],
                "must be the block's ", sites, " sites, unless first_site is given");
      a.alone([&] {
        own.import_sites(a.exec(), a.in<Real, 5>("array", array), first_site.value_or(0),
                         convention, projection_of(reunitarize));
      });
      if (!first_site) own.finish_import(a.exec());
    });
  });
}

AnyArray export_sites(const Links& self, Index first_site, const Convention& convention,
                      const AnyArray& out) {
  Call call("lamina.gauge.Links.export_sites");
  const Index sites = lattice_of(self).local_volume();
  const Result result = call.result("out", out, complex_of(self.real()),
                                    {sites - std::clamp<Index>(first_site, 0, sites), 4, 3, 3});
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      own.export_sites(a.exec(), a.out<Real, 5>("out", as_reals(result.array)), first_site,
                       convention);
    });
  });
  return call.give(result);
}

template <class Field>
void copy_from(const Field& self, const Field& other) {
  on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
    own.copy_from(exec, in_precision<Real>("other", other));
  });
}

void bind_lattice(nb::module_& scope) {
  using gauge::Lattice;
  nb::class_<Lattice>(
      scope, "Lattice",
      "A periodic lattice with even extents (x, y, z, t). `grid` has the ranks along each axis.")
      .def(
          "__init__",
          [](Lattice* self, const gauge::Extents& extents, const Comm& comm,
             const std::vector<int>& grid) {
            const Distribution distribution(communicator_of(comm), grid);
            run("lamina.gauge.Lattice",
                [&](const Exec& /*exec*/) { new (self) Lattice(extents, distribution); });
          },
          "extents"_a, nb::kw_only(), "comm"_a = nb::none(), "grid"_a = std::vector<int>{})
      .def_prop_ro("extents", [](const Lattice& self) { return tuple_of(self.extents()); })
      .def_prop_ro("local_origin",
                   [](const Lattice& self) { return tuple_of(self.local_origin()); })
      .def_prop_ro("local_extents",
                   [](const Lattice& self) { return tuple_of(self.local_extents()); })
      .def_prop_ro("volume", &Lattice::volume)
      .def_prop_ro("local_volume", &Lattice::local_volume)
      .def("__eq__", [](const Lattice& self, nb::handle other) {
        return nb::isinstance<Lattice>(other) && self == nb::cast<Lattice>(other);
      });

  nb::class_<SiteOrder>(
      scope, "SiteOrder",
      "Any order of this rank's sites, from their coordinates (sites, 4) in the whole lattice.")
      .def(
          "__init__",
          [](SiteOrder* self, const gauge::Extents& extents, const ArrayLike& coordinates,
             const Comm& comm) {
            const Communicator ranks = communicator_of(comm);
            Call call("lamina.gauge.SiteOrder", ranks);
            const Array sites = call.input("coordinates", coordinates, Type::int64);
            call.run([&](Arguments& a) {
              new (self) SiteOrder(site_order_of(a, extents, sites, ranks));
            });
          },
          "extents"_a, "coordinates"_a, nb::kw_only(), "comm"_a = nb::none())
      .def_prop_ro("lattice", &SiteOrder::lattice);

  nb::class_<Convention>(scope, "Convention",
                         "The factors that the links in an array carry. Import reunitarises links "
                         "within `tolerance` of SU(3).")
      .def(nb::init<bool, bool, double, double>(), nb::kw_only(), "staggered_phases"_a = false,
           "antiperiodic_time"_a = false, "anisotropy"_a = 1.0, "tolerance"_a = 0.0);
}

}  // namespace

void bind_gauge_fields(nb::module_ scope) {
  bind_lattice(scope);
  const auto plain = "convention"_a.sig("Convention()") = Convention{};
  const auto even_first = "order"_a.none() = nb::none();

  nb::class_<Links>(scope, "Links", R"(The links of this rank's block. They start as the identity.

Arrays of links are complex, (sites, 4, 3, 3), or have two rows, or a last axis of two reals.
`storage="reals12"` keeps two rows of each.)")
      .def(
          "__init__",
          [](Links* self, const gauge::Lattice& lattice, const std::string& storage,
             const DType& dtype) { create_on(self, lattice, dtype, storage_of(storage)); },
          "lattice"_a, nb::kw_only(), "storage"_a = "reals18", "dtype"_a = "float64")
      .def("import_sites", import_sites, "array"_a, "first_site"_a = nb::none(), nb::kw_only(),
           plain, "reunitarize"_a = false,
           "Read all sites, with x fastest. Or read a run from `first_site` on, and call "
           "finish_import after the last.")
      .def(
          "finish_import",
          [](const Links& self) {
            on_own(self,
                   [](auto& own, const Exec& exec, auto /*zero*/) { own.finish_import(exec); });
          },
          "After the last run of import_sites.")
      .def("export_sites", export_sites, "first_site"_a = 0, nb::kw_only(), plain,
           "out"_a = nb::none(),
           "The links with x fastest: reshape(t, z, y, x, 4, 3, 3) gives the block.")
      .def(
          "import_milc",
          [](const Links& self, const ArrayLike& array, const SiteOrder* order,
             const Convention& convention, bool reunitarize) {
            import_array<5>("lamina.gauge.Links.import_milc", self, array, order,
                            [&](auto& own, const auto&... from) {
                              own.import_milc(from..., convention, projection_of(reunitarize));
                            });
          },
          "array"_a, nb::kw_only(), even_first, plain, "reunitarize"_a = false,
          "Read an array with even sites first, or in the given order.")
      .def(
          "export_milc",
          [](const Links& self, const SiteOrder* order, const Convention& convention,
             const AnyArray& out) {
            return export_array<5>(
                "lamina.gauge.Links.export_milc", self, out, order,
                [&](auto& own, const auto&... to) { own.export_milc(to..., convention); });
          },
          nb::kw_only(), even_first, plain, "out"_a = nb::none(),
          "The links with even sites first, or in the given order.")
      .def("copy_from", copy_from<Links>, "other"_a,
           "Take the links of another field on the same lattice.")
      .def(
          "reunitarize",
          [](const Links& self) {
            on_own(self, [](auto& own, const Exec& exec, auto /*zero*/) { own.reunitarize(exec); });
          },
          "Project every link on SU(3).")
      .def(
          "distance_from_su3",
          [](const Links& self) {
            double distance = 0;
            on_own(self, [&](auto& own, const Exec& exec, auto /*zero*/) {
              distance = own.distance_from_su3(exec);
            });
            return distance;
          },
          "The largest over all links.")
      .def_prop_rw(
          "anisotropy",
          [](const Links& self) {
            return self.get([](const auto& own) { return own.anisotropy(); });
          },
          [](const Links& self, double value) {
            on_own(self, [&](auto& own, const Exec& /*exec*/, auto /*zero*/) {
              own.set_anisotropy(value);
            });
          })
      .def_prop_ro("is_unitary",
                   [](const Links& self) {
                     return self.get([](const auto& own) { return own.is_unitary(); });
                   })
      .def_prop_ro("storage",
                   [](const Links& self) {
                     return self.get([](const auto& own) { return own.storage(); }) ==
                                    gauge::Storage::reals18
                                ? "reals18"
                                : "reals12";
                   })
      .def_prop_ro("lattice", lattice_of<Links>)
      .def_prop_ro("dtype", [](const Links& self) -> DType { return dtype_of(self.real()); });

  nb::class_<Momenta>(scope, "Momenta",
                      "An anti-Hermitian matrix for each link, at first zero. Arrays are (sites, "
                      "4, 10), as in MILC.")
      .def(
          "__init__",
          [](Momenta* self, const gauge::Lattice& lattice, const DType& dtype) {
            create_on(self, lattice, dtype);
          },
          "lattice"_a, nb::kw_only(), "dtype"_a = "float64")
      .def(
          "import_milc",
          [](const Momenta& self, const ArrayLike& array, const SiteOrder* order) {
            import_array<3>("lamina.gauge.Momenta.import_milc", self, array, order,
                            [](auto& own, const auto&... from) { own.import_milc(from...); });
          },
          "array"_a, nb::kw_only(), even_first,
          "Read an array with even sites first, or in the given order.")
      .def(
          "export_milc",
          [](const Momenta& self, const SiteOrder* order, const AnyArray& out) {
            return export_array<3>("lamina.gauge.Momenta.export_milc", self, out, order,
                                   [](auto& own, const auto&... to) { own.export_milc(to...); });
          },
          nb::kw_only(), even_first, "out"_a = nb::none(),
          "The momenta with even sites first, or in the given order.")
      .def("copy_from", copy_from<Momenta>, "other"_a,
           "Take the momenta of another field on the same lattice.")
      .def("set_zero",
           [](const Momenta& self) {
             on_own(self, [](auto& own, const Exec& exec, auto /*zero*/) { own.set_zero(exec); });
           })
      .def_prop_ro("lattice", lattice_of<Momenta>)
      .def_prop_ro("dtype", [](const Momenta& self) -> DType { return dtype_of(self.real()); });
}

}  // namespace lamina::bindings::python
