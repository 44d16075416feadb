#pragma once

#include <Kokkos_Core.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include <lamina/lb.hpp>

/// A quantity on this rank's nodes, in VTK's order: component fastest, then x, y and z.
struct CellData {
  std::string name;
  int components;
  Kokkos::View<float*, Kokkos::HostSpace> values;
};

/// Writes folder/stem.vti, or on several ranks one such piece each and folder/stem.pvti. A node
/// becomes a cell of unit size. Collective.
void write_vtk(const lamina::Communicator& world, const std::filesystem::path& folder,
               const std::string& stem, const lamina::lb::Size& size, const lamina::lb::Box& block,
               const std::vector<CellData>& data);
