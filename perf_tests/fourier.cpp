#include <memory>
#include <string>

#include "fourier_melt.hpp"

namespace lamina::bench::melt {
namespace {

using fourier::Normalization;

template <class Real>
std::string name_of(const std::string& call, Index n, Index k) {
  return call + "/" + precision<Real> + "/N:" + std::to_string(n) + "/K:" + std::to_string(k);
}

enum class Modes { miller, per_volume, fixed, scattered };

template <class Real>
std::shared_ptr<Melt<Real>> make_melt(Index n, Index k, Modes kind) {
  const std::vector<Miller> miller = random_miller(k, kind == Modes::scattered ? 200 : 8);
  if (kind != Modes::fixed) {
    return std::make_shared<Melt<Real>>(
        n, miller, std::vector<double>(),
        kind == Modes::per_volume ? Normalization::per_volume : Normalization::per_particle);
  }
  std::vector<Vector> vectors(k);
  std::vector<double> phases(k);
  for (Index i = 0; i < k; ++i) {
    const auto index = [&](int axis) { return 16 * uniform(4, 3 * i + axis) - 8; };
    vectors[i] = triclinic.wave_vector({index(0), index(1), index(2)});
    phases[i] = two_pi<double> * uniform(5, i);
  }
  return std::make_shared<Melt<Real>>(n, vectors, phases);
}

template <class Real>
using Call = std::function<void(Melt<Real>&)>;

/// `reals` is the least memory traffic for one particle.
template <class Real>
void add_call(const std::string& call_name, Index n, Index k, Modes kind, int reals,
              const Call<Real>& call, const Call<Real>& verify) {
  add(name_of<Real>(call_name, n, k), [=] {
    const auto melt = make_melt<Real>(n, k, kind);
    call(*melt);
    verify(*melt);
    const auto count = static_cast<double>(melt->count);
    return Workload{[=] { call(*melt); }, count * reals * sizeof(Real),
                    count * static_cast<double>(k)};
  });
}

template <class Real>
void add_modes(const std::string& name, Index n, Index k, Modes kind = Modes::miller) {
  add_call<Real>(
      name, n, k, kind, 4, [](Melt<Real>& m) { m.plan.modes(m.exec, m.rho, m.particles()); },
      &Melt<Real>::check_modes);
}

template <class Real>
void add_forces(const std::string& name, Index n, Index k, Modes kind = Modes::miller) {
  add_call<Real>(
      name, n, k, kind, 8,
      [](Melt<Real>& m) { m.plan.forces(m.exec, m.forces, m.particles(), bias); },
      &Melt<Real>::check_biased_forces);
}

template <class Real>
void add_structure_factor(const std::string& name, Index n, int max_index, int partial_types) {
  add(name + "/" + precision<Real> + "/N:" + std::to_string(n) +
          "/max_index:" + std::to_string(max_index),
      [=] {
        std::vector<Miller> grid;
        for (int h = -max_index; h <= max_index; ++h) {
          for (int k = -max_index; k <= max_index; ++k) {
            for (int l = 0; l <= max_index; ++l) grid.push_back({h, k, l});
          }
        }
        const auto melt = std::make_shared<Melt<Real>>(n, std::vector{grid.back()});
        const auto structure = std::make_shared<fourier::StructureFactor<Real>>(
            melt->exec, triclinic, grid,
            fourier::StructureFactorOptions{fourier::equal_shells(0, 2, 50), partial_types});
        // A new average each time, fetched to the host with its shells.
        const auto measure = [=] {
          structure->reset();
          structure->add_frame(melt->exec, melt->particles());
          return structure->total(melt->exec).values.back();
        };
        const auto count = static_cast<double>(melt->count);
        check(std::sqrt(measure() * count), Kokkos::abs(melt->expected_mode(0)),
              melt->mode_tolerance());
        return Workload{measure, 4 * count * sizeof(Real), count * grid.size()};
      });
}

/// The definitions as the obvious kernels.
template <class Real>
struct Plain {
  explicit Plain(const Melt<Real>& melt)
      : positions(melt.positions),
        forces(melt.forces),
        amplitudes(melt.amplitudes),
        rho(melt.rho),
        q("q", melt.plan.size(), 3) {
    const std::vector<Vector> vectors = melt.plan.wave_vectors();
    const auto host = Kokkos::create_mirror_view(q);
    for (std::size_t i = 0; i < q.size(); ++i)
      host.data()[i] = static_cast<Real>(vectors[i / 3][i % 3]);
    Kokkos::deep_copy(q, host);
  }

