// What every function of the module does around its C++ call.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "common/arguments.hpp"
#include "common/either_precision.hpp"

namespace lamina::bindings::python {

namespace nb = nanobind;
using namespace nb::literals;

// Any object, under the name that it has in the stubs.
#define LAMINA_NAMED_OBJECT(Name, name_in_stubs)                \
  struct Name : nb::object {                                    \
    NB_OBJECT_DEFAULT(Name, object, name_in_stubs, is_anything) \
    Name(nb::object any) : object(std::move(any)) {}            \
  }

inline bool is_anything(nb::handle /*object*/) { return true; }

LAMINA_NAMED_OBJECT(ArrayLike, "lamina._types.ArrayLike");
LAMINA_NAMED_OBJECT(AnyArray, "lamina._types.Array");
LAMINA_NAMED_OBJECT(NumPyArray, "lamina._types.NumPyArray");
LAMINA_NAMED_OBJECT(DType, "lamina._types.DType");
LAMINA_NAMED_OBJECT(Comm, "lamina._types.Comm");

// Declares `name` as that attribute of a module, looked up once. An initialiser would deadlock: the
// import lets in another thread, which would wait for it while holding the GIL.
#define LAMINA_IMPORT(module, name) \
  static nb::handle name;           \
  if (!(name)) (name) = nb::object(nb::module_::import_(module).attr(#name)).release()

/// An attribute of one of the package's Python modules.
nb::object python_helper(const char* module, const char* name);

/// float32 or float64.
Type precision_of(const DType& dtype);
nb::object dtype_of(Type type);
Communicator communicator_of(const Comm& comm);

/// The position of `value` among the `choices`.
int chosen(const char* name, const std::string& value, std::initializer_list<const char*> choices);

template <class Work>
void with_real(Type real, const Work& work) {
  real == Type::float32 ? work(float{}) : work(double{});
}

constexpr Type complex_of(Type real) {
  return real == Type::float32 ? Type::complex64 : Type::complex128;
}

/// A copy of numbers in C's order.
NumPyArray to_numpy(const void* data, Type type, const std::vector<Index>& shape);

struct Result {
  Array array;
  nb::object object = nb::none();
  /// Whether it is Lamina's own memory, which the caller's library has yet to adopt.
  bool is_to_adopt = false;
};

/// Takes the arrays of one call, runs it without the GIL, and hands out its results.
class Call {
 public:
  /// With several ranks the call is collective, and the others hear if it fails before it runs.
  explicit Call(const char* function, const Communicator& ranks = {});
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// From here on, booleans and unsigned bytes are taken as they are, and not widened.
  void take_bytes() { takes_bytes_ = true; }

  /// None gives an array that is left out.
  Array input(nb::handle object);
  /// Converted to `type`, if that loses nothing.
  Array input(const char* name, nb::handle object, Type type);
  /// For a call that works in place.
  Array target(const char* name, nb::handle object);
  /// `out`, or if that is None a new array in the library of the inputs.
  Result result(const char* name, nb::handle out, Type type, const std::vector<Index>& shape);
  /// The same unless `wanted` is False; it may be True or an array.
  Result result_if(const char* name, nb::handle wanted, Type type, const std::vector<Index>& shape);

  void run(const std::function<void(Arguments&)>& work);

  /// After run. One number in host memory comes as a Python number.
  AnyArray give(const Result& result);

 private:
  Array describe(nb::handle object, bool& is_read_only);
  std::optional<Array> describe_buffer(nb::handle object, bool& is_read_only);
  Array describe_dlpack(nb::handle capsule);
  Array describe_memory(nb::handle description, bool& is_read_only);
  bool can_take(Type type) const {
    return type != Type::none && (type != Type::uint8 || takes_bytes_);
  }

  const char* function_;
  Communicator ranks_;
  bool takes_bytes_ = false;
  bool has_run_ = false;
  bool must_wait_ = false;
  /// The first array in device memory.
  nb::object like_;
  std::vector<void*> streams_;
  std::vector<nb::object> kept_;
  std::vector<nb::ndarray<nb::ro>> tensors_;
};

/// For Python's atexit.
void end_calls_of_other_threads();

/// Makes an object print as Class(name=value, ...).
inline auto repr_of(std::vector<const char*> names) {
  return [names = std::move(names)](nb::handle self) {
    nb::list parts;
    for (const char* name : names) parts.append(nb::str("{}={!r}").format(name, self.attr(name)));
    return nb::str("{}({})").format(self.type().attr("__name__"),
                                    nb::str(", ").attr("join")(parts));
  };
}

/// An object in either precision, with its ranks.
template <template <class...> class Class>
struct Distributed : InEitherPrecision<Class> {
  template <class Made>
  Distributed(Made made, const Communicator& its_ranks)
      : InEitherPrecision<Class>(std::move(made)), ranks(its_ranks) {}

  /// What `read` returns for the object.
  template <class Read>
  auto get(const Read& read) const {
    return std::visit(read, this->object);
  }

  Communicator ranks;
};

/// A call with no arrays.
inline void run(const char* function, const std::function<void(const Exec&)>& work) {
  Call(function).run([&](Arguments& call) { work(call.exec()); });
}

void bind_reduce(nb::module_& scope);
void bind_fourier(nb::module_ scope);
void bind_structure_factor(nb::module_ scope);
void bind_potentials(nb::module_ scope);
void bind_lb_fields(nb::module_ scope);
void bind_lb_fluid(nb::module_ scope);
void bind_gauge_fields(nb::module_ scope);
void bind_gauge_dynamics(nb::module_ scope);
void bind_gauge_ensembles(nb::module_ scope);
void bind_gauge_files(nb::module_ scope);

}  // namespace lamina::bindings::python
