#include <cmath>
#include <limits>
#include <tuple>

#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

using Complex = Kokkos::complex<double>;

template <class T, class Space = Exec>
using StridedView = Kokkos::View<const T*, Kokkos::LayoutStride, typename Space::memory_space>;

/// Values whose sum depends on the order of addition, from the generator's raw bits so that they
/// are the same with every standard library.
template <class T>
std::vector<T> rough_values(Index count, unsigned seed) {
  std::mt19937_64 engine(seed);
  const auto real = [&] {
    const auto fraction = static_cast<double>(static_cast<std::int64_t>(engine())) * 0x1p-63;
    return static_cast<real_t<T>>(std::ldexp(fraction, -static_cast<int>(engine() % 40)));
  };
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(engine());
    } else if constexpr (is_complex_v<T>) {
      value = T{real(), real()};
    } else {
      value = real();
    }
  }
  return values;
}

/// The values at every `stride`-th place from `lead` on, with other numbers between them.
template <class T, class Space = Exec>
struct Spread {
  Spread(const std::vector<T>& values, Index lead, Index stride) {
    std::vector<T> padded(lead + values.size() * stride, T(77));
    for (std::size_t i = 0; i < values.size(); ++i) padded[lead + i * stride] = values[i];
    storage = to_view<T*, Space>(padded);
    view =
        StridedView<T, Space>(storage.data() + lead, Kokkos::LayoutStride(values.size(), stride));
  }
  Kokkos::View<T*, Kokkos::LayoutRight, typename Space::memory_space> storage;
  StridedView<T, Space> view;
};

template <class T>
void expect_plain_dot(sum_t<T> found, const std::vector<T>& x, const std::vector<T>& y) {
  if constexpr (std::is_integral_v<T>) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < x.size(); ++i) total += std::uint64_t(x[i]) * std::uint64_t(y[i]);
    EXPECT_EQ(found, static_cast<sum_t<T>>(total));
  } else {
    Complex total = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Complex term = Kokkos::conj(Complex(x[i])) * Complex(y[i]);
      total += term;
      magnitude += Kokkos::abs(term);
    }
    EXPECT_LE(Kokkos::abs(Complex(found) - total), 1e-14 * magnitude);
  }
}

template <class T>
class Sums : public ::testing::Test {};
using Elements = ::testing::Types<float, double, Kokkos::complex<float>, Complex, int, unsigned,
                                  long long, std::uint64_t>;
TYPED_TEST_SUITE(Sums, Elements);

TYPED_TEST(Sums, MatchThePlainFormulaWithTheSameBitsInEveryLayoutAndOnTheHost) {
  using T = TypeParam;
  for (const Index n : {0, 1, 3, 1023, 4097, 70001}) {
    SCOPED_TRACE(n);
    const auto x = rough_values<T>(n, 1);
    const auto y = rough_values<T>(n, 2);
    const auto host_x = to_view<T*, HostExec>(x);
    const sum_t<T> total = sum(HostExec(), host_x);
    const sum_t<T> product = dot(HostExec(), host_x, to_view<T*, HostExec>(y));
    expect_plain_dot(total, std::vector<T>(n, T(1)), x);
    expect_plain_dot(product, x, y);
    for (const auto& [lead, stride] : {std::pair{0, 1}, {1, 1}, {2, 3}}) {
      const Spread<T> spread(x, lead, stride);
      EXPECT_EQ(sum(Exec(), spread.view), total);
      EXPECT_EQ(dot(Exec(), spread.view, to_view<T*>(y)), product);
    }
  }
}

TYPED_TEST(Sums, OfColumnsMatchThePlainFormulaWithTheSameBitsInEveryLayout) {
  using T = TypeParam;
  for (const auto& [rows, width, columns] : {std::tuple{0, 8, 6},
                                             {3001, 8, 6},
                                             {3001, 7, 6},
                                             {1300, 20, 19},
                                             {2, 9000, 8999},
                                             {5, 3, 0}}) {
    const auto values = rough_values<T>(Index{rows} * width, 3);
    const auto right = to_view<T**>(values, rows, width);
    const auto totals = sum_columns(Exec(), right, columns);
    ASSERT_EQ(totals.size(), std::size_t(columns));
    for (int column = 0; column < columns; ++column) {
      std::vector<T> entries(rows);
      for (int row = 0; row < rows; ++row) entries[row] = values[row * width + column];
      expect_plain_dot(totals[column], std::vector<T>(rows, T(1)), entries);
    }
    EXPECT_EQ(sum_columns(HostExec(), to_view<T**, HostExec>(values, rows, width), columns),
              totals);

    std::vector<T> transposed(values.size());
    for (int i = 0; i < rows * width; ++i) transposed[i % width * rows + i / width] = values[i];
    const auto storage = to_view<T*>(transposed);
    const auto result = to_view<sum_t<T>*>(std::vector<sum_t<T>>(columns, 5));
    sum_columns(Exec(), result, Kokkos::View<T**, Kokkos::LayoutLeft>(storage.data(), rows, width));
    EXPECT_EQ(to_vector(result), totals);
  }
}

