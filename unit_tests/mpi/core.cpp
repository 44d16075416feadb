#include <unistd.h>

#include <filesystem>
#include <future>

#include <lamina/mpi.hpp>

#include "core/ranks/agreement.hpp"
#include "core/ranks/exchange.hpp"
#include "core/ranks/shared_file.hpp"
#include "support/testing.hpp"

namespace lamina::test {
namespace {

TEST(Decomposition, BlocksTileTheGridUnevenly) {
  const Decomposition<4> blocks("test", {2, 2, 2, 22}, world(), 4);
  EXPECT_EQ(blocks.grid(), (std::array{1, 1, 1, world().size()}));
  const auto own = blocks.block();
  EXPECT_EQ(world().sum(own.extent[3]), 22);
  EXPECT_LE(std::abs(own.extent[3] - 22 / world().size()), 1);
  EXPECT_EQ(blocks.position_holding(3, own.origin[3] - 22), world().rank());
  EXPECT_EQ(blocks.position_holding(3, own.origin[3] + own.extent[3]), blocks.neighbour(3, 1));
  EXPECT_EQ(blocks.position_holding(3, own.origin[3] - 1), blocks.neighbour(3, -1));
}

TEST(Decomposition, CutsTheLongAxisOrTheCallers) {
  const int ranks = world().size();
  EXPECT_EQ(Decomposition<3>("test", {96, 8, 8}, world()).grid(), (std::array{ranks, 1, 1}));
  const Decomposition<3> chosen("test", {96, 8, 8}, {world(), {1, 0, 1}, {2}});
  EXPECT_EQ(chosen.grid(), (std::array{1, ranks, 1}));
  EXPECT_TRUE(chosen.is_exchanged(2));
  EXPECT_FALSE(chosen.is_exchanged(0));
}

TEST(Decomposition, RefusesAGridThatDoesNotFitAndOffersOne) {
  const int ranks = world().size();
  const std::string offer = "the grid (1, 1, " + std::to_string(ranks) + ")";
  EXPECT_TRUE(refuses(
      [&] {
        Decomposition<3>("test", {1, 1, 8}, {world(), {5, 1, 1}});
      },
      {"distribution.grid = (5, 1, 1)", offer}));
  if (ranks == 1) return;
  EXPECT_TRUE(refuses([&] { Decomposition<3>("test", {1, 1, 1}, world()); }, {"(1, 1, 1) on 1"}));
  const auto agree_on = [](const Decomposition<3>& blocks) {
    return [=] {
      detail::agree(world(), "test",
                    [&](detail::SharedArguments& shared) { add_to(shared, blocks); });
    };
  };
  EXPECT_TRUE(refuses(agree_on({"test", {8, 8, 8 + world().rank()}, world()}),
                      {"size = (8, 8, 9)", "differs"}));
  EXPECT_TRUE(refuses(agree_on({"test", {8, 8, 8}, {world(), {1, 1, 0}, {world().rank() % 2}}}),
                      {"axes with a halo", "differs"}));
}

TEST(Communicator, AgreesOnAnyKindOfException) {
  if (world().size() == 1) GTEST_SKIP() << "one rank gets the exception itself";
  struct Foreign {};
  const auto work = [] {
    if (world().rank() == 1) throw Foreign();
  };
  EXPECT_TRUE(refuses([&] { world().agree(work); }, {"on rank 1"}));
}

TEST(Communicator, RefusesAnIntercommunicator) {
  if (world().size() == 1) GTEST_SKIP() << "it takes two groups";
  const int side = world().rank() % 2;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, side, 0, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, 1 - side, 0, &bridge);
  EXPECT_TRUE(refuses([&] { mpi::communicator(bridge); }, {"intercommunicator"}));
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&group);
}

TEST(Communicator, RefusesRanksThatMakeDifferentCalls) {
  if (world().size() == 1) GTEST_SKIP() << "one rank agrees with itself";
  EXPECT_TRUE(refuses([] { detail::agree(world(), world().rank() == 1 ? "b" : "a", [] {}); },
                      {"the call = b", "rank 0's a"}));
}

TEST(Communicator, RefusesAThreadThatMpiDoesNotAllow) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level >= MPI_THREAD_SERIALIZED) GTEST_SKIP() << "this MPI allows every thread";
  const auto on_another_thread = [](const std::function<void()>& call) {
    return std::async(std::launch::async, [&] { return refuses(call, {"MPI_THREAD_MULTIPLE"}); })
        .get();
  };
  EXPECT_TRUE(on_another_thread([] { mpi::communicator(MPI_COMM_WORLD); }));
  if (world().size() > 1) {
    EXPECT_TRUE(on_another_thread([] { world().sum(1.0); }));
  }
  EXPECT_EQ(world().sum(1.0), world().size());
}

TEST(Communicator, GivesMpiDeviceMemoryOnlyWhenTold) {
  const auto takes_device_memory = [](const mpi::Options& options) {
    return detail::Transport::of(mpi::communicator(MPI_COMM_WORLD, options)).takes_device_memory();
  };
  unsetenv("LAMINA_GPU_AWARE_MPI");
  EXPECT_FALSE(takes_device_memory({}));
  EXPECT_TRUE(takes_device_memory({.gpu_aware = true}));
  setenv("LAMINA_GPU_AWARE_MPI", "1", 1);
  EXPECT_TRUE(takes_device_memory({}));
  EXPECT_FALSE(takes_device_memory({.gpu_aware = false}));
  setenv("LAMINA_GPU_AWARE_MPI", "yes", 1);
  EXPECT_TRUE(refuses([&] { takes_device_memory({}); }, {"must be 0 or 1"}));
  unsetenv("LAMINA_GPU_AWARE_MPI");
}

