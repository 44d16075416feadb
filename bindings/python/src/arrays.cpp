// Python's arrays as Arrays, and new ones for results. lamina/_arrays.py knows the libraries.
#include <nanobind/stl/tuple.h>
#include <algorithm>
#include <cstring>
#include <numeric>
#include <string_view>

#include "common/runtime.hpp"
#include "python/src/call.hpp"

namespace lamina::bindings::python {

namespace {

constexpr std::array<Type, 10> all_types{
    Type::float32, Type::float64, Type::complex64, Type::complex128, Type::int16,
    Type::int32,   Type::int64,   Type::uint32,    Type::uint64,     Type::uint8};

/// `kind` is one of NumPy's: f, c, i, u or b.
Type type_with(char kind, Index bytes) {
  if (kind == 'b') return Type::uint8;
  const auto* found = std::ranges::find_if(all_types, [&](Type type) {
    return facts_of(type).name[0] == kind && facts_of(type).bytes == bytes;
  });
  return found == all_types.end() ? Type::none : *found;
}

char kind_of_format(std::string_view format) {
  if (format.starts_with('=') || format.starts_with('<')) format.remove_prefix(1);
  if (format == "f" || format == "d") return 'f';
  if (format == "Zf" || format == "Zd") return 'c';
  if (format == "?") return 'b';
  if (format.size() != 1) return '?';
  return std::strchr("hilq", format[0]) != nullptr
             ? 'i'
             : (std::strchr("BILQ", format[0]) != nullptr ? 'u' : '?');
}

void require_few_axes(std::size_t axes) {
  if (axes > most_axes) throw nb::value_error("lamina: no call takes an array of more than 5 axes");
}

nb::tuple shape_tuple(const std::vector<Index>& shape) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(shape)));
  for (Index i = 0; i < std::ssize(shape); ++i)
    PyTuple_SetItem(tuple.ptr(), i, PyLong_FromLongLong(shape[i]));
  return tuple;
}

nb::object numpy_empty(const std::vector<Index>& shape, Type type) {
  LAMINA_IMPORT("numpy", empty);
  return empty(shape_tuple(shape), dtype_of(type));
}

Array dense_on_device(void* data, Type type, const std::vector<Index>& shape) {
  Array array{data, type, static_cast<int>(shape.size()), {}, {}, true};
  Index bytes = facts_of(type).bytes;
  for (int axis = array.rank - 1; axis >= 0; bytes *= shape[axis--]) {
    array.extent[axis] = shape[axis];
    array.stride[axis] = bytes;
  }
  return array;
}

/// Device memory that any library can take through DLPack.
Result own_memory(Type type, const std::vector<Index>& shape) {
  const Index bytes =
      std::accumulate(shape.begin(), shape.end(), Index{facts_of(type).bytes}, std::multiplies{});
  using Memory = detail::DeviceArray<char, Exec>;
  auto* memory = new Memory("lamina::python::result", Exec(), std::max<Index>(bytes, 1));
  const Array array = dense_on_device(memory->data(), type, shape);
  const nb::capsule owner(memory, [](void* kept) noexcept {
    if (!Kokkos::is_finalized()) delete static_cast<Memory*>(kept);
  });
  using Code = nb::dlpack::dtype_code;
  const char kind = facts_of(type).name[0];
  const Code code = kind == 'f'
                        ? Code::Float
                        : (kind == 'c' ? Code::Complex : (kind == 'i' ? Code::Int : Code::UInt));
  const nb::dlpack::dtype dtype{static_cast<std::uint8_t>(code),
                                static_cast<std::uint8_t>(8 * facts_of(type).bytes), 1};
  const std::vector<std::size_t> sizes(shape.begin(), shape.end());
  return {array,
          nb::ndarray<nb::array_api>(array.data, sizes.size(), sizes.data(), owner, nullptr, dtype,
                                     nb::device::cuda::value, Kokkos::device_id())
              .cast(),
          true};
}

}  // namespace

nb::object python_helper(const char* module, const char* name) {
  return nb::module_::import_((std::string("lamina.") + module).c_str()).attr(name);
}

nb::object dtype_of(Type type) {
  LAMINA_IMPORT("numpy", dtype);
  static std::array<nb::handle, all_types.size() + 1> dtypes;
  nb::handle& found = dtypes[static_cast<int>(type)];
  if (!found) found = dtype(facts_of(type).name).release();
  return nb::borrow(found);
}

Type precision_of(const DType& dtype) {
  LAMINA_IMPORT("lamina._arrays", is_single);
  return nb::cast<bool>(is_single(dtype)) ? Type::float32 : Type::float64;
}

NumPyArray to_numpy(const void* data, Type type, const std::vector<Index>& shape) {
  nb::object array = numpy_empty(shape, type);
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_WRITABLE) != 0) throw nb::python_error();
  if (buffer.len > 0) std::memcpy(buffer.buf, data, buffer.len);
  PyBuffer_Release(&buffer);
  return array;
}

std::optional<Array> Call::describe_buffer(nb::handle object, bool& is_read_only) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return {};
  // The view keeps the memory in place while the GIL is released.
  PyObject* view = PyMemoryView_FromObject(object.ptr());
  if (view == nullptr) {
    PyErr_Clear();  // it holds what no buffer can
    return {};
  }
  kept_.push_back(nb::steal(view));
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view);
  require_few_axes(buffer.ndim);
  Array array{buffer.buf, type_with(kind_of_format(buffer.format), buffer.itemsize), buffer.ndim};
  if (!can_take(array.type)) return {};
  std::copy_n(buffer.shape, array.rank, array.extent.begin());
  std::copy_n(buffer.strides, array.rank, array.stride.begin());
  is_read_only = buffer.readonly != 0;
  return array;
}

