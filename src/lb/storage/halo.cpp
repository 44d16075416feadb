#include "lb/storage/halo.hpp"
#include "core/instantiate.hpp"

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
  std::byte* message;
  std::byte* faces;
  /// Unused by an unpacking launch.
  Kokkos::Array<std::byte*, directions> arrays;

  KOKKOS_FUNCTION void operator()(const PatchCopy& patch, std::uint32_t item) const {
    const auto row = static_cast<int>(item / patch.items_per_row);
    const auto column = static_cast<int>(item % patch.items_per_row) * ItemLength;
    const auto first = [&](std::byte* base, const Rectangle& part) {
      return reinterpret_cast<Element*>(base) + part.offset + column * part.stride[0] +
             row * part.stride[1];
    };
    std::byte* local = faces;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) local = Packs && i == patch.direction ? arrays[i] : local;

    Element* __restrict__ packed = first(patch.is_direct ? faces : message, patch.message);
    Element* __restrict__ unpacked = first(local, patch.local);
    const Index packed_stride = patch.message.stride[0];
    const Index unpacked_stride = patch.local.stride[0];
    const int length = Kokkos::min(ItemLength, patch.extent[0] - column);
    const auto move = [&](Index in_message, Index in_block) {
      if (Packs) {
        packed[in_message] = unpacked[in_block];
      } else {
        unpacked[in_block] = packed[in_message];
      }
    };
    if (ItemLength > 1 && packed_stride == 1 && unpacked_stride == 1) {
      for (int k = 0; k < length; ++k) move(k, k);
    } else {
      for (int k = 0; k < length; ++k) move(k * packed_stride, k * unpacked_stride);
    }
  }
};

/// Cuts the rows into work items. A single column counts as a row.
std::vector<PatchCopy> in_items(std::vector<PatchCopy> patches, int item_length) {
  for (PatchCopy& patch : patches) {
    if (patch.extent[0] == 1) {
      std::swap(patch.extent[0], patch.extent[1]);
      std::swap(patch.message.stride[0], patch.message.stride[1]);
      std::swap(patch.local.stride[0], patch.local.stride[1]);
    }
    patch.items_per_row = ceil_div(patch.extent[0], item_length);
  }
  return patches;
}

/// Besides its faces, a block sends one more line for each block that resamples from it.
Index send_capacity(const Geometry& geometry) {
  const int along_flow = geometry.ranks.grid()[geometry.axes.axis[geometry.flow]];
  return geometry.face_offset(3) +
         Index{2} * crossing * along_flow * geometry.extent[2 - geometry.flow];
}

}  // namespace

template <class Space>
Halo<Space>::Halo(const Space& exec, const Geometry& geometry, std::byte* faces, int element_bytes)
    : faces_(faces),
      element_bytes_(element_bytes),
      exchange_("lamina::lb::exchange", exec, geometry.ranks.communicator(),
                send_capacity(geometry) * element_bytes, geometry.face_offset(3) * element_bytes),
      pack_("lamina::lb::pack", exec, max_patches),
      unpack_("lamina::lb::unpack", exec, max_patches) {}

template <class Space>
template <bool Packs>
void Halo<Space>::copy(const Space& exec, const CopyList& list, std::byte* message,
                       const PopulationArrays& arrays) const {
  const auto launch = [&](auto element) {
    list.launch(exec, CopyPatches<decltype(element), Packs, Tuning<Space>::copy_length>{
                          message, faces_, arrays});
  };
  if (element_bytes_ == sizeof(Half)) return launch(Half{});
  if (element_bytes_ == sizeof(float)) return launch(float{});
  launch(double{});
}

template <class Space>
void Halo<Space>::start(const Space& exec, const Geometry& geometry, const PopulationArrays& arrays,
                        double offset) {
  if (planned_offset_ != std::floor(offset)) {
    routes_ = plan_halo(geometry, offset, element_bytes_);
    exec.fence("lamina::lb::reroute");
    pack_.assign(exec, in_items(routes_.packed, Tuning<Space>::copy_length));
    unpack_.assign(exec, in_items(routes_.unpacked, Tuning<Space>::copy_length));
    planned_offset_ = std::floor(offset);
  }
  copy<true>(exec, pack_, exchange_.template send_buffer<std::byte>(), arrays);
  exchange_.start(exec, routes_.sends, routes_.receives);
}

template <class Space>
void Halo<Space>::finish(const Space& exec) {
  exchange_.finish();
  copy<false>(exec, unpack_, exchange_.template receive_buffer<std::byte>(), {});
}

template <class Space>
Index Halo<Space>::bytes() const {
  return exchange_.bytes() + pack_.bytes() + unpack_.bytes();
}

LAMINA_CLASS(Halo);

}  // namespace lamina::lb::detail
