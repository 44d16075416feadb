#pragma once

#include <gmock/gmock.h>

#include <vector>

#include <lamina/lamina.h>

#include "common/array.hpp"
#include "support/testing.hpp"

namespace lamina::test::c {

#define EXPECT_OK(call) EXPECT_EQ(call, LAMINA_OK) << lamina_error_message()
#define EXPECT_REFUSED(call, words)                                   \
  do {                                                                \
    EXPECT_EQ(call, LAMINA_BAD_ARGUMENT);                             \
    EXPECT_THAT(lamina_error_message(), ::testing::HasSubstr(words)); \
  } while (false)

constexpr lamina_array no_array{};

template <class T>
lamina_array describe(T* data, const std::vector<Index>& extents) {
  lamina_array array{data,
                     static_cast<lamina_type>(bindings::type_of<T>()),
                     static_cast<int>(extents.size()),
                     {},
                     {}};
  std::ranges::copy(extents, array.extent);
  return array;
}

enum class Memory { host, device };

/// Numbers in the host's plain memory, or in that of the kernels.
template <class T>
class Numbers {
 public:
  Numbers(Memory memory, const std::vector<T>& values, const std::vector<Index>& extents)
      : on_host_(values),
        on_device_(to_view<T*>(values)),
        is_on_host_(memory == Memory::host),
        array_(describe(is_on_host_ ? on_host_.data() : on_device_.data(), extents)) {}
  Numbers(const Numbers&) = delete;

  operator lamina_array() const { return array_; }
  std::vector<T> values() const { return is_on_host_ ? on_host_ : to_vector(on_device_); }

 private:
  std::vector<T> on_host_;
  Kokkos::View<T*, Kokkos::LayoutRight, Exec::memory_space> on_device_;
  bool is_on_host_;
  lamina_array array_;
};

/// Runs on the test's own stream, so that what reads a View comes after the C call.
class CInterface : public ::testing::TestWithParam<Memory> {
 protected:
  CInterface() {
    void* stream = nullptr;
#ifdef KOKKOS_ENABLE_CUDA
    stream = Exec().cuda_stream();
#endif
    EXPECT_OK(lamina_context_create(&context, stream));
  }
  ~CInterface() override { lamina_destroy(context); }

  template <class T>
  Numbers<T> numbers(const std::vector<T>& values, const std::vector<Index>& extents) const {
    return {GetParam(), values, extents};
  }
  template <class T>
  Numbers<T> filled(T value, const std::vector<Index>& extents) const {
    Index count = 1;
    for (const Index extent : extents) count *= extent;
    return numbers(std::vector<T>(count, value), extents);
  }

  lamina_context* context = nullptr;
};

#define TEST_IN_BOTH_MEMORIES(Suite)                              \
  class Suite : public CInterface {};                             \
  INSTANTIATE_TEST_SUITE_P(                                       \
      In, Suite, ::testing::Values(Memory::host, Memory::device), \
      [](const auto& in) { return in.param == Memory::host ? "Host" : "Device"; })

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

}  // namespace lamina::test::c