  KOKKOS_FUNCTION Real amplitude(Index j) const {
    return amplitudes(Kokkos::bit_cast<Kokkos::Array<int, sizeof(Real) / 4>>(positions(j, 3))[0]);
  }

  KOKKOS_FUNCTION Real theta(Index j, Index k) const {
    return q(k, 0) * positions(j, 0) + q(k, 1) * positions(j, 1) + q(k, 2) * positions(j, 2);
  }

  /// One team for each mode.
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team) const {
    const Index k = team.league_rank();
    Kokkos::complex<Real> total;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, positions.extent(0)),
        [&](Index j, Kokkos::complex<Real>& sum) {
          const Real angle = theta(j, k);
          sum += amplitude(j) * Kokkos::complex<Real>(Kokkos::cos(angle), Kokkos::sin(angle));
        },
        total);
    if (team.team_rank() == 0) rho(k) = total;
  }

  /// One thread for each particle.
  KOKKOS_FUNCTION void operator()(Index j) const {
    Real sum[4] = {};
    for (Index k = 0; k < q.extent_int(0); ++k) {
      const Real sin = Kokkos::sin(theta(j, k));
      for (int i = 0; i < 3; ++i) sum[i] += q(k, i) * sin;
    }
    const Real weight = static_cast<Real>(bias) / positions.extent(0) * amplitude(j);
    for (int i = 0; i < 4; ++i) forces(j, i) = weight * sum[i];
  }

  Rows<Real> positions, forces;
  Kokkos::View<Real*> amplitudes;
  Kokkos::View<Kokkos::complex<Real>*> rho;
  Rows<Real> q;
};

template <class Real>
void add_plain(Index n, Index k) {
  for (const bool is_modes : {true, false}) {
    add(name_of<Real>(is_modes ? "plain/fourier/modes" : "plain/fourier/forces", n, k), [=] {
      const auto melt = make_melt<Real>(n, k, Modes::miller);
      const auto call = [=, plain = Plain<Real>(*melt)] {
        if (is_modes) {
          Kokkos::parallel_for("plain", Kokkos::TeamPolicy<Exec>(k, Kokkos::AUTO), plain);
        } else {
          Kokkos::parallel_for("plain", Kokkos::RangePolicy<Exec>(0, melt->count), plain);
        }
      };
      call();
      is_modes ? melt->check_modes() : melt->check_biased_forces();
      return Workload{call, 0, static_cast<double>(melt->count * k)};
    });
  }
}

template <class Real>
void add_targets() {
  const std::vector<std::array<Index, 2>> sizes{{10000, 3},      {1000000, 16}, {1000000, 256},
                                                {1000000, 4096}, {16000000, 1}, {16000000, 3},
                                                {16000000, 16},  {100000, 256}};
  for (const auto& [n, k] : sizes) add_modes<Real>("fourier/modes", n, k);
  for (const auto& [n, k] : sizes) add_forces<Real>("fourier/forces", n, k);
  add_modes<Real>("fourier/modes_fixed_q", 1000000, 256, Modes::fixed);
  add_structure_factor<Real>("fourier/structure_factor", 1000000, 16, 0);
  add_plain<Real>(100000, 256);
}

/// Sizes that nothing was tuned for, on both sides of the change of method.
template <class Real>
void add_sweep() {
  const Index most_pairs = on_device ? 100'000'000'000 : 2'000'000'000;
  for (const Index n : {1009, 7001, 50021, 300007, 2000003, 9999991}) {
    for (const Index k : {1, 7, 41, 190, 430, 900, 2300, 9973}) {
      if (n * k > most_pairs) continue;
      add_modes<Real>("fourier/sweep/modes", n, k);
      add_forces<Real>("fourier/sweep/forces", n, k);
    }
  }
}

template <class Real>
void check_order_parameter(Melt<Real>& m, double s) {
  double sum = 0;
  for (Index k = 0; k < m.plan.size(); ++k) sum += m.expected_mode(k).real();
  check(s * static_cast<double>(m.count), sum, m.plan.size() * m.mode_tolerance());
}

