#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <string_view>
#include <utility>
#include <vector>

#include "bench.hpp"
#include "support.hpp"

namespace lamina::bench {
namespace {

bool is_small = false;
bool has_failed = false;
const Communicator* all_ranks = nullptr;

// Only the benchmark that is running keeps its data, across its repetitions.
std::string prepared_name;
Workload prepared;

std::vector<std::function<void()>>& suites() {
  static std::vector<std::function<void()>> all;
  return all;
}

/// Seconds for a batch of calls between two fences; the slowest rank's, so that all ranks go on
/// to choose the same batch sizes.
double time_batch(benchmark::IterationCount calls) {
  const Exec exec;
  exec.fence();
  world().sum(0.0);
  const auto start = std::chrono::steady_clock::now();
  for (benchmark::IterationCount i = 0; i < calls; ++i) prepared.call();
  exec.fence();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const std::vector<double> seconds = world().gather(elapsed.count());
  return *std::max_element(seconds.begin(), seconds.end());
}

void measure(benchmark::State& state, const std::string& name,
             const std::function<Workload()>& prepare) {
  try {
    if (prepared_name != name) {
      prepared = {};
      prepared = prepare();
      prepared_name = name;
      prepared.call();
    }
    while (state.KeepRunningBatch(state.max_iterations)) {
      // A call that repeats its work counts as so many iterations.
      const auto calls = (state.max_iterations + prepared.repeats - 1) / prepared.repeats;
      state.SetIterationTime(time_batch(calls) * static_cast<double>(state.max_iterations) /
                             static_cast<double>(calls * prepared.repeats));
    }
    const auto count = static_cast<double>(state.iterations());
    if (prepared.bytes > 0) state.SetBytesProcessed(std::llround(count * prepared.bytes));
    if (prepared.items > 0) state.SetItemsProcessed(std::llround(count * prepared.items));
  } catch (const std::exception& error) {
    has_failed = true;
    state.SkipWithError(error.what());
  }
}

std::string device_name() {
#ifdef KOKKOS_ENABLE_CUDA
  return Exec().cuda_device_prop().name;
#else
  std::ifstream cpus("/proc/cpuinfo");
  std::string model = "CPU";
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) model = line.substr(line.find(':') + 2);
  }
  return model + ", " + std::to_string(Exec().concurrency()) + " threads";
#endif
}

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

int run_benchmarks(int argc, char** argv) {
  std::vector<char*> arguments;
  for (char* argument : std::span(argv, argc)) {
    const std::string_view text = argument;
    if (text == "--small") {
      is_small = true;
    } else if (world().rank() == 0 || !text.starts_with("--benchmark_out")) {
      arguments.push_back(argument);
    }
  }
  argc = static_cast<int>(arguments.size());
  benchmark::Initialize(&argc, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(argc, arguments.data())) return EXIT_FAILURE;

  benchmark::AddCustomContext("device", device_name());
  benchmark::AddCustomContext("backend", Exec::name());
  benchmark::AddCustomContext("ranks", std::to_string(world().size()));
  benchmark::AddCustomContext("commit", commit());
  for (const auto& add_all : suites()) add_all();

  SilentReporter silent;
  const std::size_t count = world().rank() == 0 ? benchmark::RunSpecifiedBenchmarks()
                                                : benchmark::RunSpecifiedBenchmarks(&silent);
  prepared = {};
  benchmark::Shutdown();
  return has_failed || count == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace

void add(const std::string& name, std::function<Workload()> prepare) {
  auto* entry = benchmark::RegisterBenchmark(
      name.c_str(), [name, prepare = std::move(prepare)](benchmark::State& state) {
        measure(state, name, prepare);
      });
  entry->UseManualTime()->Unit(benchmark::kMicrosecond);
  if (is_small) entry->Iterations(1);
}

Suite::Suite(std::function<void()> add_all) { suites().push_back(std::move(add_all)); }

Index sized(Index full, Index small) { return is_small ? std::min(full, small) : full; }

void check(double value, double expected, double tolerance) {
  detail::require(std::abs(value - expected) <= tolerance, "wrong result", "value", value,
                  "expected ", expected, " within ", tolerance);
}

const Communicator& world() { return *all_ranks; }

}  // namespace lamina::bench

int main(int argc, char** argv) {
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    lamina::bench::all_ranks = &world;
    return lamina::bench::run_benchmarks(argc, argv);
  });
}
