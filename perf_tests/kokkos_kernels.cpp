// Kokkos Kernels' sum, dot and scale, on the sizes of reduce.cpp.
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas1_sum.hpp>

#include <lamina/reduce.hpp>

#include "bench.hpp"

namespace lamina::bench {
namespace {

/// Kokkos Kernels sums floats in float, which is exact for a few ones among zeros.
template <class Real>
Kokkos::View<Real*> sparse_ones(Index n) {
  const Kokkos::View<Real*> x("x", n);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, n),
      KOKKOS_LAMBDA(Index i) { x(i) = uniform(1, i) < 0.03 ? 1 : 0; });
  return x;
}

template <class Real>
void add_kokkos_kernels(Index length) {
  using Vector = Kokkos::View<Real*>;
  const auto add_call = [=](const std::string& call, const auto& prepare) {
    add("kokkos_kernels/" + call + "/" + precision<Real> + "/n:" + std::to_string(length),
        [=] { return prepare(sparse_ones<Real>(sized(length, 10007))); });
  };
  const auto checked = [](const Workload& workload, const Kokkos::View<Real>& result,
                          double total) {
    workload.call();
    Real value = 0;
    Kokkos::deep_copy(value, result);
    check(value, total, 0);
    return workload;
  };
  constexpr double bytes = sizeof(Real);

  add_call("sum", [=](const Vector& x) {
    const Kokkos::View<Real> result("result");
    const auto call = [=, exec = Exec()] { KokkosBlas::sum(exec, result, x); };
    return checked({call, bytes * x.size()}, result, sum(Exec(), x));
  });
  add_call("dot", [=](const Vector& x) {
    const Kokkos::View<Real> result("result");
    const Vector y = sparse_ones<Real>(x.size());
    const auto call = [=, exec = Exec()] { KokkosBlas::dot(exec, result, x, y); };
    return checked({call, 2 * bytes * x.size()}, result, dot(Exec(), x, y));
  });
  // It makes a factor of -1 a special case.
  add_call("scale", [=](const Vector& x) {
    const double before = sum(Exec(), x);
    KokkosBlas::scal(Exec(), x, Real{2}, x);
    check(sum(Exec(), x), 2 * before, 0);
    const auto call = [=, exec = Exec(), factor = Real{2}]() mutable {
      factor = 1 / factor;
      KokkosBlas::scal(exec, x, factor, x);
    };
    return Workload{call, 2 * bytes * x.size()};
  });
}

const Suite kokkos_kernels_suite([] {
  for (const Index n : {Index{100000}, Index{3000001}, Index{1} << 26, Index{1} << 28})
    add_kokkos_kernels<float>(n);
  add_kokkos_kernels<double>(Index{1} << 28);
});

}  // namespace
}  // namespace lamina::bench
