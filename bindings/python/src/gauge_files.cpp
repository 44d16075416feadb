#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>

#include "python/src/gauge.hpp"

namespace lamina::bindings::python {

namespace {

using Path = std::filesystem::path;
using gauge::FileInfo;

constexpr std::array format_names{"nersc", "ildg", "milc", "openqcd"};

std::string format_named_by(const Path& path) {
  if (path.extension() == ".ildg" || path.extension() == ".lime") return "ildg";
  if (path.extension() == ".openqcd") return "openqcd";
  return path.extension() == ".milc" ? "milc" : "nersc";
}

Links read_file(const Path& path, const DType& dtype, const std::string& storage, bool reunitarize,
                const std::optional<gauge::Extents>& extents, bool verify, const Comm& comm,
                const std::vector<int>& grid) {
  const Communicator ranks = communicator_of(comm);
  const gauge::ReadOptions options{storage_of(storage), projection_of(reunitarize),
                                   extents.value_or(gauge::Extents{}), verify};
  std::optional<Links> links;
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    run("lamina.gauge.read", [&](const Exec& exec) {
      links.emplace(gauge::read<Real>(exec, path, options, {ranks, grid}), ranks);
    });
  });
  return std::move(*links);
}

FileInfo write_file(const Path& path, const Links& links, const std::optional<std::string>& format,
                    std::optional<int> precision, int rows, const std::string& byte_order,
                    const gauge::Metadata& metadata) {
  const std::string name = format.value_or(format_named_by(path));
  const gauge::Encoding encoding{
      static_cast<gauge::Format>(chosen(
          "format", name, {format_names[0], format_names[1], format_names[2], format_names[3]})),
      precision.value_or(0), rows,
      static_cast<gauge::ByteOrder>(chosen("byte_order", byte_order, {"big", "little"}))};
  FileInfo info;
  on_own(links, [&](const auto& own, const Exec& exec, auto /*zero*/) {
    info = gauge::write(exec, path, own, encoding, metadata);
  });
  return info;
}

FileInfo inspect_file(const Path& path, const std::optional<gauge::Extents>& extents, bool verify) {
  FileInfo info;
  run("lamina.gauge.inspect", [&](const Exec& /*exec*/) {
    info = gauge::inspect(path, {.extents = extents.value_or(gauge::Extents{}), .verify = verify});
  });
  return info;
}

/// A header may hold any bytes.
nb::typed<nb::dict, nb::str, nb::str> metadata_of(const FileInfo& info) {
  const auto text = [](const std::string& bytes) {
    return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
  };
  nb::dict pairs;
  for (const auto& [key, value] : info.metadata) pairs[text(key)] = text(value);
  return pairs;
}

}  // namespace

void bind_gauge_files(nb::module_ scope) {
  nb::class_<FileInfo>(scope, "FileInfo", "What a configuration file says about itself.")
      .def_prop_ro("format",
                   [](const FileInfo& info) {
                     return format_names.at(static_cast<int>(info.encoding.format));
                   })
      .def_prop_ro("precision", [](const FileInfo& info) { return info.encoding.precision; })
      .def_prop_ro("rows", [](const FileInfo& info) { return info.encoding.rows; })
      .def_prop_ro("byte_order",
                   [](const FileInfo& info) {
                     return info.encoding.byte_order == gauge::ByteOrder::big ? "big" : "little";
                   })
      .def_prop_ro("extents", [](const FileInfo& info) { return tuple_of(info.extents); })
      .def_ro("checksum", &FileInfo::checksum)
      .def_ro("plaquette", &FileInfo::plaquette)
      .def_ro("link_trace", &FileInfo::link_trace)
      .def_prop_ro("metadata", metadata_of)
      .def("__repr__",
           repr_of({"format", "extents", "precision", "rows", "byte_order", "plaquette"}));

  scope.def("read", read_file, "path"_a, nb::kw_only(), "dtype"_a = "float64",
            "storage"_a = "reals18", "reunitarize"_a = false, "extents"_a = nb::none(),
            "verify"_a = true, "comm"_a = nb::none(), "grid"_a = std::vector<int>{},
            "Read a NERSC, ILDG, MILC or openQCD file, and verify what it states of its links.");
  scope.def(
      "write", write_file, "path"_a, "links"_a, nb::kw_only(), "format"_a = nb::none(),
      "precision"_a = nb::none(), "rows"_a = 3, "byte_order"_a = "big",
      "metadata"_a = gauge::Metadata{},
      R"(Replace a file once the new one is complete. `format` is "nersc", "ildg", "milc" or "openqcd"; by default that of the name, or NERSC.)");
  scope.def("inspect", inspect_file, "path"_a, nb::kw_only(), "extents"_a = nb::none(),
            "verify"_a = true, "Read all of a file but its links.");
}

}  // namespace lamina::bindings::python
