#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include <lamina/core/communicator.hpp>

namespace lamina::test {

/// A new folder, the same on all ranks, which goes away with its files.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Communicator& ranks = {})
      : ranks_(ranks),
        folder_(std::filesystem::temp_directory_path() /
                ("lamina-gauge-" + std::to_string(ranks.gather(std::random_device()())[0]))) {
    on_first_rank([&] { std::filesystem::create_directory(folder_); });
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    on_first_rank([&] { std::filesystem::remove_all(folder_); });
  }

  std::string path(const std::string& name = "config") const { return folder_ / name; }

  /// Returns the file's path.
  std::string holding(const std::string& bytes) const {
    on_first_rank([&] {
      std::filesystem::remove(path());  // truncating makes some file systems flush
      std::ofstream(path(), std::ios::binary) << bytes;
    });
    return path();
  }

  std::string contents(const std::string& name = "config") const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  template <class Work>
  void on_first_rank(const Work& work) const {
    ranks_.gather(0);  // until no rank uses the files
    ranks_.agree([&] {
      if (ranks_.rank() == 0) work();
    });
  }

  Communicator ranks_;
  std::filesystem::path folder_;
};

}  // namespace lamina::test
