// Lamina's C interface in C++ terms: owners, arrays and exceptions.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <lamina/lamina.h>

namespace lamina::lammps {

/// Thrown on every rank at once, so that the fix can hand it to LAMMPS as a collective error.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw Failure(complaint);
}

inline void check(lamina_status status) {
  if (status != LAMINA_OK) throw Failure(lamina_error_message());
}

struct Destroy {
  void operator()(void* object) const { lamina_destroy(object); }
};

template <class Object>
using Owner = std::unique_ptr<Object, Destroy>;

constexpr lamina_type type_of(const double* /*numbers*/) { return LAMINA_DOUBLE; }
constexpr lamina_type type_of(const int* /*numbers*/) { return LAMINA_INT32; }

/// Contiguous numbers; with no extents, a single one.
template <class Number, class... Extent>
lamina_array array_of(const Number* first, Extent... extents) {
  return {const_cast<Number*>(first),
          type_of(first),
          sizeof...(extents),
          {static_cast<int64_t>(extents)...},
          {}};
}

}  // namespace lamina::lammps
