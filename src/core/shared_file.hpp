#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <lamina/core/communicator.hpp>

#include "core/transport.hpp"

namespace lamina::detail {

/// A file of which each rank reads or writes its own parts: by MPI-IO over several ranks, and by
/// plain system calls for one. Errors name `function`, the path and the cause.
///
/// The constructor and commit() are collective and throw on all ranks. read() and write() involve
/// this rank alone, so call them inside Communicator::agree.
class SharedFile {
 public:
  enum class Mode {
    read,
    /// Writes go to a new file beside `path`, which commit() renames and the destructor removes.
    replace
  };

  SharedFile(std::string_view function, std::filesystem::path path, Mode mode,
             const Communicator& communicator);

  /// The length when it was opened.
  std::uint64_t size() const { return size_; }
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void commit();

 private:
  struct RemoveFile {
    void operator()(std::filesystem::path* path) const;
  };

  template <class Work>
  void naming_file(const Work& work) const;
  std::filesystem::path create_temporary();

  std::string function_;
  std::filesystem::path path_;
  Communicator communicator_;
  std::uint64_t size_ = 0;
  std::unique_ptr<std::filesystem::path, RemoveFile> temporary_;  // on rank 0
  std::unique_ptr<FileHandle> handle_;
};

}  // namespace lamina::detail
