#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

// Kokkos's callbacks are plain functions, so they find the recording here.
Activity* recording = nullptr;
std::uint32_t expected_instance = 0;

void note(std::vector<std::string>& events, const std::string& label, std::uint32_t instance) {
  events.push_back(label);
  if (instance != expected_instance || !label.starts_with("lamina::")) {
    recording->strays.push_back(label);
  }
}

void on_kernel(const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
  note(recording->kernels, label, instance);
}

void on_fence(const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
  // Kokkos itself fences around each callback.
  if (std::string_view(label).starts_with("Kokkos::Tools::")) return;
  note(recording->fences, label, instance);
}

void on_allocation(Kokkos_Profiling_SpaceHandle /*space*/, const char* label, const void* /*data*/,
                   std::uint64_t bytes) {
  // Kokkos's CUDA backend reports an empty allocation at every team launch.
  if (bytes > 0) recording->allocations.emplace_back(label);
}

class Listening {
 public:
  Listening() {
    tools::set_begin_parallel_for_callback(on_kernel);
    tools::set_begin_parallel_reduce_callback(on_kernel);
    tools::set_begin_parallel_scan_callback(on_kernel);
    tools::set_begin_fence_callback(on_fence);
    tools::set_allocate_data_callback(on_allocation);
  }
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening() { tools::set_callbacks(before_); }

 private:
  tools::EventSet before_ = tools::get_callbacks();
};

struct Idle {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& /*team*/) const {}
};

/// A host instance grows its team scratch the first time that a kernel needs more, and keeps it.
void grow_team_scratch(const Exec& exec) {
  Kokkos::TeamPolicy<Exec> policy(exec, 1, 1);
  if (std::is_same_v<Exec, HostExec>) policy.set_scratch_size(1, Kokkos::PerTeam(1 << 20));
  Kokkos::parallel_for(policy, Idle{});
}

/// All OpenMP instances have the same id. So the pool's threads are ended first: work that leaves
/// an instance of one thread then has to start them again.
class StrayThreads {
 public:
  explicit StrayThreads(const Exec& exec)
      : is_watching_(std::is_same_v<Exec, HostExec> && exec.concurrency() == 1) {
#ifdef KOKKOS_ENABLE_OPENMP
    if (is_watching_) omp_pause_resource_all(omp_pause_hard);
#endif
    before_ = threads();
  }

  bool have_started() const { return is_watching_ && !std::ranges::includes(before_, threads()); }

 private:
  static std::set<std::filesystem::path> threads() {
    return {std::filesystem::directory_iterator("/proc/self/task"), {}};
  }

  bool is_watching_;
  std::set<std::filesystem::path> before_;
};

}  // namespace

Exec separate_instance() {
#ifdef KOKKOS_ENABLE_OPENMP
  const auto make = []<class Space>(const Space& whole) {
    if constexpr (std::is_same_v<Space, Kokkos::OpenMP>) {
      return Space(1);
    } else {
      return Kokkos::Experimental::partition_space(whole, 1)[0];
    }
  };
  return make(Exec());
#else
  return Kokkos::Experimental::partition_space(Exec(), 1)[0];
#endif
}

Activity record(const Exec& exec, const std::function<void()>& call) {
  grow_team_scratch(exec);
  Activity activity;
  recording = &activity;
  expected_instance = tools::device_id(exec);
  const StrayThreads stray_threads(exec);
  {
    const Listening listening;
    call();
  }
  if (stray_threads.have_started())
    activity.strays.emplace_back("work on the threads of another instance");
  recording = nullptr;
  return activity;
}

::testing::AssertionResult only_launches(const Exec& exec, const std::function<void()>& call) {
  const Activity activity = record(exec, call);
  if (!activity.kernels.empty() && activity.allocations.empty() && activity.fences.empty() &&
      activity.strays.empty()) {
    return ::testing::AssertionSuccess();
  }
  using ::testing::PrintToString;
  return ::testing::AssertionFailure()
         << "kernels " << PrintToString(activity.kernels) << ", allocations "
         << PrintToString(activity.allocations) << ", fences " << PrintToString(activity.fences)
         << ", strays " << PrintToString(activity.strays);
}

}  // namespace lamina::test
