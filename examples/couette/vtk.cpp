#include "vtk.hpp"

#include <bit>
#include <cstdint>
#include <sstream>

#include "output.hpp"

namespace {

using lamina::lb::Box;

std::string extent_of(const Box& box) {
  std::ostringstream text;
  for (int a = 0; a < 3; ++a) {
    text << (a == 0 ? "" : " ") << box.origin[a] << ' ' << box.origin[a] + box.extent[a];
  }
  return text.str();
}

void begin_image(std::ostream& out, const std::string& type, const Box& whole) {
  const char* order = std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian";
  out << "<?xml version='1.0'?>\n<VTKFile type='" << type << "' version='1.0' byte_order='" << order
      << "' header_type='UInt64'>\n<" << type << " WholeExtent='" << extent_of(whole)
      << "' Origin='0 0 0' Spacing='1 1 1'>\n";
}

std::string attributes_of(const CellData& array) {
  return "type='Float32' Name='" + array.name + "' NumberOfComponents='" +
         std::to_string(array.components) + "'";
}

std::string piece(const Box& block, const std::vector<CellData>& data) {
  std::ostringstream out;
  begin_image(out, "ImageData", block);
  out << "<Piece Extent='" << extent_of(block) << "'>\n<CellData>\n";
  std::uint64_t offset = 0;
  for (const CellData& array : data) {
    out << "<DataArray " << attributes_of(array) << " format='appended' offset='" << offset
        << "'/>\n";
    offset += sizeof(std::uint64_t) + array.values.size() * sizeof(float);
  }
  out << "</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_";
  for (const CellData& array : data) {
    const std::uint64_t bytes = array.values.size() * sizeof(float);
    out.write(reinterpret_cast<const char*>(&bytes), sizeof(bytes));
    out.write(reinterpret_cast<const char*>(array.values.data()),
              static_cast<std::streamsize>(bytes));
  }
  out << "\n</AppendedData>\n</VTKFile>\n";
  return std::move(out).str();
}

std::string piece_name(const std::string& stem, std::size_t rank) {
  return stem + "_rank" + std::to_string(rank) + ".vti";
}

std::string index_of_pieces(const std::string& stem, const Box& whole,
                            const std::vector<Box>& blocks, const std::vector<CellData>& data) {
  std::ostringstream out;
  begin_image(out, "PImageData", whole);
  out << "<PCellData>\n";
  for (const CellData& array : data) out << "<PDataArray " << attributes_of(array) << "/>\n";
  out << "</PCellData>\n";
  for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
    out << "<Piece Extent='" << extent_of(blocks[rank]) << "' Source='" << piece_name(stem, rank)
        << "'/>\n";
  }
  out << "</PImageData>\n</VTKFile>\n";
  return out.str();
}

}  // namespace

void write_vtk(const lamina::Communicator& world, const std::filesystem::path& folder,
               const std::string& stem, const lamina::lb::Size& size, const Box& block,
               const std::vector<CellData>& data) {
  const std::vector<Box> blocks = world.gather(block);
  world.agree([&] {
    const bool is_split = world.size() > 1;
    example::write_file(folder / (is_split ? piece_name(stem, world.rank()) : stem + ".vti"),
                        piece(block, data));
    if (is_split && world.rank() == 0) {
      example::write_file(folder / (stem + ".pvti"),
                          index_of_pieces(stem, {{}, size}, blocks, data));
    }
  });
}
