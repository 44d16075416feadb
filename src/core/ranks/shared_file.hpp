#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <lamina/core/communicator.hpp>

namespace lamina::detail {

/// A file of which each rank reads or writes its own parts, by plain system calls. Errors name
/// `function`, the path and the cause.
///
/// Opening a file to replace it, and commit(), are collective and throw on all ranks. All else
/// involves this rank alone, so call it inside `agree`.
class SharedFile {
 public:
  enum class Mode {
    read,
    /// Writes go to a new file beside `path`, which commit() renames and the destructor removes.
    replace
  };

  SharedFile(std::string_view function, std::filesystem::path path, Mode mode,
             const Communicator& communicator);
  ~SharedFile();

  /// The length when it was opened.
  std::uint64_t size() const { return size_; }
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void commit();

 private:
  class Descriptor;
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
  std::unique_ptr<Descriptor> descriptor_;
};

}  // namespace lamina::detail
