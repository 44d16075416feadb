// Packs, exchanges and unpacks the halo of a LinkField.
#pragma once

#include <vector>

#include "core/device_array.hpp"
#include "core/ranks/exchange.hpp"
#include "gauge/fields/access.hpp"
#include "gauge/geometry/halo_map.hpp"

namespace lamina::gauge::detail {

/// Moves the links of one halo site between the field and a buffer.
template <class Real, class Space, int Rows>
struct HaloCopy {
  LinkAccess<Real, Space> links;
  Planes<Real, Space, 6 * Rows> buffer;
  const LinkAddress* addresses;
  bool is_packing;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const LinkAddress slot{static_cast<std::uint32_t>(i / halo_row_length),
                           static_cast<std::uint32_t>(i % halo_row_length)};

    const LinkAddress address =
        addresses[Index{slot.row / 4} * halo_row_length + slot.x].of_direction(slot.row % 4);
    if (address.x == unused_slot) return;
    Kokkos::Array<Real, 6 * Rows> link;
    if (is_packing) {
      links.top.load(link.data(), address);
      if constexpr (Rows == 3) links.bottom.load(link.data() + 12, address);
      buffer.store(link.data(), slot);
    } else {
      buffer.load(link.data(), slot);
      links.top.store(link.data(), address);
      if constexpr (Rows == 3) links.bottom.store(link.data() + 12, address);
    }
  }
};

/// Moves whole rows, in which the links of one direction are contiguous.
template <class Real, class Space>
struct HaloRowCopy {
  static constexpr int threads_per_row = Tuning<Space>::team_packs;
  static constexpr int width = wide_bytes / sizeof(Real);

  LinkAccess<Real, Space> links;
  Real* buffer;
  const LinkAddress* addresses;
  bool is_packing;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index slot = i / threads_per_row;
    const Index row = addresses[slot / 4].row + slot % 4;
    const Index top = Index{12} * links.top.row_length;
    const Index bottom = links.bottom.data == nullptr ? 0 : top / 2;
    Real* packed = buffer + slot * (top + bottom);
    move(links.top.data + row * top, packed, top, i % threads_per_row);
    move(links.bottom.data + row * bottom, packed + top, bottom, i % threads_per_row);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void move(Real* stored, Real* packed, Index count,
                                        Index thread) const {
    const Real* from = is_packing ? stored : packed;
    Real* to = is_packing ? packed : stored;
    for (Index k = width * thread; k < count; k += Index{width} * threads_per_row) {
      store_wide(to + k, load_wide<width>(from + k));
    }
  }
};

/// The buffers and site lists for one depth.
template <class Real, class Space>
class Halo {
 public:
  Halo(const Space& exec, const Communicator& communicator, const PaddedBlock& padded,
       const HaloMap& map, int most_rows)
      : sites_per_address_(has_whole_rows(padded) ? padded.extent[0] : 1),
        sent_(exec, map.sent),
        received_(exec, map.received),
        exchange_("lamina::gauge::halo", exec, communicator,
                  std::ssize(map.sent.addresses) * address_bytes(most_rows),
                  std::ssize(map.received.addresses) * address_bytes(most_rows)) {}

  void start(const Space& exec, const LinkAccess<Real, Space>& links) {
    copy("lamina::gauge::pack_halo", exec, links, exchange_.template send_buffer<Real>(), sent_,
         true);
    const Index bytes = address_bytes(links.bottom.data == nullptr ? 2 : 3);
    exchange_.start(exec, sent_.transfers_for(bytes), received_.transfers_for(bytes));
  }

  void finish(const Space& exec, const LinkAccess<Real, Space>& links) {
    exchange_.finish();
    copy("lamina::gauge::unpack_halo", exec, links, exchange_.template receive_buffer<Real>(),
         received_, false);
  }

 private:
  struct Side {
    std::vector<HaloSites::Message> messages;
    std::vector<Transfer> transfers;
    DeviceArray<LinkAddress, Space> addresses;

    Side(const Space& exec, const HaloSites& sites)
        : messages(sites.messages),
          transfers(messages.size()),
          addresses("lamina::gauge::halo_sites", exec, sites.addresses) {}

    const std::vector<Transfer>& transfers_for(Index bytes) {
      for (std::size_t i = 0; i < messages.size(); ++i) {
        transfers[i] = {messages[i].peer, 0, messages[i].first * bytes, messages[i].count * bytes};
      }
      return transfers;
    }
  };

  Index address_bytes(int rows) const { return sites_per_address_ * 24 * rows * sizeof(Real); }

  static void copy(const char* label, const Space& exec, const LinkAccess<Real, Space>& links,
                   Real* buffer, const Side& side, bool is_packing) {
    const auto count = static_cast<Index>(4 * side.addresses.size());
    if (has_whole_rows(links.padded)) {
      using Copy = HaloRowCopy<Real, Space>;
      for_each(label, exec, count * Copy::threads_per_row,
               Copy{links, buffer, side.addresses.data(), is_packing});
    } else if (links.bottom.data == nullptr) {
      for_each(label, exec, count,
               HaloCopy<Real, Space, 2>{
                   links, {buffer, halo_row_length}, side.addresses.data(), is_packing});
    } else {
      for_each(label, exec, count,
               HaloCopy<Real, Space, 3>{
                   links, {buffer, halo_row_length}, side.addresses.data(), is_packing});
    }
  }

  Index sites_per_address_;
  Side sent_;
  Side received_;
  Exchange<Space> exchange_;
};

}  // namespace lamina::gauge::detail
