#include "core/ranks/shared_file.hpp"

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

/// A rename needs no right to the file that it replaces, so ask as an ordinary write would. The
/// owner's wish holds for root too.
void require_replaceable(const fs::path& target) {
  const fs::file_status existing = fs::status(target);
  if (!fs::exists(existing)) return;
  if (!fs::is_regular_file(existing)) throw std::runtime_error("exists and is not a regular file");
  constexpr auto any_write =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((existing.permissions() & any_write) == fs::perms::none ||
      ::access(target.c_str(), W_OK) != 0) {
    throw std::runtime_error("the file is write-protected");
  }
}

}  // namespace

class SharedFile::Descriptor {
 public:
  Descriptor(const fs::path& path, int flags)
      : descriptor_(checked(::open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(descriptor_); }

  /// Returns the number of bytes read, which is short only at the end of the file.
  std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) const {
    return repeat(::pread, offset, bytes);
  }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    if (repeat(::pwrite, offset, bytes) < bytes.size()) throw std::runtime_error("short write");
  }
  void flush() const {
    // Some file systems cannot flush a folder, and say so with EINVAL.
    if (::fsync(descriptor_) < 0 && errno != EINVAL) checked(-1);
  }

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
    fail_as(ErrorKind::file, function_, "path", path_, error.code().message());
  } catch (const std::runtime_error& error) {
    fail_as(ErrorKind::file, function_, "path", path_, error.what());
  }
}

SharedFile::SharedFile(std::string_view function, fs::path path, Mode mode,
                       const Communicator& communicator)
    : function_(function), path_(std::move(path)), communicator_(communicator) {
  const auto open = [&](const fs::path& opened, int flags) {
    naming_file([&] {
      size_ = fs::file_size(opened);
      descriptor_ = std::make_unique<Descriptor>(opened, flags);
    });
  };
  if (mode == Mode::read) {
    open(path_, O_RDONLY);
  } else {
    const fs::path temporary = create_temporary();
    communicator_.agree([&] { open(temporary, O_WRONLY); });
  }
}

SharedFile::~SharedFile() = default;

fs::path SharedFile::create_temporary() {
  const unsigned suffix = communicator_.gather(std::random_device()())[0];
  fs::path temporary;
  communicator_.agree([&] {
    naming_file([&] {
      temporary = target_of(path_);
      require_replaceable(temporary);
      // Leaves room for the suffix within the 255 bytes of a name.
      constexpr std::size_t longest_stem = 200;
      temporary.replace_filename(temporary.filename().string().substr(0, longest_stem) +
                                 ".partial-" + std::to_string(suffix));
      if (communicator_.rank() != 0) return;
      const Descriptor created(temporary, O_WRONLY | O_CREAT | O_EXCL);
      temporary_.reset(new fs::path(temporary));
    });
  });
  return temporary;
}

void SharedFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  naming_file([&] {
    if (offset > size_ || descriptor_->read(offset, bytes) < bytes.size()) {
      throw std::runtime_error("the file is cut off: it ends before byte " +
                               std::to_string(offset + bytes.size()));
    }
  });
}

void SharedFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  naming_file([&] { descriptor_->write(offset, bytes); });
}

void SharedFile::commit() {
  communicator_.agree([&] { naming_file([&] { descriptor_->flush(); }); });
  descriptor_.reset();
  communicator_.agree([&] {
    if (!temporary_) return;
    naming_file([&] {
      const fs::path target = target_of(path_);
      if (fs::exists(target)) fs::permissions(*temporary_, fs::status(target).permissions());
      fs::rename(*temporary_, target);
      // The new name is on the disk only once its folder is. A folder may be writable but not
      // readable.
      const fs::path folder = fs::absolute(target).parent_path();
      if (::access(folder.c_str(), R_OK) == 0) Descriptor(folder, O_RDONLY | O_DIRECTORY).flush();
    });
  });
}

}  // namespace lamina::detail
