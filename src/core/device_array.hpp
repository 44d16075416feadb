#pragma once

#include <span>
#include <string>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/fourier/particles.hpp>

#include "core/launch.hpp"

namespace lamina::fourier::detail {

/// Plain data in the memory of Space. Held as bytes, so that all types share one deep_copy.
template <class T, class Space>
class DeviceArray {
 public:
  DeviceArray() = default;

  DeviceArray(const std::string& name, const Space& exec, Index count)
      : bytes_(allocate<char>("lamina::fourier::" + name, exec, count * Index{sizeof(T)})) {}

  DeviceArray(const std::string& name, const Space& exec, const std::vector<T>& values)
      : DeviceArray(name, exec, std::ssize(values)) {
    assign(exec, values);
  }

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  Index size() const { return static_cast<Index>(bytes_.size() / sizeof(T)); }

  /// Each copies the whole array, and waits.
  void assign(const Space& exec, const std::vector<T>& values) const {
    copy(exec, bytes_, on_host(const_cast<T*>(values.data())));
  }
  void read(const Space& exec, std::vector<T>& values) const {
    values.resize(size());
    copy(exec, on_host(values.data()), bytes_);
  }

 private:
  auto on_host(T* values) const {
    return Kokkos::View<char*, Kokkos::HostSpace>(reinterpret_cast<char*>(values), bytes_.size());
  }

  template <class To, class From>
  static void copy(const Space& exec, const To& to, const From& from) {
    Kokkos::deep_copy(exec, to, from);
    exec.fence("lamina::fourier::copy");
  }

  Kokkos::View<char*, typename Space::memory_space> bytes_;
};

/// Replaces an array by its sum over the ranks, through a host buffer that is kept. Waits.
template <class Space>
void sum_over_ranks(const Space& exec, const DeviceArray<double, Space>& values,
                    std::vector<double>& buffer, const Communicator& communicator) {
  values.read(exec, buffer);
  communicator.sum(std::span(buffer));
  values.assign(exec, buffer);
}

}  // namespace lamina::fourier::detail
