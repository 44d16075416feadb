// The header of a checkpoint; docs/lb_files.md has the format.
#pragma once

#include <cstdint>
#include <string_view>

#include <lamina/lb/checkpoint.hpp>

#include "core/ranks/shared_file.hpp"

namespace lamina::lb::detail {

using lamina::detail::SharedFile;

inline constexpr std::uint64_t header_bytes = 208;

struct Header {
  CheckpointInfo info;
  /// The CRC-32 of all that follows the header.
  std::uint32_t checksum = 0;
};

std::uint64_t file_bytes(const CheckpointInfo& info);

void write_header(const SharedFile& file, const Header& header);

/// Throws unless the header is sound and the file has the length that it promises.
Header read_header(std::string_view function, const std::filesystem::path& path,
                   const SharedFile& file);

}  // namespace lamina::lb::detail
