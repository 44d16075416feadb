#include "lb/storage/storage.hpp"

#include <cmath>
#include <utility>

#include "core/instantiate.hpp"
#include "core/simd/wide.hpp"
#include "lb/storage/face_walls.hpp"

namespace lamina::lb::detail {
namespace {

/// Elements from one array of a block to the next. The stagger keeps the same node of all arrays
/// out of the same cache set.
Index array_stride(const Geometry& geometry, Index element_bytes) {
  constexpr Index page = 4096;
  constexpr Index stagger = 384;
  return (ceil_div(geometry.slots() * element_bytes, page) * page + stagger) / element_bytes;
}

using Word = Wide<std::uint32_t>;

struct Zero {
  Word* data;
  Index words;
  int arrays;

  KOKKOS_FUNCTION void operator()(Index word) const {
    for (int a = 0; a < arrays; ++a) data[a * words + word] = Word{};
  }
};

/// Each thread clears the same part of every array, as it does in a step, so on a NUMA machine the
/// pages land next to the thread that will use them.
template <class Space>
auto zeroed_arrays(const std::string& label, const Space& exec, int arrays, Index bytes_each) {
  const Index words = ceil_div(bytes_each, sizeof(Word));
  DeviceArray<std::byte, Space> memory(label, exec, arrays * words * sizeof(Word));
  for_each(label, exec, words, Zero{reinterpret_cast<Word*>(memory.data()), words, arrays});
  return memory;
}

/// Deviations of up to twice the density fit in 16 bits, and small ones stay normal numbers.
double half_mass_unit(double density) { return std::ldexp(1.0, 14 - std::ilogb(density)); }

}  // namespace

template <class Real, class Space>
FluidStorage<Real, Space>::FluidStorage(const Space& exec, const Parameters& given, Geometry layout,
                                        const State& first, const Motion& first_motion)
    : parameters(given),
      geometry(std::move(layout)),
      state(first),
      motion(first_motion),
      mass_unit(is_half() ? half_mass_unit(given.density) : 1) {
  derive_rates();
  // Zeros are a fluid at rest.
  const auto zeros = [&](const std::string& label, int arrays, Index elements) {
    return zeroed_arrays(label, exec, arrays, elements * element_bytes());
  };
  populations_ =
      zeros("lamina::lb::populations", directions, array_stride(geometry, element_bytes()));
  faces_ =
      zeros("lamina::lb::faces", 1, geometry.face_offset(3) * (geometry.has_exchange() ? 1 : 2));
  if (geometry.has_exchange() && !is_empty())
    halo_.emplace(exec, geometry, faces_.data(), element_bytes());
}

template <class Real, class Space>
void FluidStorage<Real, Space>::derive_rates() {
  const double omega = omega_of_viscosity(parameters.viscosity);
  rate = rates<Real>(omega);
  noise_amplitude = noise_amplitudes<double>(omega, mass_unit * parameters.kT);
}

template <class Real, class Space>
typename Halo<Space>::PopulationArrays FluidStorage<Real, Space>::arrays_at(Pass pass) const {
  const Index stride = array_stride(geometry, element_bytes()) * element_bytes();
  typename Halo<Space>::PopulationArrays arrays{};
  for (int i = 0; i < directions; ++i) {
    arrays[i] = populations_.data() + (is_swapped(pass) ? opposite(i) : i) * stride;
  }
  return arrays;
}

template <class Real, class Space>
PlaneSide<Real> FluidStorage<Real, Space>::plane_side(int side) const {
  const int margin = geometry.has_exchange() ? window_margin : 0;
  PlaneSide<Real> result{margin, margin, 0, 0, {}};
  if (is_empty() || !geometry.is_at_plane(geometry.block, side)) return result;
  result.resampling = resampling<Real>(state.offset, geometry.size[geometry.flow], side);
  // An exchange has already moved the window by the whole part of the offset.
  const int first = geometry.has_exchange() ? margin : static_cast<int>(result.resampling.shift);
  if (geometry.flow == 0) {
    result.first_column = first;
    result.column_step = 1;
  } else {
    result.first_row = first;
    result.row_step = 1;
  }
  return result;
}

template <class Real, class Space>
Forcing<Real> FluidStorage<Real, Space>::forcing() const {
  Forcing<Real> result{};
  for (int a = 0; a < 3; ++a) {
    result.uniform[a] = static_cast<Real>(mass_unit * parameters.force[geometry.axes.axis[a]]);
    if (has_force_field()) {
      result.field[a] =
          reinterpret_cast<Real*>(force_field_.data()) + a * array_stride(geometry, sizeof(Real));
    }
  }
  return result;
}

template <class Real, class Space>
void FluidStorage<Real, Space>::allocate_force_field(const Space& exec) {
  if (has_force_field()) return;
  force_field_ = zeroed_arrays("lamina::lb::force_field", exec, 3,
                               array_stride(geometry, sizeof(Real)) * sizeof(Real));
}

template <class Real, class Space>
void FluidStorage<Real, Space>::start_exchange(const Space& exec) {
  if (halo_) halo_->start(exec, geometry, arrays_at(Pass::next), state.offset);
}

template <class Real, class Space>
void FluidStorage<Real, Space>::finish_exchange(const Space& exec) {
  if (!halo_) return;
  halo_->finish(exec);
  if (!walls.exists()) return;
  with_stored_type([&]<class Stored>(Stored /*stored*/) {
    bounce_at_faces(exec, geometry, access<Stored>(Pass::next));
  });
}

template <class Real, class Space>
double* FluidStorage<Real, Space>::scratch(const Space& exec, Index count) {
  if (scratch_.size() < count) {
    scratch_ = {"lamina::lb::partial_sums", exec, count};
  }
  return scratch_.data();
}

template <class Real, class Space>
Index FluidStorage<Real, Space>::bytes() const {
  return populations_.bytes() + faces_.bytes() + force_field_.bytes() + scratch_.bytes() +
         walls.bytes() + points.bytes() + (halo_ ? halo_->bytes() : 0);
}

LAMINA_CLASS_OF_REALS(FluidStorage);

}  // namespace lamina::lb::detail
