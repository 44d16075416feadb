#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "common/staging.hpp"

namespace lamina::bindings {

template <class T, int Rank>
struct Pointers {
  using type = typename Pointers<T, Rank - 1>::type*;
};
template <class T>
struct Pointers<T, 0> {
  using type = T;
};

template <class T, int Rank>
using View = Kokkos::View<typename Pointers<T, Rank>::type, Kokkos::LayoutStride,
                          Exec::memory_space, Kokkos::MemoryUnmanaged>;

/// An array has the wrong element type or rank.
class WrongType : public Error {
 public:
  using Error::Error;
};

/// Turns the arrays of one call into Views.
class Arguments {
 public:
  Arguments(const char* function, const Exec& exec, Staging& staging)
      : function_(function), exec_(exec), staging_(staging) {}

  const char* function() const { return function_; }
  const Exec& exec() const { return exec_; }

  template <class T, int Rank>
  View<const T, Rank> in(const char* name, const Array& array) {
    return view<const T, Rank>(name, array, Use::in);
  }
  /// An output of which the call may leave a part as it was has `is_read`.
  template <class T, int Rank>
  View<T, Rank> out(const char* name, const Array& array, bool is_read = false) {
    return view<T, Rank>(name, array, is_read ? Use::in_out : Use::out);
  }

  template <class T, int Rank>
  View<T, Rank> view(const char* name, const Array& given, Use use) {
    using Plain = std::remove_const_t<T>;
    const Array array = checked_and_staged(name, given, type_of<Plain>(), Rank, use);
    Kokkos::LayoutStride layout;
    for (int axis = 0; axis < Rank; ++axis) {
      layout.dimension[axis] = array.extent[axis];
      layout.stride[axis] = std::max<Index>(array.stride[axis], 0) / sizeof(T);
    }
    return View<T, Rank>(static_cast<T*>(array.data), layout);
  }

  // For short lists that the library takes or gives on the host, in C's order. The array must lie
  // there too.
  template <class T>
  std::vector<T> read(const char* name, const Array& array, int rank) {
    std::vector<T> values(checked_on_host(name, array, type_of<T>(), rank));
    Packing(array, Packing::Order::c)
        .copy(Kokkos::DefaultHostExecutionSpace(), Packing::Direction::pack,
              reinterpret_cast<char*>(values.data()), 0, values.size() * sizeof(T));
    return values;
  }
  void write(const char* name, const Array& array, const std::vector<double>& values,
             const std::vector<Index>& extents);

  /// Calls work(T{}) with the array's element type, which must be one of `Types`.
  template <class... Types, class Work>
  void with_type(const char* name, const Array& array, const Work& work) {
    const auto try_type = [&]<class T>(T zero) {
      if (array.type == type_of<T>()) work(zero);
      return array.type == type_of<T>();
    };
    if (!(try_type(Types{}) || ...)) refuse_type(name, array, {type_of<Types>()...});
  }

  template <class Value, class... Reason>
  void require(bool holds, std::string_view argument, const Value& value, const Reason&... reason) {
    has_failed_alone_ = !holds;
    detail::require(holds, function_, argument, value, reason...);
  }

  /// Runs `work`, which makes no collective.
  template <class Work>
  auto alone(const Work& work) {
    try {
      return work();
    } catch (...) {
      has_failed_alone_ = true;
      throw;
    }
  }

  /// Whether the other ranks have yet to learn of the exception in flight.
  bool has_failed_alone() const { return has_failed_alone_; }

 private:
  /// These return the number of elements.
  Index checked(const char* name, const Array& array, Type type, int rank);
  Index checked_on_host(const char* name, const Array& array, Type type, int rank);
  Array checked_and_staged(const char* name, const Array& array, Type type, int rank, Use use);
  [[noreturn]] void refuse_type(const char* name, const Array& array,
                                std::initializer_list<Type> types);

  const char* function_;
  const Exec& exec_;
  Staging& staging_;
  bool has_failed_alone_ = false;
};

}  // namespace lamina::bindings
