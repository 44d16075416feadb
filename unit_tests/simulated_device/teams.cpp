#include "simulated_device/teams.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <memory>
#include <stdexcept>
#include <vector>

namespace lamina::detail {

struct SimulatedTeam {
  int league_rank;
  std::vector<std::byte> scratch;
  /// For each thread that is running, the way back to the scheduler.
  std::vector<boost::context::fiber> schedulers;
  int broadcast = 0;
};

namespace {

struct Card {
  const char* name;
  /// Of one multiprocessor.
  unsigned threads;
  std::size_t scratch_kib;
};

constexpr std::array<Card, 5> cards{{{"V100", 2048, 96},
                                     {"T4", 1024, 64},
                                     {"A100", 2048, 164},
                                     {"A10, L40 or RTX", 1536, 100},
                                     {"H100", 2048, 228}}};

/// A host thread keeps its fibers' stacks from team to team.
struct KeptStack {
  static constexpr std::size_t bytes = 66'000 / 64 * 64;  // no power of two, for the cache's sake

  boost::context::stack_context allocate() const {
    thread_local const std::unique_ptr<char[]> stacks(new char[most_team_threads * bytes]);
    boost::context::stack_context stack;
    stack.size = bytes;
    stack.sp = stacks.get() + (thread + 1) * bytes;
    return stack;
  }
  void deallocate(boost::context::stack_context& /*stack*/) const {}

  int thread;
};

}  // namespace

int SimulatedThread::team_size() const { return static_cast<int>(team_.schedulers.size()); }

int SimulatedThread::league_rank() const { return team_.league_rank; }

void SimulatedThread::team_barrier() const {
  team_.schedulers[rank_] = std::move(team_.schedulers[rank_]).resume();
}

void SimulatedThread::team_broadcast(int& value, int root) const {
  team_barrier();
  if (rank_ == root) team_.broadcast = value;
  team_barrier();
  value = team_.broadcast;
}

void* SimulatedThread::get_shmem_aligned(std::size_t bytes, std::size_t alignment) const {
  void* next = team_.scratch.data() + scratch_used_;
  std::size_t left = team_.scratch.size() - scratch_used_;
  if (std::align(alignment, bytes, next, left) == nullptr) Kokkos::abort("out of team scratch");
  scratch_used_ = team_.scratch.size() - left + bytes;
  return next;
}

void require_launch_on_every_card(const std::string& label, const TeamShape& shape,
                                  unsigned most_threads, unsigned least_teams) {
  const auto threads = static_cast<unsigned>(shape.threads);
  const unsigned teams = std::max(least_teams, 1U);
  // Kokkos adds a double for each thread, and grants a team no more than 48 KiB.
  const std::size_t scratch = shape.scratch_bytes + (threads + 2) * sizeof(double);
  const bool fits_a_team =
      threads <= (most_threads == 0 ? most_team_threads : most_threads) && scratch <= 48 * 1024;
  for (const Card& card : cards) {
    if (!fits_a_team || teams * threads > card.threads ||
        teams * scratch > card.scratch_kib * 1024) {
      throw std::runtime_error(label + " cannot launch on a " + card.name);
    }
  }
}

void run_team(const TeamShape& shape, int league_rank,
              const std::function<void(const SimulatedThread&)>& body) {
  // Scratch starts as NaN, since a GPU does not clear it.
  SimulatedTeam team{league_rank, std::vector(shape.scratch_bytes, std::byte{0xFF}),
                     std::vector<boost::context::fiber>(shape.threads)};
  std::vector<boost::context::fiber> threads;
  threads.reserve(shape.threads);
  for (int rank = 0; rank < shape.threads; ++rank) {
    threads.emplace_back(std::allocator_arg, KeptStack{rank},
                         [&, rank](boost::context::fiber&& scheduler) {
                           team.schedulers[rank] = std::move(scheduler);
                           body(SimulatedThread(team, rank));
                           return std::move(team.schedulers[rank]);
                         });
  }
  // The order changes from barrier to barrier and from team to team, to expose a missing barrier.
  if (league_rank % 2 == 1) std::ranges::reverse(threads);
  while (!threads.empty()) {
    for (auto& thread : threads) thread = std::move(thread).resume();
    std::erase_if(threads, [](const auto& thread) { return !thread; });
    std::ranges::reverse(threads);
  }
}

}  // namespace lamina::detail
