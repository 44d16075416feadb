#include "lb/fluid/import_export.hpp"

#include "core/instantiate.hpp"
#include "lb/sweep/buffered_sweep.hpp"

namespace lamina::lb::detail {
namespace {

/// Between a caller's populations and stored ones: stored = (given - rest) * unit.
template <class Real>
struct Conversion {
  Real unit;
  Real inverse_unit;
  Real rest_density;

  template <class Space>
  Conversion(const FluidStorage<Real, Space>& storage, Basis basis)
      : unit(static_cast<Real>(storage.mass_unit)),
        inverse_unit(1 / unit),
        rest_density(basis == Basis::full ? static_cast<Real>(storage.state.density) : 0) {}

  KOKKOS_FORCEINLINE_FUNCTION Real rest(int i) const { return weight<Real>(i) * rest_density; }
};

template <class Real, class Streaming>
struct ReadPopulations {
  Streaming streaming;
  WallMap<Real> walls;
  Field<Real, directions> pdfs;
  Conversion<Real> convert;

  template <class Self, class Use>
  static void with_output(Self& self, const Use& use) {
    use(self.pdfs);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    auto slots = streaming.load(lanes, streaming.slots(lanes, y, z));
    walls.blank(lanes, y, z, slots);
    Populations<typename Lanes::Value> f;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      f[i] = slots[opposite(i)] * convert.inverse_unit + convert.rest(i);
    }
    pdfs.store(lanes, y, z, f);
  }
};

template <class Real>
struct FromPopulations {
  Field<const Real, directions> pdfs;
  Conversion<Real> convert;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Lanes& lanes, int y, int z) const {
    auto f = pdfs.load(lanes, y, z);
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) f[i] = (f[i] - convert.rest(i)) * convert.unit;
    return f;
  }
};

template <class Real>
struct FromEquilibrium {
  Field<const Real, 1> density;
  Field<const Real, 3> velocity;
  Conversion<Real> convert;
  PlaneCrossing<Real> plane;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Lanes& lanes, int y, int z) const {
    const Moments<typename Lanes::Value> m{
        {}, density.load(lanes, y, z)[0] * convert.unit, {}, velocity.load(lanes, y, z)};
    auto f = equilibrium(m.density, m.velocity, convert.rest_density * convert.unit);
    plane.shift(f, m, y);
    return f;
  }
};

/// The state that a collision leaves in steady simple shear. The equilibrium is quadratic in y, so
/// the two-relaxation-time recurrence closes on its first and second differences along each link.
template <class Real>
struct FromSteadyShear {
  Rates<Real> rate;
  Real density;
  /// The velocity of row y is (y + first_height) * slope.
  Vector<Real> slope;
  double first_height;
  PlaneCrossing<Real> plane;

  KOKKOS_FUNCTION Populations<Real> row(int y) const {
    Populations<Real> e[3];
    Vector<Real> u[3];
    LAMINA_UNROLL
    for (int k = 0; k < 3; ++k) {
      for (int a = 0; a < 3; ++a)
        u[k][a] = static_cast<Real>((y + k - 1 + first_height) * slope[a]);
      e[k] = equilibrium(density, u[k], density);
    }
    const Real odd_lag = 1 / rate.odd - Real(0.5);
    Populations<Real> f = e[1];
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      const int c = lattice_velocity(i, 1);
      const int j = opposite(i);
      const Real slope_i = e[1 + c][i] - e[1 - c][i];
      const Real slope_j = e[1 + c][j] - e[1 - c][j];
      const Real curvature = e[1 + c][i] - 2 * e[1][i] + e[1 - c][i];
      f[i] += (1 - 1 / rate.even) * ((slope_i - slope_j) / 4 - odd_lag * curvature) +
              (1 - 1 / rate.odd) * (slope_i + slope_j) / 4;
    }
    plane.shift(f, Moments<Real>{0, density, {}, u[1]}, y);
    return f;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Lanes& /*lanes*/, int y, int /*z*/) const {
    const Populations<Real> node = row(y);
    Populations<typename Lanes::Value> f;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) f[i] = broadcast<typename Lanes::Value>(node[i]);
    return f;
  }
};

