#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include <lamina/core/communicator.hpp>

namespace example {

/// The folder of one run's results. Two runs never mix in it, and an earlier run's files stay until
/// this one has something to put in their place.
class OutputFolder {
 public:
  /// Refuses a folder that cannot take the results, so that such a fault costs no work. The files
  /// of an earlier run are those whose names match `results`.
  OutputFolder(std::filesystem::path folder, const std::string& results, bool overwrite,
               const lamina::Communicator& world)
      : folder_(std::move(folder)), world_(world) {
    world.agree([&] {
      if (world.rank() != 0) return;
      std::filesystem::create_directories(folder_);
      if (access(folder_.c_str(), W_OK) != 0)
        throw std::runtime_error("cannot write in " + folder_.string());
      const std::regex pattern(results);
      for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        if (std::regex_match(entry.path().filename().string(), pattern))
          earlier_.insert(entry.path());
      }
      if (!earlier_.empty() && !overwrite) {
        throw std::runtime_error(earlier_.begin()->string() +
                                 " exists: choose another --output, or add --overwrite");
      }
    });
  }

  /// Collective. Call it when the first results are ready to be written.
  const std::filesystem::path& cleared() {
    world_.agree([&] {
      for (const auto& path : std::exchange(earlier_, {})) std::filesystem::remove(path);
    });
    return folder_;
  }

 private:
  std::filesystem::path folder_;
  lamina::Communicator world_;
  std::set<std::filesystem::path> earlier_;
};

/// Replaces the file only once the new one is whole.
inline void write_file(const std::filesystem::path& path, const std::string& contents) {
  const std::filesystem::path partial = path.string() + ".partial";
  std::ofstream file(partial, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    std::filesystem::remove(partial);
    throw std::runtime_error("cannot write " + path.string());
  }
  std::filesystem::rename(partial, path);
}

}  // namespace example
