#pragma once

#include <Kokkos_Core.hpp>
#include <optional>
#include <vector>

#include "core/ranks/exchange.hpp"
#include "lb/storage/halo_routes.hpp"

namespace lamina::lb::detail {

/// A Patch with its share of the work items of a launch.
struct Copy {
  Patch patch;
  Index first_item;
  int items_per_row;
};

/// Fills the face buffers of a block from the lattices of its neighbours. Elements are moved as
/// bytes, so one class serves every precision.
template <class Space>
class Halo {
 public:
  using Homes = Kokkos::Array<std::byte*, directions>;

  Halo(const Space& exec, const Geometry& geometry, std::byte* faces, int element_bytes);

  /// Packs and sends. The lattice may change afterwards.
  void start(const Space& exec, const Geometry& geometry, const Homes& homes, double offset);
  /// Receives into the face buffers.
  void finish(const Space& exec);

  Index bytes() const;

 private:
  struct CopyList {
    Kokkos::View<Copy*, typename Space::memory_space> device;
    std::vector<Copy> host;
    Index items = 0;

    void assign(const Space& exec, const std::vector<Patch>& patches);
  };

  template <bool Packs>
  void copy(const Space& exec, const CopyList& list, std::byte* message, const Homes& homes) const;

  std::byte* faces_;
  int element_bytes_;
  Exchange<Space> exchange_;
  Routes routes_;
  std::optional<double> planned_offset_;
  CopyList pack_, unpack_;
};

}  // namespace lamina::lb::detail
