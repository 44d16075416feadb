// A fault on one rank must be thrown on all. Where it is not, these tests hang.
#pragma once

#include <functional>
#include <new>
#include <utility>

#include "support/testing.hpp"

namespace lamina::test {

inline bool is_last_rank() { return world().rank() == world().size() - 1; }

/// Runs `job` again and again, with another of its allocations failing on the last rank.
inline void expect_to_share_every_lack_of_memory(const std::function<void()>& job) {
  namespace tools = Kokkos::Tools::Experimental;
  if (world().size() == 1) GTEST_SKIP() << "one rank has nobody to tell";
  static int allocations_left = 0;
  const tools::EventSet before = tools::get_callbacks();
  tools::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t) {
        if (is_last_rank() && std::string_view(label).starts_with("lamina::") &&
            allocations_left-- == 0)
          throw std::bad_alloc();
      });
  int failures = 0;
  for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
    allocations_left = failures;
    has_failed = kind_thrown_by(job) == ErrorKind::out_of_memory;
    EXPECT_EQ(has_failed, world().gather(allocations_left).back() < 0);
  }
  tools::set_callbacks(before);
  EXPECT_GT(failures, 0);
}

/// Moves `object` away on the last rank alone, and then makes each call.
template <class Object>
void expect_to_share_a_move(Object& object, std::initializer_list<std::function<void()>> calls) {
  if (is_last_rank()) static_cast<void>(Object(std::move(object)));
  for (const auto& call : calls)
    EXPECT_TRUE(refuses(call, {"moved from"})) << &call - calls.begin();
}

}  // namespace lamina::test
