#pragma once

#include <atomic>
#include <csignal>

namespace example {

/// The signal that has asked the program to stop, or 0.
inline std::atomic<int> stop_signal = 0;

/// A batch system ends a job with SIGTERM, and a user with Ctrl-C or by closing the terminal.
inline void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { stop_signal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    const bool is_under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
  // Ctrl-C also ends a `tee` that reads the output, which must not cost the last save.
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace example
