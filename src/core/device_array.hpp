// All memory that kernels use is allocated here.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/index.hpp>

#include "core/backend.hpp"

namespace lamina::detail {

template <class View, class... Instance>
View allocate_view(const std::string& label, Index count, const Instance&... exec) {
  try {
    return View(Kokkos::view_alloc(exec..., Kokkos::WithoutInitializing, label),
                static_cast<std::size_t>(count));
  } catch (const std::exception& error) {
    // Kokkos has no exception of its own for this.
    fail_as(ErrorKind::out_of_memory, label, "bytes", count * sizeof(typename View::value_type),
            error.what());
  }
}

/// Uninitialised memory that both the host and kernels on Space can reach.
template <class T, class Space>
using PinnedView = Kokkos::View<T*, typename Backend<Space>::PinnedSpace>;

template <class T, class Space>
PinnedView<T, Space> allocate_pinned(const std::string& label, Index count) {
  return allocate_view<PinnedView<T, Space>>(label, count);
}

/// Plain data in the memory of Space; copies share it. Held as bytes, so that all types share one
/// deep_copy.
template <class T, class Space>
class DeviceArray {
 public:
  using Bytes = Kokkos::View<char*, typename Space::memory_space>;

  DeviceArray() = default;
  /// Uninitialised.
  DeviceArray(const std::string& label, const Space& exec, Index count)
      : bytes_(allocate_view<Bytes>(label, count * Index{sizeof(T)}, exec)) {}
  /// Waits.
  DeviceArray(const std::string& label, const Space& exec, const std::vector<T>& values)
      : DeviceArray(label, exec, std::ssize(values)) {
    assign(exec, values);
  }

  /// In memory that is there already.
  explicit DeviceArray(Bytes bytes) : bytes_(std::move(bytes)) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  Index size() const { return bytes() / Index{sizeof(T)}; }
  Index bytes() const { return static_cast<Index>(bytes_.size()); }
  /// What keeps the memory alive.
  const Bytes& owner() const { return bytes_; }

  /// Makes room for `count` elements, if it has less, and forgets its contents. Returns whether it
  /// did.
  bool reserve(const std::string& label, const Space& exec, Index count) {
    if (count <= size()) return false;
    *this = {label, exec, count};
    return true;
  }

  /// The same for a count that wanders from call to call.
  void reserve_with_slack(const std::string& label, const Space& exec, Index count) {
    if (count > size()) reserve(label, exec, count + count / 8);
  }

  void set_zero(const Space& exec) const { Kokkos::deep_copy(exec, bytes_, char{0}); }

  /// Copies all of a smaller array to the front.
  void copy_from(const Space& exec, const DeviceArray& other) const {
    Kokkos::deep_copy(exec, as_bytes<Bytes>(data(), other.size()), other.bytes_);
  }

  // These copy the first `count` elements, and do not wait.
  void copy_from_host(const Space& exec, const T* values, Index count) const {
    Kokkos::deep_copy(exec, as_bytes<Bytes>(data(), count), as_bytes<HostBytes>(values, count));
  }
  void copy_to_host(const Space& exec, T* values, Index count) const {
    Kokkos::deep_copy(exec, as_bytes<HostBytes>(values, count), as_bytes<Bytes>(data(), count));
  }

  // These wait.
  void assign(const Space& exec, const std::vector<T>& values) const {
    copy_from_host(exec, values.data(), std::ssize(values));
    exec.fence("lamina::core::copy");
  }
  void read(const Space& exec, std::vector<T>& values) const {
    values.resize(size());
    copy_to_host(exec, values.data(), size());
    exec.fence("lamina::core::copy");
  }

 private:
  using HostBytes = Kokkos::View<char*, Kokkos::HostSpace>;

  template <class View>
  static View as_bytes(const T* values, Index count) {
    return View(reinterpret_cast<char*>(const_cast<T*>(values)), count * sizeof(T));
  }

  Bytes bytes_;
};

/// Replaces an array by its sum over the ranks, through a host buffer that is kept. Waits.
template <class Space>
void sum_over_ranks(const Space& exec, const DeviceArray<double, Space>& values,
                    std::vector<double>& buffer, const Communicator& communicator) {
  values.read(exec, buffer);
  communicator.sum(std::span(buffer));
  values.assign(exec, buffer);
}

}  // namespace lamina::detail