TYPED_TEST(Sums, IntoAViewRoundTheWideResultOnce) {
  using T = TypeParam;
  const auto x = to_view<T*>(rough_values<T>(5000, 4));
  const Kokkos::View<T> narrow("narrow");
  const Kokkos::View<sum_t<T>> wide("wide");
  sum(Exec(), narrow, x);
  sum(Exec(), wide, x);
  EXPECT_EQ(to_vector(wide)[0], sum(Exec(), x));
  EXPECT_EQ(to_vector(narrow)[0], static_cast<T>(sum(Exec(), x)));
  dot(Exec(), narrow, x, x);
  EXPECT_EQ(to_vector(narrow)[0], static_cast<T>(dot(Exec(), x, x)));
}

/// The documented order, written as plainly as possible.
double sum_in_order(const std::vector<double>& terms, std::size_t row) {
  std::vector<double> sums(row);
  for (std::size_t i = 0; i < terms.size(); ++i) sums[i % row] += terms[i];
  for (; row > 1; row /= 2) {
    for (std::size_t i = 0; i < row / 2; ++i) sums[i] = sums[2 * i] + sums[2 * i + 1];
  }
  return sums[0];
}

TEST(Sum, FollowsAnOrderThatKnowsNoThreadCount) {
  const std::size_t row = 512;
  const auto x = rough_values<double>(300 * 4 * row, 5);
  std::vector<double> chunks;
  for (auto first = x.begin(); first != x.end(); first += 4 * row) {
    chunks.push_back(sum_in_order({first, first + 4 * row}, row));
  }
  EXPECT_EQ(sum(Exec(), to_view<double*>(x)), sum_in_order(chunks, 256));
}

TEST(Sum, AccumulatesInAWiderType) {
  const Kokkos::View<float*> ones("ones", 1 << 26);
  Kokkos::deep_copy(ones, 1.0F);
  EXPECT_EQ(sum(Exec(), ones), 0x1p26);
  const auto large = to_view<int*>(std::vector<int>(3, std::numeric_limits<int>::min()));
  EXPECT_EQ(sum(Exec(), large), -3 * (std::int64_t{1} << 31));
}

TEST(Sum, CountsBeyond2To31Elements) {
  const Index n = (Index{1} << 31) + 12345;
  const auto one = to_view<int*>(std::vector<int>{1});
  const detail::Strided<const int, 1> repeated{one.data(), {n}, {0}};
  Index total = 0;
  detail::Sums<int, Exec>::sum(Exec(), detail::to_host(&total), repeated, {});
  EXPECT_EQ(total, n);
}

TEST(Sum, PropagatesNanAndInfinityButNotFromPadding) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(std::isnan(sum(Exec(), to_view<float*>(std::vector{1.0, nan}))));
  EXPECT_EQ(sum(Exec(), to_view<float*>(std::vector{1.0, infinity})), infinity);
  const auto row = to_view<float**>(std::vector{1., 2., 3., 4., 5., 6., nan, nan}, 1, 8);
  EXPECT_EQ(sum_columns(Exec(), row, 6), (std::vector{1., 2., 3., 4., 5., 6.}));
}

TEST(Sum, KeepsSubnormals) {
  const float tiny = std::numeric_limits<float>::denorm_min();
  EXPECT_EQ(sum(Exec(), to_view<float*>(std::vector(3, tiny))), 3.0 * tiny);
}

TEST(Sum, RefusesMismatchedExtentsAndLeavesTheResult) {
  const Kokkos::View<float*> x("x", 4);
  const Kokkos::View<float**> table("table", 4, 2);
  const auto result = to_view<double*>(std::vector{7.0, 7.0, 7.0});
  const auto shorter = Kokkos::subview(x, std::pair(0, 3));
  EXPECT_TRUE(refuses([&] { dot(Exec(), Kokkos::subview(result, 0), x, shorter); },
                      {"lamina::dot", "y.extent(0) = 3", "x.extent(0) = 4"}));
  EXPECT_TRUE(refuses([&] { sum_columns(Exec(), result, table); },
                      {"lamina::sum_columns", "result.extent(0) = 3"}));
  EXPECT_TRUE(refuses([&] { (void)sum_columns(Exec(), table, -1); }, {"columns = -1"}));
  EXPECT_EQ(to_vector(result), (std::vector{7.0, 7.0, 7.0}));
}

