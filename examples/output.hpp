#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <stdexcept>
#include <string>
#include <vector>

#include <lamina/core/communicator.hpp>

namespace example {

/// Makes a folder ready before the run, so that a fault costs no work. The files of an earlier
/// run, whose names match `results`, are refused, or with `overwrite` removed: two runs never mix.
inline void prepare_folder(const std::filesystem::path& folder, const std::string& results,
                           bool overwrite, const lamina::Communicator& world) {
  world.agree([&] {
    if (world.rank() != 0) return;
    std::filesystem::create_directories(folder);
    if (access(folder.c_str(), W_OK) != 0)
      throw std::runtime_error("cannot write in " + folder.string());
    const std::regex pattern(results);
    std::vector<std::filesystem::path> earlier;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (std::regex_match(entry.path().filename().string(), pattern))
        earlier.push_back(entry.path());
    }
    if (!earlier.empty() && !overwrite) {
      throw std::runtime_error(earlier.front().string() +
                               " exists: choose another --output, or add --overwrite");
    }
    for (const auto& path : earlier) std::filesystem::remove(path);
  });
}

inline void write_file(const std::filesystem::path& path, const std::string& contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace example
