#include <lamina/core.hpp>

#include "core/device_array.hpp"
#include "core/ranks/agreement.hpp"
#include "support/testing.hpp"

namespace lamina::test {

namespace {

TEST(Version, TheNumbersSpellTheString) {
  EXPECT_EQ(std::to_string(LAMINA_VERSION / 10000) + "." +
                std::to_string(LAMINA_VERSION / 100 % 100) + "." +
                std::to_string(LAMINA_VERSION % 100),
            LAMINA_VERSION_STRING);
}

TEST(ErrorKinds, AWrongValueIsABadArgument) {
  EXPECT_EQ(kind_thrown_by([] { ceil_div(1, 0); }), ErrorKind::bad_argument);
}

TEST(ErrorKinds, ALackOfMemoryIsAnError) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer aborts at such a request";
#endif
  EXPECT_EQ(kind_thrown_by(
                [] { detail::DeviceArray<char, Exec>("lamina::test", Exec(), Index{1} << 60); }),
            ErrorKind::out_of_memory);
  EXPECT_EQ(kind_thrown_by([] { detail::agree({}, "test", [] { throw std::bad_alloc(); }); }),
            ErrorKind::out_of_memory);
}

}  // namespace

}  // namespace lamina::test
