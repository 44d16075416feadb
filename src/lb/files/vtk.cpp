// VTK image data, in which a node is a cell of unit size.
#include <sstream>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "lb/files/files.hpp"
#include "lb/files/section.hpp"
#include "lb/parts/observer.hpp"

namespace lamina::lb::detail {
namespace {

struct CellArray {
  const char* name;
  const char* type;
  int components;
  std::uint64_t bytes;
};

/// The density, the velocity or the stress, as there are 1, 3 or 9 components.
template <class Real, class Observer>
struct CellOfNode {
  Observer observer;
  int components;
  Point axis;
  Real mass_unit;

  KOKKOS_FUNCTION void operator()(const Point& at, Real* record) const {
    const auto node = one_node<Real>(at[0]);
    const auto state = observer.stream(node, at[1], at[2]);
    if (components == 1) {
      *record = state.moments.density / mass_unit;
    } else if (components == 3) {
      for (int a = 0; a < 3; ++a) record[axis[a]] = state.moments.velocity[a];
    } else {
      const auto stress = observer.stress(node, state);
      for (int k = 0; k < 9; ++k)
        record[3 * axis[k / 3] + axis[k % 3]] = stress[k / 3][k % 3] / mass_unit;
    }
  }
};

std::string opening(const Size& size, Index step, const std::vector<CellArray>& arrays) {
  std::ostringstream extent;
  std::ostringstream out;
  for (auto* stream : {&extent, &out}) stream->imbue(std::locale::classic());
  extent << "0 " << size[0] << " 0 " << size[1] << " 0 " << size[2];
  out << "<?xml version='1.0'?>\n<VTKFile type='ImageData' version='1.0' byte_order='LittleEndian' "
         "header_type='UInt64'>\n"
      << "<ImageData WholeExtent='" << extent.str() << "' Origin='0 0 0' Spacing='1 1 1'>\n"
      << "<FieldData><DataArray type='Float64' Name='TimeValue' NumberOfTuples='1' format='ascii'>"
      << step << "</DataArray></FieldData>\n"
      << "<Piece Extent='" << extent.str()
      << "'>\n<CellData Scalars='density' Vectors='velocity' Tensors='stress'>\n";
  std::uint64_t offset = 0;
  for (const CellArray& array : arrays) {
    out << "<DataArray type='" << array.type << "' Name='" << array.name << "' NumberOfComponents='"
        << array.components << "' format='appended' offset='" << offset << "'/>\n";
    offset += sizeof(array.bytes) + array.bytes;
  }
  out << "</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_";
  return out.str();
}

}  // namespace

template <class Real, class Space>
void write_image_data(std::string_view function, const Space& exec,
                      FluidStorage<Real, Space>& storage, const std::filesystem::path& path) {
  const Geometry& geometry = storage.geometry;
  const Communicator& ranks = geometry.ranks.communicator();
  const std::uint64_t nodes = geometry.size[0] * geometry.size[1] * geometry.size[2];
  std::vector<CellArray> arrays;
  for (const auto& [name, components] : {std::pair("density", 1), {"velocity", 3}, {"stress", 9}})
    arrays.push_back({name, sizeof(Real) == 4 ? "Float32" : "Float64", components,
                      nodes * components * sizeof(Real)});
  const std::size_t real_arrays = arrays.size();
  if (storage.walls.exists()) arrays.push_back({"label", "UInt8", 1, nodes});

  SharedFile file(function, path, SharedFile::Mode::replace, ranks);
  storage.exchange(exec);
  agree(ranks, function, [&] {
    std::uint64_t at = 0;
    const auto put = [&](std::span<const std::byte> bytes) {
      if (ranks.rank() == 0) file.write(at, bytes);
      at += bytes.size();
    };
    const std::string text = opening(geometry.ranks.size(), storage.state.step, arrays);
    put(std::as_bytes(std::span(text)));
    for (std::size_t k = 0; k < arrays.size(); at += arrays[k++].bytes) {
      put(std::as_bytes(std::span(&arrays[k].bytes, 1)));
      Sections<Space> section(exec, geometry, file, at, {});
      if (k == real_arrays) {
        section.template write<std::uint8_t>(1, LabelOfNode<Real>{storage.walls.map()});
        continue;
      }
      with_observer(storage, 0, [&]<class Observer>(const Observer& observer) {
        section.template write<Real>(
            arrays[k].components,
            CellOfNode<Real, Observer>{observer, arrays[k].components, geometry.components(),
                                       static_cast<Real>(storage.mass_unit)});
      });
    }
    put(std::as_bytes(std::span(std::string_view("\n</AppendedData>\n</VTKFile>\n"))));
  });
  file.commit();
}

LAMINA_FUNCTION_OF_REALS(write_image_data);

}  // namespace lamina::lb::detail