/// Passes values both ways round a ring.
void expect_exchange(const Communicator& ranks) {
  const Exec exec = separate_instance();
  const int rank = world().rank();
  const int up = (rank + 1) % world().size();
  const int down = (rank + world().size() - 1) % world().size();
  detail::Exchange<Exec> exchange("lamina::test", exec, ranks, 8, 8);
  const Kokkos::View<int*> outgoing(exchange.send_buffer<int>(), 2);
  const Kokkos::View<int*> incoming(exchange.receive_buffer<int>(), 2);
  const std::array<detail::Transfer, 2> sends{{{up, 0, 0, 4}, {down, 1, 4, 4}}};
  const std::array<detail::Transfer, 2> receives{{{up, 1, 0, 4}, {down, 0, 4, 4}}};
  for (int round = 100; round < 400; round += 100) {
    Kokkos::deep_copy(outgoing, to_view<int*>(std::vector{round + rank, -round - rank}));
    exchange.start(exec, sends, receives);
    exchange.finish();
    EXPECT_EQ(to_vector(incoming), (std::vector{-round - up, round + down}));
  }
}

TEST(Exchange, PassesValuesBothWaysRoundARing) {
  expect_exchange(world());
  // Any MPI can read a simulated device's memory.
  if (std::is_same_v<Exec, HostExec>)
    expect_exchange(mpi::communicator(MPI_COMM_WORLD, {.gpu_aware = true}));
}

TEST(SharedFile, TakesALongNameWithAColon) {
  using detail::SharedFile;
  const auto path =
      std::filesystem::temp_directory_path() /
      ("lamina-10:30-" + std::string(230, 'x') + std::to_string(world().gather(getpid())[0]));
  const int rank = world().rank();
  SharedFile file("test", path, SharedFile::Mode::replace, world());
  world().agree([&] { file.write(4 * rank, std::as_bytes(std::span(&rank, 1))); });
  file.commit();
  EXPECT_EQ(SharedFile("test", path, SharedFile::Mode::read, world()).size(), 4U * world().size());
  world().gather(0);  // until every rank has opened it
  if (rank == 0) std::filesystem::remove(path);
}

TEST(SharedFile, ReplacesAFileOnlyOnCommit) {
  namespace fs = std::filesystem;
  using detail::SharedFile;
  const fs::path folder =
      fs::temp_directory_path() / ("lamina-shared-" + std::to_string(world().gather(getpid())[0]));
  world().agree([&] { fs::create_directories(folder); });
  const fs::path path = folder / "data";
  for (const int value : {world().rank(), -1}) {
    SharedFile file("test", path, SharedFile::Mode::replace, world());
    world().agree([&] { file.write(4 * world().rank(), std::as_bytes(std::span(&value, 1))); });
    if (value >= 0) file.commit();
  }
  {
    const SharedFile file("test", path, SharedFile::Mode::read, world());
    std::vector<int> ranks(world().size());
    const auto bytes = std::as_writable_bytes(std::span(ranks));
    file.read(0, bytes);
    EXPECT_EQ(ranks, world().gather(world().rank()));
    EXPECT_TRUE(refuses([&] { file.read(1, bytes); }, {path.string(), "cut off"}));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  EXPECT_TRUE(refuses([&] { SharedFile("test", folder / "none", SharedFile::Mode::read, world()); },
                      {"none", "No such file"}));
  EXPECT_TRUE(refuses([&] { SharedFile("test", folder, SharedFile::Mode::replace, world()); },
                      {"not a regular file"}));
  if (world().rank() == 0) fs::remove_all(folder);
}

TEST(Communicator, CanBeMadeOfTheCallersCollectives) {
  const Communicator ranks =
      Communicator::from({.rank = world().rank(),
                          .size = world().size(),
                          .gather =
                              [](std::span<std::byte> all, std::span<const std::byte> own) {
                                const auto count = static_cast<int>(own.size());
                                MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count,
                                              MPI_BYTE, MPI_COMM_WORLD);
                              },
                          .sum = [](std::span<double> values) { world().sum(values); }});
  const int last = ranks.size() - 1;
  EXPECT_EQ(ranks.sum(0.5), 0.5 * ranks.size());
  std::vector<std::uint64_t> counts(600, ranks.rank());
  ranks.sum(counts);
  EXPECT_EQ(counts, std::vector<std::uint64_t>(600, last * (last + 1) / 2));
  EXPECT_TRUE(refuses(
      [&] {
        ranks.agree([&] {
          detail::require(ranks.rank() != last, "test", "x", 1, std::string(700, 'y'), "end");
        });
      },
      {"test: x = 1", "yend"}));
  if (last > 0) {
    EXPECT_TRUE(refuses([&] { detail::Exchange<Exec>("lamina::test", Exec(), ranks, 8, 8); },
                        {"cannot exchange halos"}));
  }
  EXPECT_TRUE(refuses([] { Communicator::from({}); }, {"gather or sum"}));
}

}  // namespace
}  // namespace lamina::test
