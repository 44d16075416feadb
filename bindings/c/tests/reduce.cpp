#include <numeric>

#include "c/tests/fixture.hpp"

namespace lamina::test::c {

namespace {

TEST_IN_BOTH_MEMORIES(CReduce);

TEST_P(CReduce, SumsScalesAndConverts) {
  const auto x = numbers<float>({1, 2, 3, 4, 5, 6}, {6});
  const auto total = filled(0.0, {});
  EXPECT_OK(lamina_dot(context, total, x, x));
  EXPECT_THAT(total.values(), ElementsAre(91));
  double factor = 0.5;
  EXPECT_OK(lamina_scale(context, x, describe(&factor, {})));
  float narrow = 0;
  EXPECT_OK(lamina_sum(context, describe(&narrow, {}), x));
  EXPECT_EQ(narrow, 10.5F);

  const auto fixed = filled<std::int64_t>(0, {6});
  const auto back = filled(0.0, {6});
  EXPECT_OK(lamina_to_fixed_point(context, fixed, x));
  EXPECT_EQ(fixed.values()[0], std::int64_t{1} << 31);
  EXPECT_OK(lamina_from_fixed_point(context, back, fixed));
  EXPECT_THAT(back.values(), ElementsAre(0.5, 1, 1.5, 2, 2.5, 3));

  const auto columns = filled<std::int64_t>(0, {2});
  EXPECT_OK(lamina_sum_columns(context, columns, numbers<int>({1, -2, 9, 4, -5, 9}, {2, 3})));
  EXPECT_THAT(columns.values(), ElementsAre(5, -7));
  using Complex = Kokkos::complex<double>;
  Complex product;
  EXPECT_OK(lamina_dot(context, describe(&product, {}), numbers<Complex>({{0, 1}}, {1}),
                       numbers<Complex>({{2, 3}}, {1})));
  EXPECT_EQ(product, Complex(3, -2));
  EXPECT_OK(lamina_wait(context));
}

TEST_P(CReduce, AnyStrideServesAndTheGapsAreLeftAlone) {
  // The longest spans several of the chunks that staging moves.
  for (const Index count :
       {Index{1}, Index{7}, Index{5000}, Index{std::is_same_v<Exec, HostExec> ? 20000 : 2500000}}) {
    for (const Index step : {1, 3, -1, -2}) {
      std::vector<double> expected(3 * count);
      std::iota(expected.begin(), expected.end(), 1);
      const auto all = numbers(expected, {count});
      lamina_array part = all;
      const Index first = step > 0 ? 0 : 3 * count - 1;
      part.data = static_cast<double*>(part.data) + first;
      part.stride[0] = step * 8;
      double factor = -1;
      EXPECT_OK(lamina_scale(context, part, describe(&factor, {})));
      for (Index i = 0; i < count; ++i) expected[first + i * step] *= -1;
      ASSERT_TRUE(all.values() == expected) << count << " by " << step;
    }
  }
}

TEST_P(CReduce, ReadsTheMembersOfPackedStructs) {
  std::vector<int> words(3 * 100 + 1);
  for (int i = 0; i < 100; ++i) {
    const double value = i;
    std::memcpy(&words[3 * i + 1], &value, sizeof(value));
  }
  const auto structs = numbers(words, {100});
  const lamina_array members{
      static_cast<int*>(lamina_array(structs).data) + 1, LAMINA_DOUBLE, 1, {100}, {12}};
  double total = 0;
  EXPECT_OK(lamina_sum(context, describe(&total, {}), members));
  EXPECT_EQ(total, 4950);
}

TEST_P(CReduce, BadArgumentsGiveAStatusAndLeaveTheOutputs) {
  const auto x = filled(1.0, {4});
  const auto total = filled(7.0, {});
  EXPECT_REFUSED(lamina_sum(nullptr, total, x), "lamina_sum: context = null");
  EXPECT_REFUSED(lamina_sum(context, total, no_array), "x = left out");
  EXPECT_REFUSED(lamina_sum(context, filled(0, {}), x),
                 "result = int32: must be float32 or float64");
  EXPECT_REFUSED(lamina_sum(context, total, describe<double>(nullptr, {4})), "x = null");
  EXPECT_REFUSED(lamina_sum(context, describe<double>(nullptr, {}), x), "result = null");
  EXPECT_REFUSED(lamina_sum(context, total, filled(1.0, {2, 2})), "must have 1 axes");
  EXPECT_REFUSED(lamina_dot(context, total, x, filled(1.0, {3})), "y.extent(0) = 3");
  lamina_array odd = x;
  odd.extent[0] = -4;
  EXPECT_REFUSED(lamina_sum(context, total, odd), "no extents");
  odd.rank = 9;
  EXPECT_REFUSED(lamina_sum(context, total, odd), "rank = 9");
  EXPECT_THAT(total.values(), ElementsAre(7));
  EXPECT_OK(lamina_sum(context, total, describe<double>(nullptr, {0})));
  EXPECT_THAT(total.values(), ElementsAre(0));
  lamina_destroy(nullptr);
}

TEST_P(CReduce, TheCallersCollectivesSumAndMayFail) {
  // The other rank is this one's twin.
  int status = 0;
  const lamina_collectives twins{0, 2,
                                 [](void* all, const void* own, int bytes, void* data) {
                                   for (int rank = 0; rank < 2; ++rank)
                                     std::memcpy(static_cast<char*>(all) + rank * bytes, own,
                                                 bytes);
                                   return *static_cast<int*>(data);
                                 },
                                 [](double* values, int count, void* /*data*/) {
                                   for (int i = 0; i < count; ++i) values[i] *= 2;
                                   return 0;
                                 },
                                 &status};
  EXPECT_OK(lamina_use_collectives(context, &twins));
  const auto total = filled(0.0, {});
  EXPECT_OK(lamina_sum(context, total, filled(1.0, {4})));
  EXPECT_THAT(total.values(), ElementsAre(8));
  status = 3;
  EXPECT_EQ(lamina_sum(context, total, filled(1.0, {4})), LAMINA_COMMUNICATION_ERROR);
}

}  // namespace

}  // namespace lamina::test::c
