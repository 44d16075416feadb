#pragma once

#include <vector>

#include "core/launch.hpp"

namespace lamina::gauge::detail {

template <class T, class Space>
using DeviceArray = Kokkos::View<T*, typename Space::memory_space>;

/// Waits, so that `values` may go.
template <class T, class Space>
DeviceArray<T, Space> upload(const std::string& label, const Space& exec,
                             const std::vector<T>& values) {
  auto array = allocate<T>(label, exec, std::ssize(values));
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  Kokkos::deep_copy(
      exec, array,
      Kokkos::View<const T*, Kokkos::HostSpace, Unmanaged>(values.data(), values.size()));
  exec.fence(label);
  return array;
}

}  // namespace lamina::gauge::detail
