#pragma once

#include <Kokkos_Core.hpp>
#include <optional>
#include <vector>

#include "core/ranks/exchange.hpp"
#include "lb/grid/work_list.hpp"
#include "lb/storage/halo_routes.hpp"

namespace lamina::lb::detail {

/// Fills the face buffers of a block from the populations of its neighbours. Elements are moved as
/// bytes, so one class serves every precision.
template <class Space>
class Halo {
 public:
  using PopulationArrays = Kokkos::Array<std::byte*, directions>;

  Halo(const Space& exec, const Geometry& geometry, std::byte* faces, int element_bytes);

  /// Packs and sends. The populations may change afterwards.
  void start(const Space& exec, const Geometry& geometry, const PopulationArrays& arrays,
             double offset);
  /// Receives into the face buffers.
  void finish(const Space& exec);

  Index bytes() const;

 private:
  using CopyList = WorkList<PatchCopy, Space>;

  template <bool Packs>
  void copy(const Space& exec, const CopyList& list, std::byte* message,
            const PopulationArrays& arrays) const;

  std::byte* faces_;
  int element_bytes_;
  Exchange<Space> exchange_;
  HaloRoutes routes_;
  std::optional<double> planned_offset_;
  CopyList pack_, unpack_;
};

}  // namespace lamina::lb::detail
