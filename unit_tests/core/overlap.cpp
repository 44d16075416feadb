#include "core/checks/overlap.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

using detail::Strided;

template <class T>
Strided<T, 3> random_array(T* memory, std::mt19937& generator) {
  Strided<T, 3> array{memory + generator() % 20};
  for (int axis = 0; axis < 3; ++axis) {
    array.extent[axis] = generator() % 20 == 0 ? 0 : 1 + generator() % 3;
    array.stride[axis] = generator() % 13;
  }
  return array;
}

template <class T>
std::set<const char*> bytes_in(const Strided<T, 3>& array) {
  const auto& n = array.extent;
  std::set<const char*> bytes;
  for (Index i = 0; i < n[0] * n[1] * n[2]; ++i) {
    const T& element = array(i % n[0], i / n[0] % n[1], i / n[0] / n[1]);
    for (std::size_t k = 0; k < sizeof(T); ++k)
      bytes.insert(reinterpret_cast<const char*>(&element) + k);
  }
  return bytes;
}

TEST(Overlap, AgreesWithListingEveryByte) {
  std::array<double, 100> memory{};
  std::mt19937 generator(1);
  int overlaps = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto a = random_array(memory.data(), generator);
    const auto b = random_array(reinterpret_cast<float*>(memory.data()), generator);
    const auto of_a = bytes_in(a);
    const bool expected =
        std::ranges::any_of(bytes_in(b), [&](auto* byte) { return of_a.contains(byte); });
    ASSERT_EQ(detail::overlap({"a", a}, {"b", b}), expected) << trial;
    ASSERT_EQ(detail::overlap({"b", b}, {"a", a}), expected) << trial;
    overlaps += expected ? 1 : 0;
  }
  EXPECT_GT(overlaps, 500);
  EXPECT_LT(overlaps, 1500);
}

TEST(Overlap, TellsTheColumnsOfALongTableApart) {
  constexpr Index rows = 100000;
  std::vector<float> table(8 * rows);
  const auto columns = [&](Index first_row, Index first, Index count) {
    return detail::Footprint(
        "columns",
        Strided<float, 2>{&table[8 * first_row + first], {rows - first_row, count}, {8, 1}});
  };
  EXPECT_FALSE(overlap(columns(0, 0, 3), columns(0, 3, 5)));
  EXPECT_TRUE(overlap(columns(0, 0, 4), columns(0, 3, 5)));
  EXPECT_TRUE(overlap(columns(0, 0, 3), columns(rows - 1, 2, 1)));
}

TEST(Overlap, OfAnArrayWithItselfAgreesWithCountingItsBytes) {
  std::array<double, 100> memory{};
  std::mt19937 generator(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto a = random_array(memory.data(), generator);
    const bool expected = std::ssize(bytes_in(a)) < 8 * a.extent[0] * a.extent[1] * a.extent[2];
    ASSERT_EQ(detail::overlaps_itself({"a", a}), expected) << trial;
  }
}

}  // namespace
}  // namespace lamina::test
