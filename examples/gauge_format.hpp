#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <string>

#include <lamina/gauge/file_info.hpp>

namespace example {

/// The format that a file's name promises, if any.
inline std::optional<lamina::gauge::Format> format_named_by(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  if (extension == ".ildg" || extension == ".lime") return lamina::gauge::Format::ildg;
  if (extension == ".milc") return lamina::gauge::Format::milc;
  if (extension == ".nersc") return lamina::gauge::Format::nersc;
  if (extension == ".openqcd") return lamina::gauge::Format::openqcd;
  return {};
}

}  // namespace example
