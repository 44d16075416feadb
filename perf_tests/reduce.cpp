#include <lamina/reduce.hpp>

#include "bench.hpp"

namespace lamina::bench {
namespace {

constexpr Index long_length = Index{1} << 28;
constexpr Index host_length = Index{1} << 26;

template <class Real>
Kokkos::View<Real*> random_array(Index n, std::uint64_t seed) {
  Kokkos::View<Real*> x(Kokkos::view_alloc(Kokkos::WithoutInitializing, "x"), n);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, n),
      KOKKOS_LAMBDA(Index i) { x(i) = static_cast<Real>(uniform(seed, i)); });
  return x;
}

/// Elements lead, lead + stride, ... of a random array.
template <class Real>
struct Operand {
  Operand(Index n, std::uint64_t seed, Index lead = 0, Index stride = 1)
      : storage(random_array<Real>(lead + n * stride, seed)),
        view(storage.data() + lead, Kokkos::LayoutStride(n, stride)) {}
  Kokkos::View<Real*> storage;
  Kokkos::View<Real*, Kokkos::LayoutStride> view;
};

/// The obvious kernels, accumulating in double as the definition asks.
template <class X>
double plain_sum(const X& x) {
  double total = 0;
  Kokkos::parallel_reduce(
      x.extent(0), KOKKOS_LAMBDA(Index i, double& partial) { partial += x(i); }, total);
  return total;
}

template <class X>
double plain_dot(const X& x, const X& y) {
  double total = 0;
  Kokkos::parallel_reduce(
      x.extent(0), KOKKOS_LAMBDA(Index i, double& partial) { partial += double{x(i)} * y(i); },
      total);
  return total;
}

void check_total(double value, double expected) { check(value, expected, 1e-9 * expected); }

double value_of(const Kokkos::View<double>& result) {
  double value = 0;
  Kokkos::deep_copy(value, result);
  return value;
}

template <class Real>
void add_reduce(const std::string& call, Index n, const std::function<Workload(Index)>& prepare,
                const std::string& layout = "") {
  add(call + "/" + precision<Real> + layout + "/n:" + std::to_string(n),
      [=] { return prepare(sized(n, 10007)); });
}

template <class Real>
void add_sum_and_dot(Index length, const std::string& layout = "", Index lead = 0,
                     Index stride = 1) {
  const double element_bytes = sizeof(Real) * stride;
  add_reduce<Real>(
      "reduce/sum", length,
      [=](Index n) {
        const Operand<Real> x(n, 1, lead, stride);
        const Kokkos::View<double> result("result");
        const auto call = [=, exec = Exec()] { sum(exec, result, x.view); };
        call();
        check_total(value_of(result), plain_sum(x.view));
        return Workload{call, element_bytes * n};
      },
      layout);
  add_reduce<Real>(
      "reduce/dot", length,
      [=](Index n) {
        const Operand<Real> x(n, 1, lead, stride);
        const Operand<Real> y(n, 2, lead, stride);
        const Kokkos::View<double> result("result");
        const auto call = [=, exec = Exec()] { dot(exec, result, x.view, y.view); };
        call();
        check_total(value_of(result), plain_dot(x.view, y.view));
        return Workload{call, 2 * element_bytes * n};
      },
      layout);
}

template <class Real>
void add_scale(Index length) {
  add_reduce<Real>("reduce/scale", length, [](Index n) {
    const auto x = random_array<Real>(n, 1);
    const double before = plain_sum(x);
    const auto call = [=, exec = Exec()] { scale(exec, x, -1); };
    call();
    check_total(-plain_sum(x), before);
    return Workload{call, 2.0 * sizeof(Real) * n};
  });
}

