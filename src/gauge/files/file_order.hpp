#pragma once

// Where in a file each of this rank's sites is stored.

#include <cstdint>
#include <vector>

#include <lamina/core/decomposition.hpp>

#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {

struct FileSite {
  std::int64_t position;  // the number of sites before it in the file
  std::int64_t slot;      // its place in the chunk
};

class FileOrder {
 public:
  /// Lexicographic order.
  explicit FileOrder(const Decomposition<4>& decomposition);

  /// Keeps this rank's share of a MILC site list, and refuses a list that is no permutation.
  void read_site_list(const Source& source, std::int64_t offset, ByteOrder order);

  [[nodiscard]] std::int64_t local_sites() const;

  /// The local sites [first, first + count), counted lexicographically, in file order.
  void locate_chunk(std::vector<FileSite>& sites, std::int64_t first, std::int64_t count) const;

 private:
  /// -1 for another rank's site.
  [[nodiscard]] std::int64_t local_number(std::int64_t global_number) const;
  [[nodiscard]] std::int64_t global_number(std::int64_t local_number) const;

  Decomposition<4>::Point size_;
  Decomposition<4>::Block block_;
  std::vector<std::int64_t> listed_positions_;
};

/// Calls visit(index, count) for each longest range of `sites` that is contiguous in the file.
template <class Visit>
void for_each_contiguous(const std::vector<FileSite>& sites, const Visit& visit) {
  const auto total = static_cast<std::int64_t>(sites.size());
  for (std::int64_t first = 0, end = 1; first < total; ++end) {
    if (end == total || sites[end].position != sites[end - 1].position + 1) {
      visit(first, end - first);
      first = end;
    }
  }
}

}  // namespace lamina::gauge::files
