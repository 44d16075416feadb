#include <stdexcept>

#include <gtest/gtest.h>

#include <lamina/core.hpp>

namespace lamina::test {
namespace {

TEST(Interruption, TheInnermostLivingCheckRuns) {
  int outer_polls = 0;
  {
    const InterruptionCheck outer([&] { ++outer_polls; });
    {
      const InterruptionCheck inner([] { throw std::runtime_error("stop"); });
      EXPECT_THROW(InterruptionCheck::poll(), std::runtime_error);
    }
    InterruptionCheck::poll();
  }
  InterruptionCheck::poll();
  EXPECT_EQ(outer_polls, 1);
}

}  // namespace
}  // namespace lamina::test
