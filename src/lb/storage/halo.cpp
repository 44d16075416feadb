#include "lb/storage/halo.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

namespace lamina::lb::detail {
namespace {

/// 30 populations enter a block, and blocks differ by one node at most, so no side of a rectangle
/// is cut more than 5 times.
constexpr Index max_patches = 30 * 6 * 6;

template <class Element, bool Packs, int ItemLength>
struct CopyPatches {
  const Copy* copies;
  int count;
  std::byte* message;
  std::byte* faces;
  /// Unused by an unpacking launch.
  Kokkos::Array<std::byte*, directions> homes;

  KOKKOS_FUNCTION void operator()(Index item) const {
    int found = 0;
    for (int end = count; end - found > 1;) {
      const int middle = (found + end) / 2;
      (copies[middle].first_item <= item ? found : end) = middle;
    }
    const Copy& copy = copies[found];
    const Patch& patch = copy.patch;
    const auto number = static_cast<std::uint32_t>(item - copy.first_item);
    const auto row = static_cast<int>(number / copy.items_per_row);
    const auto column = static_cast<int>(number % copy.items_per_row) * ItemLength;
    const auto first = [&](std::byte* base, const Placement& place) {
      return reinterpret_cast<Element*>(base) + place.offset + column * place.stride[0] +
             row * place.stride[1];
    };
    std::byte* local = faces;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) local = Packs && i == patch.direction ? homes[i] : local;

    Element* __restrict__ packed = first(patch.is_direct ? faces : message, patch.message);
    Element* __restrict__ unpacked = first(local, patch.local);
    const Index packed_stride = patch.message.stride[0];
    const Index unpacked_stride = patch.local.stride[0];
    const int length = Kokkos::min(ItemLength, patch.extent[0] - column);
    const auto move = [&](Index in_message, Index in_block) {
      Packs ? packed[in_message] = unpacked[in_block] : unpacked[in_block] = packed[in_message];
    };
    if (ItemLength > 1 && packed_stride == 1 && unpacked_stride == 1) {
      for (int k = 0; k < length; ++k) move(k, k);
    } else {
      for (int k = 0; k < length; ++k) move(k * packed_stride, k * unpacked_stride);
    }
  }
};

/// Besides its faces, a block sends one more line for each block that resamples from it.
Index send_capacity(const Geometry& geometry) {
  const int along_flow = geometry.ranks.grid()[geometry.frame.axis[geometry.flow]];
  return face_offset(geometry, 3) +
         Index{2} * crossing * along_flow * geometry.extent[2 - geometry.flow];
}

}  // namespace

template <class Space>
Halo<Space>::Halo(const Space& exec, const Geometry& geometry, std::byte* faces, int element_bytes)
    : faces_(faces),
      element_bytes_(element_bytes),
      exchange_("lamina::lb::exchange", exec, geometry.ranks.communicator(),
                send_capacity(geometry) * element_bytes, face_offset(geometry, 3) * element_bytes),
      pack_{allocate<Copy>("lamina::lb::pack", exec, max_patches), {}},
      unpack_{allocate<Copy>("lamina::lb::unpack", exec, max_patches), {}} {}

template <class Space>
void Halo<Space>::CopyList::assign(const Space& exec, const std::vector<Patch>& patches) {
  host.clear();
  items = 0;
  for (Patch patch : patches) {
    if (patch.extent[0] == 1) {
      std::swap(patch.extent[0], patch.extent[1]);
      std::swap(patch.message.stride[0], patch.message.stride[1]);
      std::swap(patch.local.stride[0], patch.local.stride[1]);
    }
    host.push_back({patch, items, ceil_div(patch.extent[0], Backend<Space>::lb_copy_length)});
    items += Index{host.back().items_per_row} * patch.extent[1];
  }
  Kokkos::deep_copy(exec,
                    Kokkos::subview(device, std::pair<std::size_t, std::size_t>(0, host.size())),
                    Kokkos::View<Copy*, Kokkos::HostSpace>(host.data(), host.size()));
}

template <class Space>
template <bool Packs>
void Halo<Space>::copy(const Space& exec, const CopyList& list, std::byte* message,
                       const Homes& homes) const {
  const auto launch = [&](auto element) {
    for_each(Packs ? "lamina::lb::pack" : "lamina::lb::unpack", exec, list.items,
             CopyPatches<decltype(element), Packs, Backend<Space>::lb_copy_length>{
                 list.device.data(), static_cast<int>(list.host.size()), message, faces_, homes});
  };
  if (element_bytes_ == sizeof(Half)) return launch(Half{});
  if (element_bytes_ == sizeof(float)) return launch(float{});
  launch(double{});
}

template <class Space>
void Halo<Space>::start(const Space& exec, const Geometry& geometry, const Homes& homes,
                        double offset) {
  if (planned_offset_ != std::floor(offset)) {
    routes_ = plan_routes(geometry, offset, element_bytes_);
    exec.fence("lamina::lb::reroute");  // the last lists may still be on their way to the device
    pack_.assign(exec, routes_.send.patches);
    unpack_.assign(exec, routes_.receive.patches);
    planned_offset_ = std::floor(offset);
  }
  copy<true>(exec, pack_, exchange_.template send_buffer<std::byte>(), homes);
  exchange_.start(exec, routes_.send.transfers, routes_.receive.transfers);
}

template <class Space>
void Halo<Space>::finish(const Space& exec) {
  exchange_.finish();
  copy<false>(exec, unpack_, exchange_.template receive_buffer<std::byte>(), {});
}

template <class Space>
Index Halo<Space>::bytes() const {
  return exchange_.bytes() + 2 * max_patches * static_cast<Index>(sizeof(Copy));
}

#define LAMINA_INSTANTIATE(Space) template class Halo<Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb::detail
