// A section of a file holds some numbers for each node of the whole grid, x fastest in the caller's
// axes. Each rank moves its own block, a piece at a time.
#pragma once

#include <zlib.h>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include <lamina/core/interruption.hpp>

#include "core/launch.hpp"
#include "core/ranks/shared_file.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

static_assert(std::endian::native == std::endian::little, "the fluid's files are little-endian");

template <class T, class Body>
struct OnRecords {
  Body body;
  T* records;
  int components;
  int first_node;
  /// In the caller's axes.
  Numbering numbering;
  Point axis;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Point at = numbering(first_node + static_cast<int>(item));
    const auto along = [&](int a) { return axis[a] == 0 ? at[0] : (axis[a] == 1 ? at[1] : at[2]); };
    body(Point{along(0), along(1), along(2)}, records + item * components);
  }
};

/// Makes no collective.
template <class Space>
class Sections {
 public:
  /// The sections follow each other from `start` on. If their `end` is given, they get a checksum.
  Sections(const Space& exec, const Geometry& geometry, const SharedFile& file, std::uint64_t start,
           std::optional<std::uint64_t> end)
      : exec_(exec), geometry_(geometry), file_(file), start_(start), end_(end) {}

  /// fill(node, record) runs in a kernel. The node is the block's, in the kernels' axes.
  template <class T, class Fill>
  void write(int components, const Fill& fill) {
    in_pieces(components * sizeof(T), [&](Index first, Index count) {
      launch<T>(first, count, components, fill);
      on_device_.copy_to_host(exec_, on_host_.data(), std::ssize(on_host_));
      exec_.fence("lamina::lb::write_file");
      in_runs(first, count,
              [&](std::uint64_t at, std::span<std::byte> bytes) { file_.write(at, bytes); });
    });
  }

  /// take(node, record) likewise.
  template <class T, class Take>
  void read(int components, const Take& take) {
    in_pieces(components * sizeof(T), [&](Index first, Index count) {
      in_runs(first, count,
              [&](std::uint64_t at, std::span<std::byte> bytes) { file_.read(at, bytes); });
      on_device_.assign(exec_, on_host_);
      launch<T>(first, count, components, take);
    });
    exec_.fence("lamina::lb::read_file");
  }

  /// The XOR of this over the ranks is the CRC-32 of all sections.
  std::uint32_t checksum() const { return checksum_; }

 private:
  template <class Work>
  void in_pieces(Index record_bytes, const Work& work) {
    constexpr Index piece_bytes = Index{1} << 23;
    record_bytes_ = record_bytes;
    const Size& n = geometry_.block.extent;
    const Index nodes = n[0] * n[1] * n[2];
    for (Index first = 0; first < nodes; first += piece_bytes / record_bytes) {
      const Index count = std::min(piece_bytes / record_bytes, nodes - first);
      on_host_.resize(count * record_bytes);
      on_device_.reserve("lamina::lb::file_piece", exec_, count * record_bytes);
      work(first, count);
      InterruptionCheck::poll();
    }
    start_ += geometry_.size[0] * geometry_.size[1] * geometry_.size[2] * record_bytes;
  }

  template <class T, class Body>
  void launch(Index first, Index count, int components, const Body& body) const {
    const Size block = geometry_.ranks.block().extent;

    for_each("lamina::lb::file_piece", exec_, count,
             OnRecords<T, Body>{body,
                                reinterpret_cast<T*>(on_device_.data()),
                                components,
                                static_cast<int>(first),
                                {static_cast<int>(block[0]), static_cast<int>(block[1])},
                                geometry_.components()});
  }

  /// Calls move(place, bytes) for each part of a piece that is contiguous in the file.
  template <class Move>
  void in_runs(Index first, Index count, const Move& move) {
    const auto [origin, n] = geometry_.ranks.block();
    const Size& size = geometry_.ranks.size();
    const Index run = n[0] * (n[0] < size[0] ? 1 : n[1] * (n[1] < size[1] ? 1 : n[2]));
    for (Index node = first; node < first + count;) {
      const Index length = std::min(run - node % run, first + count - node);
      const Index in_grid = offset(origin[0] + node % n[0], origin[1] + node / n[0] % n[1],
                                   origin[2] + node / n[0] / n[1], size[0], size[1]);
      const std::uint64_t at = start_ + in_grid * record_bytes_;
      const auto bytes =
          std::span(on_host_).subspan((node - first) * record_bytes_, length * record_bytes_);
      move(at, bytes);
      node += length;
      if (!end_) continue;
      // A CRC is linear, so a run's share depends only on how many bytes follow it.
      checksum_ ^=
          crc32_combine(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()), 0,
                        static_cast<z_off_t>(*end_ - at - bytes.size()));
    }
  }

  const Space& exec_;
  const Geometry& geometry_;
  const SharedFile& file_;
  std::uint64_t start_;
  std::optional<std::uint64_t> end_;
  Index record_bytes_ = 0;
  std::uint32_t checksum_ = 0;
  std::vector<std::byte> on_host_;
  DeviceArray<std::byte, Space> on_device_;
};

template <class Real>
struct LabelOfNode {
  WallMap<Real> walls;

  KOKKOS_FUNCTION void operator()(const Point& node, std::uint8_t* record) const {
    *record = static_cast<std::uint8_t>(walls.label(node[0], node[1], node[2]));
  }
};

}  // namespace lamina::lb::detail
