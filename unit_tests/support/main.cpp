#include <gmock/gmock.h>

#include "support.hpp"
#include "support/testing.hpp"

namespace {
const lamina::Communicator* all_ranks = nullptr;
}

const lamina::Communicator& lamina::test::world() { return *all_ranks; }

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  return example::run(argc, argv, [](const lamina::Communicator& world) {
    all_ranks = &world;
    return RUN_ALL_TESTS();
  });
}
