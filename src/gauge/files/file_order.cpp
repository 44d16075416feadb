#include "gauge/files/file_order.hpp"

#include <algorithm>

#include "gauge/formats/bytes.hpp"

namespace lamina::gauge::files {

FileOrder::FileOrder(const Decomposition<4>& decomposition)
    : size_(decomposition.size()), block_(decomposition.block()) {}

std::int64_t FileOrder::local_sites() const {
  return block_.extent[0] * block_.extent[1] * block_.extent[2] * block_.extent[3];
}

std::int64_t FileOrder::local_number(std::int64_t global_number) const {
  std::int64_t number = 0;
  std::int64_t stride = 1;
  for (int axis = 0; axis < 4; ++axis) {
    const std::int64_t x = global_number % size_[axis] - block_.origin[axis];
    if (x < 0 || x >= block_.extent[axis]) return -1;
    number += stride * x;
    stride *= block_.extent[axis];
    global_number /= size_[axis];
  }
  return number;
}

std::int64_t FileOrder::global_number(std::int64_t local_number) const {
  std::int64_t number = 0;
  std::int64_t stride = 1;
  for (int axis = 0; axis < 4; ++axis) {
    number += stride * (block_.origin[axis] + local_number % block_.extent[axis]);
    stride *= size_[axis];
    local_number /= block_.extent[axis];
  }
  return number;
}

void FileOrder::read_site_list(const Source& source, std::int64_t offset, ByteOrder order) {
  constexpr std::int64_t entries_per_read = 1 << 18;
  const std::int64_t sites = size_[0] * size_[1] * size_[2] * size_[3];
  listed_positions_.assign(local_sites(), -1);
  std::string bytes;
  for (std::int64_t position = 0; position < sites; ++position) {
    if (position % entries_per_read == 0) {
      bytes = source.at_most(offset + 4 * position, 4 * entries_per_read);
    }
    const std::int64_t site = load<std::uint32_t>(&bytes[4 * (position % entries_per_read)], order);
    const std::int64_t local = site < sites ? local_number(site) : -1;
    if (site >= sites || (local >= 0 && listed_positions_[local] >= 0)) {
      throw FileFault("the site list is damaged: entry " + std::to_string(position) + " = " +
                      std::to_string(site) + " is repeated or outside the lattice");
    }
    if (local >= 0) listed_positions_[local] = position;
  }
}

void FileOrder::locate_chunk(std::vector<FileSite>& sites, std::int64_t first,
                             std::int64_t count) const {
  sites.resize(count);
  if (listed_positions_.empty()) {
    for (std::int64_t slot = 0; slot < count;) {
      std::int64_t position = global_number(first + slot);
      const std::int64_t row_end = slot + block_.extent[0] - (first + slot) % block_.extent[0];
      for (; slot < std::min(count, row_end); ++slot) sites[slot] = {position++, slot};
    }
    return;
  }
  for (std::int64_t slot = 0; slot < count; ++slot) {
    sites[slot] = {listed_positions_[first + slot], slot};
  }
  std::sort(sites.begin(), sites.end(),
            [](const FileSite& a, const FileSite& b) { return a.position < b.position; });
}

}  // namespace lamina::gauge::files
