#include "core/shared_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include <lamina/core/error.hpp>

namespace lamina::detail {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// Where `path` leads, so that a rename replaces the file and not a link to it.
fs::path target_of(const fs::path& path) {
  constexpr int most_links = 40;
  fs::path target = fs::weakly_canonical(path);
  // What is still a link leads to a file that is yet to be made.
  for (int links = 0; fs::is_symlink(target); ++links) {
    if (links == most_links) throw std::system_error(ELOOP, std::generic_category());
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
  }
  return target;
}

class PosixFile final : public FileHandle {
 public:
  PosixFile(const fs::path& path, int flags)
      : descriptor_(checked(::open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
  PosixFile(const PosixFile&) = delete;
  PosixFile& operator=(const PosixFile&) = delete;
  ~PosixFile() override { ::close(descriptor_); }

  std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) override {
    return repeat(::pread, offset, bytes);
  }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) override {
    if (repeat(::pwrite, offset, bytes) < bytes.size()) throw std::runtime_error("short write");
  }
  void flush() override { checked(::fsync(descriptor_)); }

 private:
  template <class Call, class Bytes>
  std::size_t repeat(Call call, std::uint64_t offset, Bytes bytes) const {
    std::size_t done = 0;
    while (done < bytes.size()) {
      const ssize_t count = call(descriptor_, bytes.data() + done, bytes.size() - done,
                                 static_cast<off_t>(offset + done));
      if (count < 0 && errno == EINTR) continue;
      if (checked(count) == 0) break;
      done += static_cast<std::size_t>(count);
    }
    return done;
  }

  int descriptor_;
};

}  // namespace

void SharedFile::RemoveFile::operator()(fs::path* path) const {
  std::error_code ignored;
  fs::remove(*path, ignored);
  delete path;
}

template <class Work>
void SharedFile::naming_file(const Work& work) const {
  try {
    work();
  } catch (const fs::filesystem_error& error) {
    fail(function_, "path", path_, error.code().message());
  } catch (const std::runtime_error& error) {
    fail(function_, "path", path_, error.what());
  }
}

SharedFile::SharedFile(std::string_view function, fs::path path, Mode mode,
                       const Communicator& communicator)
    : function_(function), path_(std::move(path)), communicator_(communicator) {
  const bool writable = mode == Mode::replace;
  const fs::path opened = writable ? create_temporary() : path_;
  communicator_.agree([&] {
    naming_file([&] {
      size_ = fs::file_size(opened);
      // ROMIO takes what precedes a colon for a type of file system, and opens the rest.
      handle_ = communicator_.size() > 1 && opened.native().find(':') == std::string::npos
                    ? communicator_.transport()->open(opened, writable)
                    : std::make_unique<PosixFile>(opened, writable ? O_WRONLY : O_RDONLY);
    });
  });
}

fs::path SharedFile::create_temporary() {
  const unsigned suffix = communicator_.gather(std::random_device()())[0];
  fs::path temporary;
  communicator_.agree([&] {
    naming_file([&] {
      temporary = target_of(path_);
      const fs::file_status existing = fs::status(temporary);
      if (fs::exists(existing) && !fs::is_regular_file(existing)) {
        throw std::runtime_error("exists and is not a regular file");
      }
      temporary += ".partial-" + std::to_string(suffix);
      if (communicator_.rank() != 0) return;
      const PosixFile created(temporary, O_WRONLY | O_CREAT | O_EXCL);
      temporary_.reset(new fs::path(temporary));
    });
  });
  return temporary;
}

void SharedFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  naming_file([&] {
    if (offset > size_ || handle_->read(offset, bytes) < bytes.size()) {
      throw std::runtime_error("the file is cut off: it ends before byte " +
                               std::to_string(offset + bytes.size()));
    }
  });
}

void SharedFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  naming_file([&] { handle_->write(offset, bytes); });
}

void SharedFile::commit() {
  communicator_.agree([&] { naming_file([&] { handle_->flush(); }); });
  handle_.reset();
  communicator_.agree([&] {
    if (!temporary_) return;
    naming_file([&] {
      const fs::path target = target_of(path_);
      if (fs::exists(target)) fs::permissions(*temporary_, fs::status(target).permissions());
      fs::rename(*temporary_, target);
    });
  });
}

}  // namespace lamina::detail
