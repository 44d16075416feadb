// Dense sets of modes, and the plan's choice of a method beside each that it could have made.
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

#include "fourier/waves/plan_options.hpp"
#include "fourier_melt.hpp"

namespace lamina::bench::melt {
namespace {

using fourier::Method;

template <class Real>
Workload dense_modes(Index n, const std::vector<Miller>& miller) {
  const auto melt = std::make_shared<Melt<Real>>(n, miller);
  const auto call = [=] { melt->plan.modes(melt->exec, melt->rho, melt->particles()); };
  call();
  melt->check_modes();
  const auto count = static_cast<double>(melt->count);
  return {call, 4 * count * sizeof(Real), count};
}

template <class Real>
Workload dense_forces(Index n, const std::vector<Miller>& miller) {
  const auto melt = std::make_shared<Melt<Real>>(n, miller);
  // A derivative exp(-iφ) acts as a phase φ does.
  const auto derivatives = Kokkos::create_mirror_view(melt->rho);
  for (Index k = 0; k < melt->plan.size(); ++k) {
    melt->phases[k] = two_pi<double> * uniform(6, k);
    derivatives(k) = Kokkos::polar(Real{1}, static_cast<Real>(-melt->phases[k]));
  }
  Kokkos::deep_copy(melt->rho, derivatives);
  const auto call = [=] {
    melt->plan.mode_forces(melt->exec, melt->forces, melt->particles(), melt->rho);
  };
  call();
  melt->check_forces(1);
  const auto count = static_cast<double>(melt->count);
  return {call, 8 * count * sizeof(Real), count};
}

std::vector<Miller> sized_grid(int max_index) {
  return fourier::half_grid(static_cast<int>(sized(max_index, 7)));
}

template <class Real>
std::string dense_name(const std::string& call, Index n, int max_index) {
  return "fourier/" + call + "/" + precision<Real> + "/N:" + std::to_string(n) +
         "/max_index:" + std::to_string(max_index);
}

template <class Real>
void add_dense(Index n, int max_index) {
  add(dense_name<Real>("dense_modes", n, max_index),
      [=] { return dense_modes<Real>(n, sized_grid(max_index)); });
  add(dense_name<Real>("dense_forces", n, max_index),
      [=] { return dense_forces<Real>(n, sized_grid(max_index)); });
}

/// With its first call, which makes the grid.
void add_dense_plan(Index n, int max_index) {
  add(dense_name<float>("dense_plan", n, max_index), [=] {
    const std::vector<Miller> miller = sized_grid(max_index);
    const auto melt = std::make_shared<Melt<float>>(n, miller);
    const auto call = [=] {
      fourier::Plan<float>(melt->exec, triclinic, miller)
          .modes(melt->exec, melt->rho, melt->particles());
    };
    call();
    melt->check_modes();
    return Workload{call, 0, static_cast<double>(miller.size())};
  });
}

/// About the `count` shortest waves.
std::vector<Miller> shortest_waves(Index count) {
  const double q = std::cbrt(3 * two_pi<double> * two_pi<double> * static_cast<double>(count) /
                             triclinic.volume());
  return count < 3 ? std::vector<Miller>{{0, 1, 0}} : fourier::half_space(triclinic, q);
}

template <class Real>
void add_choice(Index n, Index k) {
  const double pairs = static_cast<double>(n) * static_cast<double>(k);
  const double most_pairs = on_device ? 1e12 : 3e9;
  const std::vector<std::pair<std::string, std::optional<Method>>> choices{
      {"chosen", {}},
      {"direct", Method::direct},
      {"separable", Method::separable},
      {"grid", Method::grid}};
  const std::string size =
      "/" + precision<Real> + "/N:" + std::to_string(n) + "/K:" + std::to_string(k) + "/";
  for (const auto& [name, method] : choices) {
    if (pairs > most_pairs && method && method != Method::grid) continue;

    const auto add_forced = [&, forced = method, suffix = size + name](const std::string& call,
                                                                       const auto prepare) {
      add(call + suffix, [=] {
        const fourier::detail::ForcedMethod while_planning(forced);
        return prepare(n, shortest_waves(sized(k, 40)));
      });
    };
    add_forced("fourier/choice/modes", dense_modes<Real>);
    if (method != Method::separable) add_forced("fourier/choice/forces", dense_forces<Real>);
  }
}

template <class Real>
void add_dense_sets() {
  for (const int max_index : {16, 32, 64}) add_dense<Real>(1'000'000, max_index);
  for (const Index n : {10'000, 100'000, 10'000'000}) add_dense<Real>(n, 32);
  if (std::getenv("LAMINA_BENCH_CHOICE") == nullptr) return;
  for (const Index n : {1'103, 8'009, 61'001, 470'021, 2'900'017, 9'700'003}) {
    for (const Index k : {1, 60, 210, 550, 1'700, 6'100, 33'000, 290'000, 2'100'000, 9'500'000}) {
      if (on_device || (n < 5'000'000 && k < 5'000'000)) add_choice<Real>(n, k);
    }
  }
}

const Suite dense_suite([] {
  add_dense_sets<float>();
  add_dense_sets<double>();
  add_dense_plan(1'000'000, 64);
});

}  // namespace
}  // namespace lamina::bench::melt
