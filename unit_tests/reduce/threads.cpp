#include <algorithm>
#include <future>
#include <span>

#include <lamina/reduce.hpp>

#include "reduce/workspace.hpp"
#include "support/testing.hpp"

namespace lamina::test {
namespace {

/// Sums an array of its own again and again on each instance, all at once.
template <class Space>
void expect_right_sums(const std::vector<Space>& instances) {
  std::vector<std::future<int>> wrong_sums;
  for (const Space& exec : instances) {
    const int value = static_cast<int>(wrong_sums.size()) + 1;
    const int count = 20000 * value;
    const auto x = to_view<float*, Space>(std::vector(count, value));
    wrong_sums.push_back(std::async(std::launch::async, [=] {
      int wrong = 0;
      for (int round = 0; round < 200; ++round) wrong += sum(exec, x) != count * value ? 1 : 0;
      return wrong;
    }));
  }
  for (auto& wrong : wrong_sums) EXPECT_EQ(wrong.get(), 0);
}

TEST(SumThreads, WithTheirOwnInstancesAreRight) {
  expect_right_sums(std::vector{separate_instance(), separate_instance(), Exec()});
}

// On the host, because NVIDIA's racecheck deadlocks in any program whose threads launch on one
// stream at the same moment. The next test overlaps two calls on one device instance instead.
TEST(SumThreads, ThatShareAnInstanceAreRight) { expect_right_sums(std::vector(3, HostExec())); }

TEST(SumThreads, LeaveTheScratchOfACallInProgressAlone) {
  const Exec exec = separate_instance();
  const auto ones = to_view<float*>(std::vector(30000, 1));
  ASSERT_EQ(sum(exec, ones), 30000);

  using Workspace = detail::Workspace<Exec>;
  const Workspace in_progress(exec);
  const std::span results(in_progress.results<double>(), Workspace::result_bytes / sizeof(double));
  std::ranges::fill(results, -1);
  EXPECT_EQ(std::async(std::launch::async, [&] { return sum(exec, ones); }).get(), 30000);
  EXPECT_EQ(std::ranges::count(results, -1), std::ssize(results));
  const Workspace another(exec);
  EXPECT_NE(another.partials<double>(), in_progress.partials<double>());
  EXPECT_NE(another.counters(), in_progress.counters());
}

}  // namespace
}  // namespace lamina::test
