#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "core/device_array.hpp"

namespace lamina::detail {

/// Makes the small arrays of one object in a single allocation, and fills them with a single copy:
/// on a GPU each of those takes as long as a kernel. The arrays outlive it.
template <class Space>
class Arena {
 public:
  Arena(const std::string& label, const Space& exec)
      : exec_(exec), memory_(label, exec, capacity) {}

  const Space& exec() const { return exec_; }

  /// Uninitialised.
  template <class T>
  DeviceArray<T, Space> array(const std::string& label, Index count) {
    if (!has_room_for<T>(count)) return {label, exec_, count};
    end_ -= room_for<T>(count);
    return part<T>(end_, count);
  }

  /// It has its values after `upload`.
  template <class T>
  DeviceArray<T, Space> array(const std::string& label, const std::vector<T>& values) {
    const Index count = std::ssize(values);
    if (!has_room_for<T>(count)) return {label, exec_, values};
    const Index start = std::ssize(contents_);
    contents_.resize(start + room_for<T>(count));
    if (count > 0) std::memcpy(contents_.data() + start, values.data(), count * sizeof(T));
    return part<T>(start, count);
  }

  /// Waits.
  void upload() const { memory_.assign(exec_, contents_); }

 private:
  static constexpr Index capacity = Index{1} << 17;
  static constexpr Index alignment = 256;

  template <class T>
  static Index room_for(Index count) {
    return ceil_div(count * Index{sizeof(T)}, alignment) * alignment;
  }
  template <class T>
  bool has_room_for(Index count) const {
    return room_for<T>(count) <= end_ - std::ssize(contents_);
  }
  template <class T>
  DeviceArray<T, Space> part(Index start, Index count) const {
    using Bytes = typename DeviceArray<T, Space>::Bytes;
    return DeviceArray<T, Space>(
        Bytes(memory_.owner(), std::pair(start, start + count * Index{sizeof(T)})));
  }

  Space exec_;
  DeviceArray<char, Space> memory_;
  /// Of the arrays at the front. The uninitialised ones lie from `end_` on.
  std::vector<char> contents_;
  Index end_ = capacity;
};

}  // namespace lamina::detail
