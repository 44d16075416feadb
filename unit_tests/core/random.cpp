#include "core/random.hpp"

#include "support/testing.hpp"

namespace lamina::test {

namespace {

template <int Calls>
void expect_the_bits_of_single_calls(std::uint64_t seed, std::uint64_t step) {
  std::uint64_t sites[Calls];
  std::uint32_t draws[Calls];
  for (int i = 0; i < Calls; ++i) {
    sites[i] = 0xFFFF'FFFF'FFFFU - 0x0567'89AB'CDEFU * i;
    draws[i] = 0xFFFFU - 2003U * i;
  }
  const auto words = detail::random_words(seed, step, sites, draws);
  for (int i = 0; i < Calls; ++i) {
    const auto bits = detail::random_bits(seed, step, sites[i], draws[i]);
    for (int k = 0; k < 4; ++k) EXPECT_EQ(words[k][i], bits[k]) << "call " << i << ", word " << k;
  }
}

TEST(RandomWords, AreTheSameInVectorsAsOneByOne) {
  for (const std::uint64_t seed : {0ULL, 7ULL, 0xFEDC'BA98'7654'3210ULL}) {
    expect_the_bits_of_single_calls<3>(seed, 1);
    expect_the_bits_of_single_calls<8>(seed, ~seed);
    expect_the_bits_of_single_calls<24>(seed, 3 * seed);
  }
}

}  // namespace

}  // namespace lamina::test