template <class Real, class Streaming, class Source>
struct WritePopulations {
  Streaming streaming;
  WallMap<Real> walls;
  Source source;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    auto f = source(lanes, y, z);
    walls.blank(lanes, y, z, f);
    streaming.push(lanes, streaming.slots(lanes, y, z), f);
  }
};

template <class Real, class Space, class Body>
void sweep_block(const std::string& label, const Space& exec,
                 const FluidStorage<Real, Space>& storage, const Kokkos::Array<Index, 3>& stride,
                 const Body& body) {
  using Lanes = LanesOf<Real, Space>;
  const Point& size = storage.geometry.extent;
  sweep<Lanes>(label, exec, size, whole<Lanes>(size), FieldOrder(storage.geometry, stride).order,
               body);
}

template <class Real, class Space, class Source>
void write(const std::string& label, const Space& exec, const FluidStorage<Real, Space>& storage,
           const Kokkos::Array<Index, 3>& stride, const Source& source) {
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    auto streaming = storage
                         .template access<Stored>(FluidStorage<Real, Space>::Pass::last,
                                                  FieldOrder(storage.geometry, stride).axis)
                         .streaming;
    sweep_block(label, exec, storage, stride,
                WritePopulations<Real, decltype(streaming), Source>{streaming, storage.walls.map(),
                                                                    source});
  });
}

template <class Real>
struct WriteForce {
  Vector<Real*> field;
  Field<const Real, 3> force;
  Real unit;
  Index pitch;
  Index rows;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    const auto values = force.load(lanes, y, z);
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a)
      lanes.store(field[a] + offset(lanes.x, y, z, pitch, rows), values[a] * unit);
  }
};

}  // namespace

template <class Real, class Space>
void export_populations(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Field<Real, directions>& pdfs, Basis basis) {
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    const FieldOrder suited(storage.geometry, pdfs.stride);
    auto streaming =
        storage.template access<Stored>(FluidStorage<Real, Space>::Pass::last, suited.axis)
            .streaming;
    fill_field<Real>("lamina::lb::read_populations", exec, storage.geometry.extent, suited.order,
                     ReadPopulations<Real, decltype(streaming)>{
                         streaming, storage.walls.map(), pdfs, {storage, basis}});
  });
}

template <class Real, class Space>
void import_populations(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Field<const Real, directions>& pdfs, Basis basis) {
  write("lamina::lb::write_populations", exec, storage, pdfs.stride,
        FromPopulations<Real>{pdfs, {storage, basis}});
}

template <class Real, class Space>
void import_force(const Space& exec, const FluidStorage<Real, Space>& storage,
                  const Field<const Real, 3>& force) {
  sweep_block("lamina::lb::write_force", exec, storage, force.stride,
              WriteForce<Real>{storage.forcing().field, force, static_cast<Real>(storage.mass_unit),
                               storage.geometry.pitch, storage.geometry.extent[1]});
}

template <class Real, class Space>
void import_equilibrium(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Hydrodynamics<const Real>& fields) {
  write("lamina::lb::write_equilibrium", exec, storage, fields.velocity.stride,
        FromEquilibrium<Real>{fields.density,
                              fields.velocity,
                              {storage, Basis::full},
                              storage.plane_crossing(storage.motion.velocity)});
}

template <class Real, class Space>
void set_steady_shear(const Space& exec, const FluidStorage<Real, Space>& storage) {
  if (storage.is_empty()) return;
  const Geometry& geometry = storage.geometry;
  const auto rows = static_cast<double>(geometry.size[1]);
  FromSteadyShear<Real> source{storage.rate,
                               static_cast<Real>(storage.stored_density()),
                               {},
                               static_cast<double>(geometry.block.origin[1]) + (1 - rows) / 2,
                               storage.plane_crossing(storage.motion.velocity)};
  source.slope[geometry.flow] = static_cast<Real>(storage.motion.velocity / rows);
  write("lamina::lb::write_steady_shear", exec, storage, {}, source);
}

LAMINA_FUNCTION_OF_REALS(export_populations);
LAMINA_FUNCTION_OF_REALS(import_populations);
LAMINA_FUNCTION_OF_REALS(import_force);
LAMINA_FUNCTION_OF_REALS(import_equilibrium);
LAMINA_FUNCTION_OF_REALS(set_steady_shear);

}  // namespace lamina::lb::detail