template <class Real>
void add_other_calls(Index n, Index k) {
  using M = Melt<Real>;
  const fourier::HarmonicUmbrella umbrella{10, 0.5};
  add_modes<Real>("fourier/modes_high_index", n, k, Modes::scattered);
  add_call<Real>(
      "fourier/order_parameter", n, k, Modes::miller, 4,
      [](M& m) { m.plan.order_parameter(m.exec, m.s, m.particles()); },
      [](M& m) { check_order_parameter(m, m.fetch(m.s.data())); });
  add_call<Real>(
      "fourier/biased_step", n, k, Modes::per_volume, 12,
      [=](M& m) {
        m.plan.follow_box(triclinic);
        m.plan.biased_step(m.exec, {m.forces, m.virial}, m.s, m.particles(), umbrella);
      },
      [=](M& m) { m.check_forces(umbrella(m.fetch(m.s.data())) / triclinic.volume()); });
  add_call<Real>(
      "fourier/forces_and_virial", n, k, Modes::fixed, 8,
      [](M& m) {
        m.plan.forces(m.exec, {m.forces, m.virial}, m.particles(), bias);
      },
      &M::check_biased_forces);
  add_call<Real>(
      "fourier/particle_virials", n, k, Modes::fixed, 14,
      [](M& m) {
        m.plan.forces(m.exec, {m.forces, {}, m.particle_virials()}, m.particles(), bias);
      },
      &M::check_biased_forces);
  add_call<Real>(
      "fourier/mode_forces", n, k, Modes::miller, 8,
      [](M& m) { m.plan.mode_forces(m.exec, m.forces, m.particles(), m.ones); },
      [](M& m) { m.check_forces(1); });
  add_call<Real>(
      "fourier/modes_strided", n, k, Modes::miller, 4,
      [](M& m) { m.plan.modes(m.exec, m.rho, m.columns()); }, &M::check_modes);
  add_call<Real>(
      "fourier/forces_strided", n, k, Modes::miller, 7,
      [](M& m) {
        const auto particles = m.columns();
        m.plan.forces(m.exec, m.force_columns, particles, bias);
      },
      [](M& m) {
        Kokkos::deep_copy(Kokkos::subview(m.forces, Kokkos::ALL, 0),
                          Kokkos::subview(m.force_columns, Kokkos::ALL, 0));
        m.check_biased_forces();
      });
  const std::vector<Miller> miller = random_miller(k, 8);
  add_call<Real>(
      "fourier/one_call/modes", n, k, Modes::miller, 4,
      [=](M& m) { fourier::modes(m.exec, m.rho, m.particles(), triclinic, miller); },
      &M::check_modes);
  add_call<Real>(
      "fourier/one_call/order_parameter", n, k, Modes::miller, 4,
      [=](M& m) { m.result = fourier::order_parameter(m.exec, m.particles(), triclinic, miller); },
      [](M& m) { check_order_parameter(m, m.result); });
  add_call<Real>(
      "fourier/one_call/forces", n, k, Modes::miller, 8,
      [=](M& m) { fourier::forces(m.exec, m.forces, m.particles(), bias, triclinic, miller); },
      &M::check_biased_forces);
}

void add_set_up(int max_index) {
  const std::string size = "/f64/max_index:" + std::to_string(max_index);
  const auto count = static_cast<double>(std::pow(2 * max_index + 1, 3) - 1) / 2;
  add("fourier/plan" + size, [=] {
    const auto build = [grid = fourier::half_grid(max_index)] {
      return static_cast<double>(fourier::Plan<double>(Exec(), triclinic, grid).size());
    };
    check(build(), count, 0);
    return Workload{build, 0, count};
  });
  add("fourier/half_space" + size, [=] {
    const auto list = [=] { return fourier::half_space({1, 1, 1}, two_pi<double> * max_index); };
    check(list().back()[0], max_index, 0);
    return Workload{list, 0, count};
  });
  add("fourier/squared_modes" + size, [=] {
    const auto melt = std::make_shared<Melt<double>>(1000, fourier::half_grid(max_index));
    const auto call = [=] { fourier::squared_modes(melt->exec, melt->s, melt->rho, melt->ones); };
    call();
    check(melt->fetch(melt->s.data()), count, 0);
    return Workload{call, 32 * count, count};
  });
}

const Suite suite([] {
  add_targets<float>();
  add_targets<double>();
  add_sweep<float>();
  add_sweep<double>();
  add_other_calls<float>(1009, 3);
  add_other_calls<float>(3000017, 13);
  add_other_calls<double>(3000017, 13);
  add_structure_factor<float>("fourier/structure_factor_partials", 200003, 11, 2);
  for (const int max_index : {1, 12, 26}) add_set_up(max_index);
});

}  // namespace
}  // namespace lamina::bench::melt
