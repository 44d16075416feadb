// The sections of a checkpoint: deviations, the force per node, wall velocities and labels.
#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "lb/files/files.hpp"
#include "lb/files/section.hpp"
#include "lb/grid/any_array.hpp"
#include "lb/walls/walls.hpp"

namespace lamina::lb::detail {
namespace {

/// Between the stored populations of a node and its record, as the last step left them.
template <class Real, class Access, bool Writes>
struct Deviations {
  Access access;
  /// The caller's number for each direction.
  Populations<int> place;
  Real mass_unit;

  KOKKOS_FUNCTION void operator()(const Point& at, Real* record) const {
    const auto node = one_node<Real>(at[0]);
    const auto slots = access.streaming.slots(node, at[1], at[2]);
    Populations<Real> f{};
    if constexpr (Writes) {
      f = access.streaming.load(node, slots);
      access.walls.blank(node, at[1], at[2], f);
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) record[place[i]] = f[opposite(i)] / mass_unit;
    } else {
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) f[i] = record[place[i]] * mass_unit;
      access.streaming.push(node, slots, f);
    }
  }
};

template <bool Writes, class Real, class Space, class Work>
void with_deviations(const FluidStorage<Real, Space>& storage, const Work& work) {
  Populations<int> place{};
  for (int i = 0; i < directions; ++i) place[i] = storage.geometry.axes.direction(i);
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    work(Deviations<Real, FluidAccess<Real, Stored, Space>, Writes>{
        storage.template access<Stored>(FluidStorage<Real, Space>::Pass::last), place,
        static_cast<Real>(storage.mass_unit)});
  });
}

/// Between a record and a field in the kernels' axes, which holds `scale` times as much.
template <class T>
struct CopyRecord {
  Strided<T, 4> field;
  Point place;
  T scale;
  bool writes;

  KOKKOS_FUNCTION void operator()(const Point& at, T* record) const {
    for (int k = 0; k < field.extent[3]; ++k) {
      T& stored = field(at[0], at[1], at[2], k);
      if (writes) {
        record[place[k]] = stored / scale;
      } else {
        stored = record[place[k]] * scale;
      }
    }
  }
};

template <class T>
Strided<T, 4> block_field(const Geometry& geometry, T* data, Index components,
                          const Kokkos::Array<Index, 4>& stride) {
  return {data, {geometry.extent[0], geometry.extent[1], geometry.extent[2], components}, stride};
}

template <class Real, class Space>
CopyRecord<Real> force_records(const FluidStorage<Real, Space>& storage, bool writes) {
  const Geometry& geometry = storage.geometry;
  const Vector<Real*> field = storage.forcing().field;
  return {block_field(
              geometry, field[0], 3,
              {1, geometry.pitch, Index{geometry.pitch} * geometry.extent[1], field[1] - field[0]}),
          geometry.components(), static_cast<Real>(storage.mass_unit), writes};
}

/// Reads a section into an array of its own, and returns that in the caller's axes.
template <class T, class Space>
Strided<T, 4> read_whole(Sections<Space>& sections, const Space& exec, const Geometry& geometry,
                         DeviceArray<T, Space>& memory, int components) {
  const Size n = geometry.ranks.block().extent;
  memory = {"lamina::lb::loaded_walls", exec, n[0] * n[1] * n[2] * components};
  const Strided<T, 4> field{memory.data(),
                            {n[0], n[1], n[2], components},
                            {components, components * n[0], components * n[0] * n[1], 1}};
  sections.template read<T>(
      components, CopyRecord<T>{in_kernel_axes(field, geometry.axes), {0, 1, 2}, 1, false});
  return field;
}

std::uint32_t whole_checksum(const Communicator& ranks, std::uint32_t own) {
  std::uint32_t checksum = 0;
  for (const std::uint32_t of_rank : ranks.gather(own)) checksum ^= of_rank;
  return checksum;
}

}  // namespace

template <class Real, class Space>
void write_checkpoint(std::string_view function, const Space& exec,
                      const FluidStorage<Real, Space>& storage, const std::filesystem::path& path) {
  const Geometry& geometry = storage.geometry;
  const Communicator& ranks = geometry.ranks.communicator();
  Header header{{.size = geometry.ranks.size(),
                 .is_double = std::is_same_v<Real, double>,
                 .parameters = storage.parameters,
                 .state = storage.state,
                 .has_force_field = storage.has_force_field(),
                 .has_walls = storage.walls.exists(),
                 .has_wall_velocities = storage.walls.is_moving()}};
  SharedFile file(function, path, SharedFile::Mode::replace, ranks);
  Sections<Space> sections(exec, geometry, file, header_bytes, file_bytes(header.info));
  agree(ranks, function, [&] {
    with_deviations<true>(
        storage, [&](const auto& fill) { sections.template write<Real>(directions, fill); });
    if (header.info.has_force_field) sections.template write<Real>(3, force_records(storage, true));
    const WallMap<Real> walls = storage.walls.map();
    if (header.info.has_wall_velocities) {
      const auto field = block_field(geometry, walls.velocities + 3 * walls.index(0, 0, 0), 3,
                                     {3, 3 * walls.row_stride, 3 * walls.plane_stride, 1});
      sections.template write<Real>(3, CopyRecord<Real>{field, geometry.components(), 1, true});
    }
    if (header.info.has_walls) sections.template write<std::uint8_t>(1, LabelOfNode<Real>{walls});
  });
  header.checksum = whole_checksum(ranks, sections.checksum());
  agree(ranks, function, [&] {
    if (ranks.rank() == 0) write_header(file, header);
  });
  file.commit();
}

template <class Real, class Space>
void read_checkpoint(std::string_view function, const Space& exec,
                     FluidStorage<Real, Space>& storage, const std::filesystem::path& path,
                     const SharedFile& file, const Header& header) {
  const Geometry& geometry = storage.geometry;
  const Communicator& ranks = geometry.ranks.communicator();
  const CheckpointInfo& info = header.info;
  Sections<Space> sections(exec, geometry, file, header_bytes, file_bytes(info));
  DeviceArray<Real, Space> velocity_memory;
  DeviceArray<std::uint8_t, Space> label_memory;
  Strided<Real, 4> u;
  Strided<std::uint8_t, 4> labels;
  agree(ranks, function, [&] {
    with_deviations<false>(
        storage, [&](const auto& take) { sections.template read<Real>(directions, take); });
    if (info.has_force_field) {
      storage.allocate_force_field(exec);
      sections.template read<Real>(3, force_records(storage, false));
    }
    if (info.has_wall_velocities) u = read_whole(sections, exec, geometry, velocity_memory, 3);
    if (info.has_walls) labels = read_whole(sections, exec, geometry, label_memory, 1);
  });
  require<ErrorKind::file>(whole_checksum(ranks, sections.checksum()) == header.checksum, function,
                           "path", path, "the file is damaged: its checksum is wrong");
  if (!info.has_walls) return;
  const Strided<const Real, 4> velocity{u.data, u.extent, u.stride};
  replace_wall_field(function, exec, storage,
                     {labels.data,
                      1,
                      {labels.extent[0], labels.extent[1], labels.extent[2]},
                      {labels.stride[0], labels.stride[1], labels.stride[2]}},
                     info.has_wall_velocities ? &velocity : nullptr);
}

LAMINA_FUNCTION_OF_REALS(write_checkpoint);
LAMINA_FUNCTION_OF_REALS(read_checkpoint);

}  // namespace lamina::lb::detail
