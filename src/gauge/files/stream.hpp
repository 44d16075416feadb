#pragma once

// Moves this rank's links between a file and a field, a chunk at a time.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <lamina/core/interruption.hpp>
#include <lamina/gauge/links.hpp>

#include "core/launch.hpp"
#include "core/ranks/shared_file.hpp"
#include "gauge/files/checksum.hpp"
#include "gauge/files/file_order.hpp"
#include "gauge/files/odd_sites.hpp"
#include "gauge/files/site_codec.hpp"

namespace lamina::gauge::files {

/// What is learnt of the sites on their way.
struct Tally {
  Checksum checksum{};
  /// The position in the file of the first site that could not be converted, or -1.
  std::int64_t first_fault = -1;

  void add(Format format, const Tally& other) {
    checksum = combined(format, checksum, other.checksum);
    if (first_fault < 0 || (other.first_fault >= 0 && other.first_fault < first_fault)) {
      first_fault = other.first_fault;
    }
  }
};

/// `Order` is FileOrder or OddSites.
template <class Real, class Space, class Order>
class LinkStream {
 public:
  LinkStream(const Space& exec, const detail::SharedFile& file, const Encoding& encoding,
             std::int64_t data_offset, const Order& order)
      : exec_(exec),
        file_(file),
        encoding_(encoding),
        data_offset_(data_offset),
        order_(order),
        capacity_(std::min(chunk_sites, order.local_sites())),
        bytes_(label, host(), capacity_ * site_bytes(encoding)),
        staged_(detail::allocate_pinned<Real, Space>(label, 72 * capacity_)) {
    if constexpr (is_device) on_device_ = {label, exec, 72 * capacity_};
  }

  Tally read(Links<Real, Space>& links) {
    const int reals = 24 * encoding_.rows;
    return for_each_chunk([&](Index first, Index count) {
      for_each_piece([&](auto offset, auto piece) { file_.read(offset, piece); });
      convert([&](char* bytes, Index slot) {
        return decode_site(staged_.data() + slot * reals, bytes, encoding_);
      });
      if constexpr (is_device) on_device_.copy_from_host(exec_, staged_.data(), count * reals);
      if constexpr (std::is_same_v<Order, OddSites>) {
        move_odd_links(links, first, count, true);
        exec_.fence(label);
      } else {
        links.import_sites(exec_, run(count, encoding_.rows), first);
      }
    });
  }

  Tally write(const Links<Real, Space>& links) {
    return for_each_chunk([&](Index first, Index count) {
      if constexpr (std::is_same_v<Order, OddSites>) {
        move_odd_links(links, first, count, false);
      } else {
        links.export_sites(exec_, run(count, 3), first);
      }
      if constexpr (is_device) on_device_.copy_to_host(exec_, staged_.data(), count * 72);
      exec_.fence(label);
      convert([&](char* bytes, Index slot) {
        return encode_site(bytes, staged_.data() + slot * 72, encoding_);
      });
      for_each_piece([&](auto offset, auto piece) { file_.write(offset, piece); });
    });
  }

 private:
  static constexpr bool is_device = detail::Backend<Space>::is_device;
  static constexpr const char* label = "lamina::gauge::file_chunk";
  static constexpr Index chunk_sites = 4096;
  static constexpr Index sites_per_task = 64;

  Kokkos::DefaultHostExecutionSpace host() const {
    if constexpr (is_device) {
      return {};
    } else {
      return exec_;
    }
  }

  auto run(Index count, int rows) const {
    return Kokkos::View<Real*****, Kokkos::LayoutRight, typename Space::memory_space,
                        Kokkos::MemoryUnmanaged>(is_device ? on_device_.data() : staged_.data(),
                                                 count, 4, rows, 3, 2);
  }

  void move_odd_links(const Links<Real, Space>& links, Index first, Index count,
                      bool is_reading) const {
    detail::for_each(label, exec_, 4 * count,
                     MoveOddLinks<Real, Space>{
                         order_, detail::field_of(links).access(),
                         reinterpret_cast<Matrix<Real>*>(run(count, 3).data()), first, is_reading});
  }

  template <class Work>
  Tally for_each_chunk(const Work& work) {
    for (Index first = 0; first < order_.local_sites(); first += capacity_) {
      const Index count = std::min(capacity_, order_.local_sites() - first);
      if (first > 0) InterruptionCheck::poll();
      order_.locate_chunk(sites_, first, count);
      work(first, count);
    }
    return tally_;
  }

  /// Calls transfer(offset, bytes) for each part of the chunk that is contiguous in the file.
  template <class Transfer>
  void for_each_piece(const Transfer& transfer) const {
    const Index size = site_bytes(encoding_);
    for_each_contiguous(sites_, [&](Index first, Index count) {
      transfer(data_offset_ + sites_[first].position * size,
               std::as_writable_bytes(std::span(bytes_.data() + first * size, count * size)));
    });
  }

  /// Calls codec(bytes, slot) for each site of the chunk on the host's threads, and tallies it.
  template <class Codec>
  void convert(const Codec& codec) {
    const auto count = static_cast<Index>(sites_.size());
    std::vector<Tally> tallies(ceil_div(count, sites_per_task));
    detail::for_each(label, host(), static_cast<Index>(tallies.size()), [&](Index task) {
      Tally tally;
      for (Index i = task * sites_per_task; i < std::min(count, (task + 1) * sites_per_task); ++i) {
        char* bytes = bytes_.data() + i * site_bytes(encoding_);
        const auto [position, slot] = sites_[i];
        const bool is_sound = codec(bytes, slot);
        tally.add(encoding_.format,
                  {site_checksum(encoding_, bytes, position), is_sound ? -1 : position});
      }
      tallies[task] = tally;
    });
    host().fence(label);
    for (const Tally& tally : tallies) tally_.add(encoding_.format, tally);
  }

  const Space& exec_;
  const detail::SharedFile& file_;
  Encoding encoding_;
  std::int64_t data_offset_;
  const Order& order_;
  Index capacity_;
  detail::DeviceArray<char, Kokkos::DefaultHostExecutionSpace> bytes_;
  detail::PinnedView<Real, Space> staged_;
  detail::DeviceArray<Real, Space> on_device_;
  std::vector<FileSite> sites_;
  Tally tally_;
};

}  // namespace lamina::gauge::files
