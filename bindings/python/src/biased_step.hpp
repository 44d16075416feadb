#pragma once

#include <memory>
#include <vector>

#include "core/device_array.hpp"
#include "python/src/call.hpp"

namespace lamina::bindings::python {

/// Two reals that a kernel writes and the host reads. A new array of the caller's library would
/// take longer than the step. Use them only with the GIL.
class StepScalars {
 public:
  explicit StepScalars(Type real)
      : real_(real), slot_(take_slot(), [](double* slot) { free_slots().push_back(slot); }) {}

  template <class Real>
  Kokkos::View<Real, Exec::memory_space, Kokkos::MemoryUnmanaged> view(int which) const {
    return Kokkos::View<Real, Exec::memory_space, Kokkos::MemoryUnmanaged>(
        reinterpret_cast<Real*>(slot_.get() + which));
  }

  /// Waits.
  double read(int which) const {
    run("lamina.fourier.BiasedStep",
        [](const Exec& exec) { exec.fence("lamina::python::results"); });
    const double* value = slot_.get() + which;
    return real_ == Type::float32 ? *reinterpret_cast<const float*>(value) : *value;
  }

 private:
  // A slot may be taken again while a kernel has yet to write it, as that runs before the next one.
  // None is ever freed, since Kokkos may have stopped by then.
  static std::vector<double*>& free_slots() {
    static auto& slots = *new std::vector<double*>;
    return slots;
  }

  static double* take_slot() {
    constexpr int block_reals = 2048;
    if (free_slots().empty()) {
      const auto* block =
          new auto(detail::allocate_pinned<double, Exec>("lamina::python::scalars", block_reals));
      for (int i = 0; i < block_reals; i += 2) free_slots().push_back(block->data() + i);
    }
    double* slot = free_slots().back();
    free_slots().pop_back();
    return slot;
  }

  Type real_;
  std::shared_ptr<double> slot_;
};

struct BiasedStep {
  AnyArray forces, virial, particle_virials;
  StepScalars scalars;
};

}  // namespace lamina::bindings::python
