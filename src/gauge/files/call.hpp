#pragma once

#include <filesystem>
#include <string>

#include <lamina/gauge/files.hpp>

#include "core/ranks/agreement.hpp"
#include "gauge/files/stream.hpp"
#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {

using detail::SharedArguments;
using detail::SharedFile;

/// A public call on a file, in whose name faults are reported.
struct Call {
  const char* function;
  std::filesystem::path path;
  const Communicator& communicator;

  [[noreturn]] void fail(const std::string& cause, ErrorKind kind = ErrorKind::file) const {
    detail::fail_as(kind, function, "path", path, cause);
  }

  /// Runs work(shared), which must not communicate. A fault on any rank is thrown on all.
  template <class Work>
  void agree(const Work& work) const {
    detail::agree(communicator, function, [&](SharedArguments& shared) {
      try {
        work(shared);
      } catch (const FileFault& fault) {
        fail(fault.what(), fault.kind);
      }
    });
  }

  /// Adds the file to what `work` throws.
  template <class Work>
  void naming_file(const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      const std::string message = error.what();
      const std::string own_name = std::string(function) + ": ";
      fail(message.substr(message.starts_with(own_name) ? own_name.size() : 0), error.kind());
    }
  }

  /// The tally of all ranks, each of which runs `stream`.
  template <class Stream>
  Tally tally(Format format, const Stream& stream) const {
    Tally own;
    agree([&](SharedArguments& /*shared*/) { own = stream(); });
    Tally total;
    for (const Tally& part : communicator.gather(own)) total.add(format, part);
    return total;
  }
};

/// A file and its header, on this rank.
class InputFile {
 public:
  InputFile(const Call& call, const ReadOptions& options, SharedArguments& shared)
      : file(call.function, call.path, SharedFile::Mode::read, call.communicator),
        header(parse_header(source(), options.extents)) {
    if (options.verify && header.ends_inside_message) {
      throw FileFault(
          "the file is cut off: it ends inside a LIME message, so its last records are lost");
    }
    // Ranks may read copies of one file under different paths, so only the contents are compared.
    shared.add("options.verify", options.verify);
    shared.add_digest("the file's header", [&](detail::Digest& digest) {
      const FileInfo& info = header.info;
      digest.add(info.encoding.format).add(info.encoding.byte_order).add(site_bytes(info.encoding));
      digest.add(info.extents).add(info.has_site_list).add(header.data_offset);
      digest.add(info.checksum).add(info.plaquette).add(info.link_trace);
    });
  }

  Source source() const {
    return {static_cast<std::int64_t>(file.size()),
            [this](std::int64_t offset, char* bytes, std::int64_t count) {
              file.read(offset, std::as_writable_bytes(std::span(bytes, count)));
            }};
  }

  SharedFile file;
  Header header;
};

}  // namespace lamina::gauge::files