void add_to_host(Index length) {
  add_reduce<float>("reduce/sum_to_host", length, [](Index n) {
    const auto x = random_array<float>(n, 1);
    const auto call = [=, exec = Exec()] { return sum(exec, x); };
    check_total(call(), plain_sum(x));
    return Workload{call, 4.0 * n};
  });
  add_reduce<float>("reduce/dot_to_host", length, [](Index n) {
    const auto x = random_array<float>(n, 1);
    const auto y = random_array<float>(n, 2);
    const auto call = [=, exec = Exec()] { return dot(exec, x, y); };
    check_total(call(), plain_dot(x, y));
    return Workload{call, 8.0 * n};
  });
}

void add_columns(const std::string& shape, Index length, int columns, int width) {
  add("reduce/sum_columns/f32" + shape + "/rows:" + std::to_string(length), [=] {
    const Index rows = sized(length, 1009);
    const auto storage = random_array<float>(rows * width, 1);
    const Kokkos::View<float**, Kokkos::LayoutRight> x(storage.data(), rows, width);
    const Kokkos::View<double*> result("result", columns);
    sum_columns(Exec(), result, x);
    check_total(value_of(Kokkos::subview(result, columns - 1)),
                plain_sum(Kokkos::subview(x, Kokkos::ALL, columns - 1)));
    return Workload{[result, x, storage, exec = Exec()] { sum_columns(exec, result, x); },
                    4.0 * width * rows};
  });
}

void add_fixed_point(Index length) {
  for (const bool encodes : {true, false}) {
    add_reduce<double>(
        encodes ? "reduce/to_fixed_point" : "reduce/from_fixed_point", length, [=](Index n) {
          const auto x = random_array<double>(n, 1);
          const Kokkos::View<FixedPoint*> fixed("fixed", n);
          const double total = plain_sum(x);
          const auto encode = [=, exec = Exec()] { to_fixed_point(exec, fixed, x); };
          const auto decode = [=, exec = Exec()] { from_fixed_point(exec, x, fixed); };
          encode();
          decode();
          check_total(plain_sum(x), total);
          return encodes ? Workload{encode, 24.0 * n} : Workload{decode, 16.0 * n};
        });
  }
}

void add_baselines() {
  add_reduce<float>("plain/reduce/sum", host_length, [](Index n) {
    const auto x = random_array<float>(n, 1);
    check_total(plain_sum(x), sum(Exec(), x));
    return Workload{[=] { plain_sum(x); }, 4.0 * n};
  });
  add_reduce<float>("plain/reduce/dot", host_length, [](Index n) {
    const auto x = random_array<float>(n, 1);
    const auto y = random_array<float>(n, 2);
    check_total(plain_dot(x, y), dot(Exec(), x, y));
    return Workload{[=] { plain_dot(x, y); }, 8.0 * n};
  });
  // The memory speed that every other benchmark is compared with.
  add_reduce<double>("copy/array", on_device ? long_length : host_length, [](Index n) {
    const auto from = random_array<double>(n, 1);
    const Kokkos::View<double*> to("to", n);
    const auto call = [=, exec = Exec()] { Kokkos::deep_copy(exec, to, from); };
    call();
    check_total(plain_sum(to), plain_sum(from));
    return Workload{call, 16.0 * n};
  });
}

const Suite reduce_suite([] {
  add_baselines();
  for (const Index n : {Index{100}, Index{100000}, Index{3000001}, host_length, long_length}) {
    add_sum_and_dot<float>(n);
    add_scale<float>(n);
  }
  add_sum_and_dot<double>(long_length);
  add_scale<double>(long_length);
  add_sum_and_dot<float>(host_length, "/unaligned", 1);
  add_sum_and_dot<float>(host_length, "/stride:2", 0, 2);
  add_to_host(100000);
  add_columns("", Index{1} << 25, 6, 8);
  add_columns("", Index{1} << 19, 6, 8);
  add_columns("/columns:3", 30000001, 3, 3);
  add_columns("/columns:1000", 100001, 1000, 1000);
  add_fixed_point(host_length);
});

}  // namespace
}  // namespace lamina::bench
