#include "python/src/call.hpp"

using namespace lamina;
using namespace lamina::bindings::python;

namespace {

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const bindings::WrongType& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const Error& error) {
    // In the order of ErrorKind.
    const std::array classes{PyExc_ValueError, PyExc_OSError, PyExc_FloatingPointError,
                             PyExc_MemoryError, PyExc_OSError};
    const std::string_view message = error.what();
    // A path in it may be any bytes.
    PyErr_SetObject(
        classes.at(static_cast<int>(error.kind())),
        nb::steal(PyUnicode_DecodeFSDefaultAndSize(message.data(), std::ssize(message))).ptr());
  }
}

template <class T>
nb::object memory_view(std::span<T> values) {
  const auto bytes = std::as_bytes(values);
  return nb::steal(
      PyMemoryView_FromMemory(const_cast<char*>(reinterpret_cast<const char*>(bytes.data())),
                              std::ssize(bytes), std::is_const_v<T> ? PyBUF_READ : PyBUF_WRITE));
}

/// `collectives` has rank, size, gather(all, own) and sum(values), on raw memory.
Communicator from_collectives(nb::handle collectives) {
  // The last copy may go while the GIL is released.
  const std::shared_ptr<PyObject> kept(collectives.inc_ref().ptr(), [](PyObject* object) {
    const nb::gil_scoped_acquire gil;
    Py_DECREF(object);
  });
  const auto gather = [kept](std::span<std::byte> all, std::span<const std::byte> own) {
    const nb::gil_scoped_acquire gil;
    nb::handle(kept.get()).attr("gather")(memory_view(all), memory_view(own));
  };
  const auto sum = [kept](std::span<double> values) {
    const nb::gil_scoped_acquire gil;
    nb::handle(kept.get()).attr("sum")(memory_view(values));
  };
  return Communicator::from({nb::cast<int>(collectives.attr("rank")),
                             nb::cast<int>(collectives.attr("size")), gather, sum});
}

}  // namespace

NB_MODULE(_core, scope) {
  // Objects may outlive the interpreter.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(end_calls_of_other_threads));
  scope.attr("version") = LAMINA_VERSION_STRING;
  scope.attr("backend") = bindings::Exec::name();
  scope.attr("mpi_vendor") = LAMINA_MPI_VENDOR;
  scope.def(
      "synchronize",
      [] {
        run("lamina.synchronize",
            [](const auto& exec) { exec.fence("lamina::python::synchronize"); });
      },
      "Wait for all work that Lamina has queued on the GPU.");

  nb::class_<Communicator>(scope, "Communicator", "The ranks behind an mpi4py communicator.")
      .def_static("from_collectives", from_collectives, "collectives"_a)
      .def_static(
          "from_capsule",
          [](const nb::capsule& capsule) { return *static_cast<Communicator*>(capsule.data()); },
          "capsule"_a);

  bind_reduce(scope);
  const nb::module_ fourier = scope.def_submodule("fourier");
  bind_potentials(fourier);
  bind_fourier(fourier);
  bind_structure_factor(fourier);
  const nb::module_ lb = scope.def_submodule("lb");
  bind_lb_fields(lb);
  bind_lb_fluid(lb);
  const nb::module_ gauge = scope.def_submodule("gauge");
  bind_gauge_fields(gauge);
  bind_gauge_dynamics(gauge);
  bind_gauge_ensembles(gauge);
  bind_gauge_files(gauge);
}
