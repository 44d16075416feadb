#pragma once

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <functional>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <lamina/core.hpp>

namespace lamina::test {

using Exec = Kokkos::DefaultExecutionSpace;
using HostExec = Kokkos::DefaultHostExecutionSpace;

/// All ranks under mpirun, and this process otherwise.
const Communicator& world();

/// A row-major View of type DataType (such as float**) holding `values`, converted.
template <class DataType, class Space = Exec, class Values, class... Extents>
auto to_view(const Values& values, Extents... extents) {
  using View = Kokkos::View<DataType, Kokkos::LayoutRight, typename Space::memory_space>;
  View view;
  if constexpr (sizeof...(Extents) == 0) {
    view = View("test", values.size());
  } else {
    view = View("test", extents...);
  }
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < host.size(); ++i) {
    host.data()[i] = static_cast<typename View::value_type>(values.at(i));
  }
  Kokkos::deep_copy(view, host);
  return view;
}

/// The elements of a contiguous View, in memory order.
template <class View>
auto to_vector(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(host.data(), host.data() + host.size());
}

/// `count` complex numbers that start one real into `reals`, as those of C or Fortran may.
template <class Real>
auto half_aligned(const Kokkos::View<Real*, Kokkos::LayoutRight, Exec::memory_space>& reals,
                  std::size_t count) {
  return Kokkos::View<Kokkos::complex<Real>*>(
      reinterpret_cast<Kokkos::complex<Real>*>(reals.data() + 1), count);
}

inline std::vector<double> uniform(std::size_t count, double low, double high, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> draw(low, high);
  std::vector<double> values(count);
  for (double& value : values) value = draw(engine);
  return values;
}

/// Succeeds if `call` throws a lamina::Error whose message holds every one of `words`.
inline ::testing::AssertionResult refuses(const std::function<void()>& call,
                                          std::initializer_list<std::string_view> words) {
  try {
    call();
  } catch (const Error& error) {
    for (const std::string_view word : words) {
      if (std::string_view(error.what()).find(word) == std::string_view::npos) {
        return ::testing::AssertionFailure() << '"' << error.what() << "\" lacks " << word;
      }
    }
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

inline std::optional<ErrorKind> kind_thrown_by(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.kind();
  }
  return {};
}

/// The labels of all that Kokkos did during a call.
struct Activity {
  std::vector<std::string> kernels;
  std::vector<std::string> allocations;
  std::vector<std::string> fences;
  /// Kernels and fences that were not on the instance given, or not labelled "lamina::".
  std::vector<std::string> strays;
};

/// An instance other than the default one, where the backend has such. On a CPU it has one thread.
Exec separate_instance();

Activity record(const Exec& exec, const std::function<void()>& call);

/// Succeeds if `call` launches labelled kernels on `exec` alone, and neither allocates nor fences.
::testing::AssertionResult only_launches(const Exec& exec, const std::function<void()>& call);

}  // namespace lamina::test
