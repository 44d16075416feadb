#include <memory>

#include "gauge_plain.hpp"

namespace lamina::bench::gauge_inputs {
namespace {

constexpr double eb3 = 0.01;
constexpr int every_direction = -1;

struct ForceCase {
  std::string kind;
  gauge::Extents extents;
  int paths;
  int reals = 18;

  bool is_general() const { return kind == "force_general"; }
  double scale() const { return kind == "force_non_unitary" ? 1.01 : 1; }
  int direction() const { return kind == "force_one_direction" ? 3 : every_direction; }

  template <class Real>
  std::string name() const {
    return "gauge/" + kind + "/" + precision<Real> + "/reals:" + std::to_string(reals) + "/" +
           size_name(extents) + "/paths:" + std::to_string(paths);
  }

  gauge::Lattice lattice() const {
    return gauge::Lattice(
        sized_extents(extents),
        {world(), {}, kind == "force_loopback" ? std::vector{3} : std::vector<int>{}});
  }

  gauge::PathTable table() const {
    auto standard = (paths == 6    ? gauge::wilson()
                     : paths == 24 ? gauge::iwasaki()
                                   : gauge::one_loop_symanzik(0.86))
                        .path_table();
    if (!is_general()) return standard;
    std::array<std::vector<gauge::Path>, 4> changed;
    for (int mu = 0; mu < 4; ++mu) {
      changed[mu] = standard.paths(mu);
      for (int i = 0; i < paths; ++i) changed[mu][i].coefficient = uniform(12, i) - 0.5;
    }
    return gauge::PathTable(changed);
  }
};

/// Compares some momenta, after one update from zero, with the formula in double precision.
/// `index_of(rank, parity)` is the place of a site of the block in `momenta`.
template <class Real, class IndexOf>
void check_momenta(const ForceCase& work, const gauge::Lattice& lattice, const Flat<Real>& momenta,
                   const IndexOf& index_of) {
  const auto paths = plain_paths(work.table());
  for (int sample = 0; sample < 32; ++sample) {
    const Index last = lattice.local_volume() - 1;
    const Index rank =
        sample < 8 ? sample / 4 * last : static_cast<Index>(uniform(13, sample) * last);
    const int mu = work.direction() == every_direction ? sample % 4 : work.direction();
    Point x = point_of(rank, to_point(lattice.local_extents()));
    for (int axis = 0; axis < 4; ++axis) x[axis] += lattice.local_origin()[axis];
    std::array<double, 9> expected{};
    plain_update(expected.data(), SeededLink{work.scale()}, to_point(lattice.extents()), x, mu,
                 paths.data(), work.paths, eb3);
    const Index first = 10 * (4 * index_of(rank, (x[0] + x[1] + x[2] + x[3]) % 2) + mu);
    for (int k = 0; k < 9; ++k) {
      check(element(momenta.data(), first + k), expected[k],
            eb3 * (sizeof(Real) == 4 ? 2e-5 : 1e-13));
    }
  }
}

template <class Real>
struct ForceData {
  gauge::Links<Real> links;
  gauge::Momenta<Real> momenta;
  gauge::Force<Real> force;
};

template <class Real>
Workload prepare_force(const ForceCase& work) {
  const gauge::Lattice lattice = work.lattice();
  const auto table = work.table();
  const auto data = std::make_shared<ForceData<Real>>(
      ForceData<Real>{seeded_links<Real>(lattice, work.reals, work.scale()),
                      {Exec(), lattice},
                      {Exec(), lattice, table}});
  std::function<void()> call = [data] {
    data->force.update(Exec(), data->momenta, data->links, eb3);
  };
  if (work.direction() != every_direction) {
    call = [data, mu = work.direction()] {
      data->force.update(Exec(), data->momenta, data->links, eb3, mu);
    };
  } else if (work.kind == "force_one_call") {
    call = [data, table] { gauge::update_momenta(Exec(), data->momenta, data->links, table, eb3); };
  }

  call();
  const Index sites = lattice.local_volume();
  const Flat<Real> result("momenta", 40 * sites);
  data->momenta.export_milc(Exec(), result);
  check_momenta(work, lattice, result,
                [&](Index rank, int parity) { return parity * sites / 2 + rank / 2; });
  const int reals_moved =
      (data->links.is_unitary() ? 48 : 72) + (work.direction() == every_direction ? 72 : 18);
  return {call, static_cast<double>(sites * reals_moved * sizeof(Real)),
          static_cast<double>(sites)};
}

template <class Real>
Workload prepare_plain(const ForceCase& work) {
  const gauge::Lattice lattice(sized_extents(work.extents));
  auto paths = plain_paths(work.table());
  const PlainForce<Real> kernel{Flat<Real>("momenta", 40 * lattice.volume()),
                                seeded_array<Real>(lattice), Flat<PlainPath>("paths", paths.size()),
                                to_point(lattice.extents()), static_cast<Real>(eb3)};
  Kokkos::deep_copy(kernel.paths,
                    Kokkos::View<PlainPath*, Kokkos::HostSpace>(paths.data(), paths.size()));
  const auto call = [kernel, count = 4 * lattice.volume()] {
    Kokkos::parallel_for("plain", Kokkos::RangePolicy<Exec>(0, count), kernel);
  };
  call();
  check_momenta(work, lattice, kernel.momenta, [](Index rank, int /*parity*/) { return rank; });
  return {call, 0, static_cast<double>(lattice.volume())};
}

constexpr gauge::Extents hypercube(int extent) { return {extent, extent, extent, extent}; }

template <class Real>
void add_forces() {
  std::vector<ForceCase> cases;
  for (const int paths : {6, 24, 48}) {
    for (const auto& extents :
         {hypercube(8), hypercube(16), hypercube(24), hypercube(32), gauge::Extents{24, 24, 24, 48},
          gauge::Extents{48, 48, 48, 12}, gauge::Extents{18, 22, 14, 26}}) {
      cases.push_back({"force", extents, paths});
    }
    cases.push_back({"force", hypercube(32), paths, 12});
  }
  for (const char* kind : {"force_general", "force_non_unitary", "force_one_direction",
                           "force_loopback", "force_one_call"}) {
    cases.push_back({kind, hypercube(32), 48});
  }
  cases.push_back({"force_one_call", hypercube(8), 48});
  for (const ForceCase& work : cases) {
    add(work.name<Real>(), [work] { return prepare_force<Real>(work); });
  }

  for (const int paths : {6, 48}) {
    const ForceCase work{"force", hypercube(16), paths};
    add("plain/" + work.name<Real>(), [work] { return prepare_plain<Real>(work); });
  }
}

const Suite force_suite([] {
  add_forces<float>();
  add_forces<double>();
});

}  // namespace
}  // namespace lamina::bench::gauge_inputs