Array Call::describe_dlpack(nb::handle capsule) {
  const auto& tensor = tensors_.emplace_back(nb::cast<nb::ndarray<nb::ro>>(capsule));
  require_few_axes(tensor.ndim());
  const std::uint8_t code = tensor.dtype().code;
  const auto bytes = static_cast<Index>(tensor.itemsize());
  Array array{const_cast<void*>(tensor.data()),
              type_with(code < 7 ? "iuf??cb"[code] : '?', bytes),
              static_cast<int>(tensor.ndim()),
              {},
              {},
              true};
  for (int axis = 0; axis < array.rank; ++axis) {
    array.extent[axis] = static_cast<Index>(tensor.shape(axis));
    array.stride[axis] = tensor.stride(axis) * bytes;
  }
  // DLPack orders its producer before Lamina, but says nothing of what comes after.
  must_wait_ = true;
  return array;
}

Array Call::describe_memory(nb::handle description, bool& is_read_only) {
  const auto [address, kind, bytes, shape, strides, read_only, stream, owner] =
      nb::cast<std::tuple<std::uintptr_t, char, Index, nb::tuple, nb::object, bool,
                          std::optional<std::uintptr_t>, nb::object>>(description);
  require_few_axes(shape.size());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol gives addresses as numbers
  Array array = dense_on_device(reinterpret_cast<void*>(address), type_with(kind, bytes),
                                nb::cast<std::vector<Index>>(shape));
  for (int axis = 0; axis < array.rank && !strides.is_none(); ++axis)
    array.stride[axis] = nb::cast<Index>(strides[axis]);
  is_read_only = read_only;
  must_wait_ = must_wait_ || !stream;
  // Lamina's stream is in order with the default one, 0 or 1, by itself.
  auto* other = reinterpret_cast<void*>(stream.value_or(0));  // NOLINT(performance-no-int-to-ptr)
  if (stream > 1 && std::ranges::find(streams_, other) == streams_.end()) streams_.push_back(other);
  return array;
}

Array Call::describe(nb::handle object, bool& is_read_only) {
  LAMINA_IMPORT("numpy", ndarray);
  if (object.type().is(ndarray)) {
    if (const auto array = describe_buffer(object, is_read_only)) return *array;
  }
  LAMINA_IMPORT("lamina._arrays", locate);
  static const auto our_stream = reinterpret_cast<std::uintptr_t>(stream_of(Exec()));
  const nb::object found = kept_.emplace_back(
      locate(object, our_stream, !like_.is_valid() || !like_.type().is(object.type())));
  if (const auto array = describe_buffer(found, is_read_only)) return *array;

  if (!like_.is_valid()) like_ = nb::borrow(object);
  is_read_only = true;
  const Array array = nb::isinstance<nb::tuple>(found) ? describe_memory(found, is_read_only)
                                                       : describe_dlpack(found);
  if (!can_take(array.type))
    throw nb::type_error(
        "lamina: a device array must hold floats or integers of 32 or 64 bits, or complex numbers");
  return array;
}

Array Call::input(nb::handle object) {
  bool is_read_only = false;
  return object.is_none() ? Array{} : describe(object, is_read_only);
}

Array Call::input(const char* name, nb::handle object, Type type) {
  const Array array = input(object);
  if (array.type == type || !array.is_given()) return array;
  LAMINA_IMPORT("lamina._arrays", converted);
  return input(kept_.emplace_back(converted(object, dtype_of(type), function_, name)));
}

Array Call::target(const char* name, nb::handle object) {
  bool is_read_only = false;
  const Array array = describe(object, is_read_only);
  if (!is_read_only) return array;
  throw nb::type_error(
      (std::string(function_) + ": " + name + " must be an array that can be written in place")
          .c_str());
}

Result Call::result(const char* name, nb::handle out, Type type, const std::vector<Index>& shape) {
  if (!out.is_none()) return {target(name, out), nb::borrow(out)};
  LAMINA_IMPORT("lamina._arrays", empty_like);
  if (!like_.is_valid()) {
    const nb::object made = numpy_empty(shape, type);
    return {target(name, made), made};
  }
  const nb::object made = empty_like(like_, shape_tuple(shape), dtype_of(type));
  if (!made.is_none())
    return {dense_on_device(PyLong_AsVoidPtr(made[1].ptr()), type, shape), made[0]};
  must_wait_ = true;
  return own_memory(type, shape);
}

Result Call::result_if(const char* name, nb::handle wanted, Type type,
                       const std::vector<Index>& shape) {
  if (wanted.is(Py_False) || wanted.is_none()) return {};
  return result(name, wanted.is(Py_True) ? nb::none() : wanted, type, shape);
}

AnyArray Call::give(const Result& result) {
  LAMINA_IMPORT("lamina._arrays", adopted);
  if (result.is_to_adopt) return adopted(like_, result.object);
  const bool is_number =
      result.array.is_given() && result.array.rank == 0 && !result.array.is_on_device;
  return is_number ? result.object.attr("item")() : result.object;
}

}  // namespace lamina::bindings::python
