#include "output_file.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <utils.h>

namespace lamina::lammps {

namespace {

namespace fs = std::filesystem;

std::uint64_t digest_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::hash<std::string>{}(content.str());
}

fs::path unused_name(const fs::path& path, const std::string& prefix) {
  for (int number = 0;; ++number) {
    const fs::path name = prefix + "." + std::to_string(number) + "." + path.filename().string();
    if (!fs::exists(fs::symlink_status(path.parent_path() / name)))
      return path.parent_path() / name;
  }
}

}  // namespace

void OutputFile::replace(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks,
                         const std::function<void()>& write) {
  if (path.empty()) return;
  ranks.on_first([&] {
    if (!fs::exists(path)) return;
    require(fs::is_regular_file(path), "cannot write " + path + ", which is not a plain file");
    if (digest_of(path) == digest) return;
    const std::string backup = unused_name(path, "bck");
    fs::rename(path, backup);
    LAMMPS_NS::utils::logmesg(
        &engine, "Fix lamina/lamellar: moved the earlier " + path + " to " + backup + "\n");
  });
  write();
  ranks.on_first([&] { digest = digest_of(path); });
}

void write_text(const std::string& path, const std::string& text) {
  const fs::path partial = unused_name(path, "partial");
  std::ofstream file(partial);
  file << text;
  file.close();
  if (!file) {
    const std::string reason = LAMMPS_NS::utils::getsyserror();
    fs::remove(partial);
    throw Failure("cannot write " + path + ": " + reason);
  }
  fs::rename(partial, path);
}

}  // namespace lamina::lammps
