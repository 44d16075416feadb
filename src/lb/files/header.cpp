#include "lb/files/header.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstddef>

#include "lb/grid/checks.hpp"
#include "lb/grid/protocols.hpp"

namespace lamina::lb {
namespace detail {
namespace {

constexpr std::array<char, 8> checkpoint_magic{'L', 'A', 'M', 'I', 'N', 'A', 'L', 'B'};
constexpr std::uint32_t checkpoint_version = 1;

enum class Protocol : std::uint8_t { none, linear, oscillatory, callers };

struct StoredHeader {
  std::array<char, 8> magic;
  std::uint32_t version;
  /// Of the header's other bytes, with 0 here.
  std::uint32_t own_checksum;
  std::uint32_t checksum;
  std::uint32_t real_bytes;
  std::uint8_t is_half, flow, gradient;
  Protocol protocol;
  std::uint8_t has_force_field, has_walls, has_wall_velocities, unused;
  Size size;
  double viscosity, kT, density, first_offset;
  std::array<double, 3> force;
  std::array<double, 2> shear;
  std::uint64_t first_seed;
  Index step;
  double offset;
  std::uint64_t seed;
  Index shear_start;
  std::array<std::uint64_t, 5> reserved;
};
static_assert(sizeof(StoredHeader) == header_bytes);

std::uint32_t own_checksum_of(StoredHeader header) {
  header.own_checksum = 0;
  return crc32_z(0, reinterpret_cast<const Bytef*>(&header), sizeof(header));
}

Index node_bytes(const CheckpointInfo& info) {
  const Index reals =
      directions + (info.has_force_field ? 3 : 0) + (info.has_wall_velocities ? 3 : 0);
  return reals * (info.is_double ? 8 : 4) + (info.has_walls ? 1 : 0);
}

CheckpointInfo info_of(const StoredHeader& h) {
  Shear shear;
  if (h.protocol == Protocol::linear) shear = LinearShear{h.shear[0]};
  if (h.protocol == Protocol::oscillatory) shear = OscillatoryShear{h.shear[0], h.shear[1]};
  return {.size = h.size,
          .is_double = h.real_bytes == sizeof(double),
          .parameters = {.viscosity = h.viscosity,
                         .shear = shear,
                         .offset = h.first_offset,
                         .flow = Axis{h.flow},
                         .gradient = Axis{h.gradient},
                         .force = h.force,
                         .kT = h.kT,
                         .seed = h.first_seed,
                         .density = h.density,
                         .storage = h.is_half != 0 ? Storage::half : Storage::full},
          .needs_shear = h.protocol == Protocol::callers,
          .state = {h.step, h.offset, h.seed, h.shear_start, h.density},
          .has_force_field = h.has_force_field != 0,
          .has_walls = h.has_walls != 0,
          .has_wall_velocities = h.has_wall_velocities != 0};
}

}  // namespace

std::uint64_t file_bytes(const CheckpointInfo& info) {
  return header_bytes + info.size[0] * info.size[1] * info.size[2] * node_bytes(info);
}

void write_header(const SharedFile& file, const Header& header) {
  const CheckpointInfo& info = header.info;
  const Parameters& p = info.parameters;
  StoredHeader stored{.magic = checkpoint_magic,
                      .version = checkpoint_version,
                      .own_checksum = 0,
                      .checksum = header.checksum,
                      .real_bytes = info.is_double ? 8U : 4U,
                      .is_half = static_cast<std::uint8_t>(p.storage == Storage::half),
                      .flow = static_cast<std::uint8_t>(p.flow),
                      .gradient = static_cast<std::uint8_t>(p.gradient),
                      .protocol = p.shear ? Protocol::callers : Protocol::none,
                      .has_force_field = static_cast<std::uint8_t>(info.has_force_field),
                      .has_walls = static_cast<std::uint8_t>(info.has_walls),
                      .has_wall_velocities = static_cast<std::uint8_t>(info.has_wall_velocities),
                      .unused = 0,
                      .size = info.size,
                      .viscosity = p.viscosity,
                      .kT = p.kT,
                      .density = p.density,
                      .first_offset = p.offset,
                      .force = p.force,
                      .shear = {},
                      .first_seed = p.seed,
                      .step = info.state.step,
                      .offset = info.state.offset,
                      .seed = info.state.seed,
                      .shear_start = info.state.shear_start,
                      .reserved = {}};
  if (const auto* steady = p.shear.target<LinearShear>()) {
    stored.protocol = Protocol::linear;
    stored.shear = {steady->velocity, 0};
  } else if (const auto* swinging = p.shear.target<OscillatoryShear>()) {
    stored.protocol = Protocol::oscillatory;
    stored.shear = {swinging->amplitude, swinging->angular_frequency};
  }
  stored.own_checksum = own_checksum_of(stored);
  file.write(0, std::as_bytes(std::span(&stored, 1)));
}

Header read_header(std::string_view function, const std::filesystem::path& path,
                   const SharedFile& file) {
  const auto demand = [&](bool holds, const auto&... reason) {
    require<ErrorKind::file>(holds, function, "path", path, reason...);
  };
  StoredHeader stored{};
  const auto bytes = std::as_writable_bytes(std::span(&stored, 1));
  file.read(0, bytes.first(std::min(file.size(), header_bytes)));
  demand(file.size() > 0, "the file is empty");
  demand(stored.magic == checkpoint_magic,
         "it is not a fluid's checkpoint; one that was compressed must be unpacked first");
  demand(file.size() >= header_bytes, "the file is cut off within its header");
  demand(stored.version <= checkpoint_version, "its format has the version ", stored.version,
         ": it is damaged, or needs a newer Lamina");
  demand(stored.own_checksum == own_checksum_of(stored),
         "the file is damaged: its header's checksum is wrong");
  Header header{info_of(stored), stored.checksum};
  demand(std::ranges::min(stored.size) >= 0 && std::ranges::max(stored.size) < Index{1} << 31 &&
             volume(stored.size) < 0x1p50,
         "the file is damaged: no fluid has the size ", stored.size);
  const std::uint64_t promised = file_bytes(header.info);
  demand(file.size() == promised,
         file.size() < promised ? "the file is cut off" : "the file is damaged", ": it has ",
         file.size(), " bytes, not ", promised);
  return header;
}

}  // namespace detail

CheckpointInfo checkpoint_info(const std::filesystem::path& path) {
  constexpr std::string_view function = "lamina::lb::checkpoint_info";
  return detail::read_header(function, path, {function, path, detail::SharedFile::Mode::read, {}})
      .info;
}

}  // namespace lamina::lb