TEST(Sum, OfColumnsMayGoInThePaddingButNotInTheColumns) {
  const auto x = to_view<double**>(std::vector(600 * 601, 1), 600, 601);
  const auto column = [&](int c) { return Kokkos::subview(x, Kokkos::ALL, c); };
  EXPECT_TRUE(refuses([&] { sum_columns(Exec(), column(599), x); }, {"result", "memory with x"}));
  sum_columns(Exec(), column(600), x);
  EXPECT_EQ(sum(Exec(), column(600)), 600 * 600);
}

TEST(Sum, RefusesViewsThatWereNeverAllocated) {
  const Kokkos::View<float*> x("x", 4);
  EXPECT_TRUE(
      refuses([&] { sum(Exec(), Kokkos::View<double>(), x); }, {"lamina::sum", "result = null"}));
  EXPECT_TRUE(refuses([&] { (void)dot(Exec(), x, Kokkos::View<float[4]>()); }, {"y = null"}));
  EXPECT_TRUE(refuses([&] { scale(Exec(), Kokkos::View<float[4]>(), 2); }, {"x = null"}));
  EXPECT_EQ(sum(Exec(), Kokkos::View<float*>()), 0);
}

TEST(Sum, WaitsOnlyToReturnAValueAndOnlyOnItsInstance) {
  const Exec exec = separate_instance();
  const Kokkos::View<float*> x("x", 100000);
  const Kokkos::View<float**> table("table", 5000, 3);
  const Kokkos::View<double*> result("result", 3);
  EXPECT_EQ(sum(exec, x), 0);
  EXPECT_TRUE(only_launches(exec, [&] {
    sum(exec, Kokkos::subview(result, 0), x);
    dot(exec, Kokkos::subview(result, 1), x, x);
    sum_columns(exec, result, table);
    scale(exec, x, 2);
  }));
  const Activity activity = record(exec, [&] { EXPECT_EQ(dot(exec, x, x), 0); });
  EXPECT_EQ(activity.kernels.size(), 1U);
  EXPECT_LE(activity.fences.size(), 1U);
  EXPECT_TRUE(activity.allocations.empty() && activity.strays.empty());
}

TYPED_TEST(Sums, ScaleTouchesExactlyTheElementsOfItsView) {
  using T = TypeParam;
  for (const auto& [n, lead, stride] : {std::tuple{0, 0, 1}, {2, 1, 1}, {9001, 3, 1}, {99, 1, 2}}) {
    std::vector<T> values(n);
    std::vector<T> tripled(n);
    for (int i = 0; i < n; ++i) {
      values[i] = T(i);
      tripled[i] = T(i) * T(3);
    }
    const Spread<T> x(values, lead, stride);
    scale(Exec(), Kokkos::View<T*, Kokkos::LayoutStride>(x.storage.data() + lead, x.view.layout()),
          3);
    EXPECT_EQ(to_vector(x.storage), to_vector(Spread<T>(tripled, lead, stride).storage));
  }
}

TEST(Scale, IsATrueMultiply) {
  const auto reals = to_view<float*>(std::vector{std::nan(""), -1.0});
  scale(Exec(), reals, 0.0);
  EXPECT_TRUE(std::isnan(to_vector(reals)[0]));
  EXPECT_TRUE(std::signbit(to_vector(reals)[1]));

  const double infinity = std::numeric_limits<double>::infinity();
  const auto numbers = to_view<Complex*>(std::vector<Complex>{{1, 2}, {infinity, 1}});
  scale(Exec(), numbers, 2);
  EXPECT_EQ(to_vector(numbers)[1], Complex(infinity, 2));
  scale(Exec(), numbers, Kokkos::complex<float>(0, 1));
  EXPECT_EQ(to_vector(numbers)[0], Complex(-4, 2));

  const auto integers = to_view<int*>(std::vector{5, 1 << 30});
  scale(Exec(), integers, -4);
  EXPECT_EQ(to_vector(integers), (std::vector{-20, 0}));
}

}  // namespace
}  // namespace lamina::test
