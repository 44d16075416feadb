#include "python/src/call.hpp"

#include <chrono>
#include <mutex>
#include <thread>

#include "common/runtime.hpp"

namespace lamina::bindings::python {

namespace {

// Python ends a daemon thread wherever it next takes the GIL, which would abort the program inside
// a call. So at exit such threads are sent out of their calls first. The GIL guards both of these.
int open_calls = 0;
std::thread::id exiting_thread;

void leave_if_python_exits() {
  if (exiting_thread == std::thread::id() || exiting_thread == std::this_thread::get_id()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error();
}

/// Looks for Ctrl-C some twenty times a second. It waits first, or a GPU's queue would hold minutes
/// of work.
class SignalWatch {
 public:
  explicit SignalWatch(const Exec& exec) : exec_(exec) {}

  void operator()() {
    if (++steps_ < steps_between_looks_) return;
    exec_.fence("lamina::python::signals");
    const Clock::time_point now = Clock::now();
    if (now - std::exchange(last_look_, now) < std::chrono::milliseconds(25))
      steps_between_looks_ *= 2;
    steps_ = 0;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    leave_if_python_exits();
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Exec& exec_;
  Index steps_ = 0;
  Index steps_between_looks_ = 1;
  Clock::time_point last_look_ = Clock::now();
};

/// All calls share one instance, and take turns. Never destroyed, as Kokkos may have stopped by
/// then.
struct Shared {
  std::recursive_mutex mutex;
  Exec exec;
  Staging staging;
};

Shared& shared() {
  static Shared& only = *new Shared;
  return only;
}

}  // namespace

void end_calls_of_other_threads() {
  exiting_thread = std::this_thread::get_id();
  while (open_calls > 0) {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

Call::Call(const char* function, const Communicator& ranks) : function_(function), ranks_(ranks) {
  leave_if_python_exits();
  // Not at import, which leaves the program free to choose its GPU and its threads, or to fork.
  if (!Kokkos::is_initialized()) start_kokkos();
  kept_.reserve(12);
  ++open_calls;
}

Call::~Call() {
  --open_calls;
  if (has_run_ || ranks_.size() == 1) return;
  try {
    ranks_.agree(
        [&] { throw Error(std::string(function_) + ": an argument is not one that it takes"); });
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): this rank's own exception is in flight
  }
}

void Call::run(const std::function<void(Arguments&)>& work) {
  const nb::gil_scoped_release released;
  auto& [mutex, exec, staging] = shared();
  const std::scoped_lock lock(mutex);
  for (void* stream : streams_) order_streams(stream, stream_of(exec));
  SignalWatch watch(exec);
  const InterruptionCheck check(std::ref(watch));
  Arguments arguments(function_, exec, staging);
  has_run_ = true;
  try {
    work(arguments);
    staging.finish(exec);
  } catch (...) {
    has_run_ = !arguments.has_failed_alone();
    staging.abandon(exec);
    exec.fence("lamina::python::error");
    throw;
  }
  if (must_wait_) return exec.fence("lamina::python::results");
  for (void* stream : streams_) order_streams(stream_of(exec), stream);
}

int chosen(const char* name, const std::string& value, std::initializer_list<const char*> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), value);
  detail::require(found != choices.end(), "lamina", name, '"' + value + '"', "must be one of ",
                  std::vector(choices));
  return static_cast<int>(found - choices.begin());
}

Communicator communicator_of(const Comm& comm) {
  if (comm.is_none()) return {};
  return nb::cast<Communicator>(python_helper("_ranks", "communicator")(comm));
}

}  // namespace lamina::bindings::python
