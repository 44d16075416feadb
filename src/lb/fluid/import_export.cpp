// Sweeps that set the stored state, or copy it out. They act as the last step's sweep did.
#include "lb/fluid/plane_crossing.hpp"
#include "lb/storage/storage.hpp"
#include "lb/sweep/interleaved_store.hpp"

namespace lamina::lb::detail {
namespace {

/// Between a caller's populations and stored ones: stored = (given - rest) * unit.
template <class Real>
struct Conversion {
  Real unit;
  Real inverse_unit;
  Real rest_density;

  template <class Space>
  Conversion(const Solver<Real, Space>& solver, Basis basis)
      : unit(static_cast<Real>(solver.mass_unit)),
        inverse_unit(1 / unit),
        rest_density(basis == Basis::full ? static_cast<Real>(solver.state.density) : 0) {}

  KOKKOS_FORCEINLINE_FUNCTION Real rest(int i) const { return weight<Real>(i) * rest_density; }
};

template <class Real, class Lattice>
struct ReadPopulations {
  Lattice lattice;
  Field<Real, directions> pdfs;
  Conversion<Real> convert;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    const auto slots = lattice.load(run, lattice.links(run, y, z));
    Populations<typename Run::Value> f;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      f[i] = slots[opposite(i)] * convert.inverse_unit + convert.rest(i);
    }
    pdfs.store(run, y, z, f);
  }
};

template <class Real>
struct FromPopulations {
  Field<const Real, directions> pdfs;
  Conversion<Real> convert;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Run& run, int y, int z) const {
    auto f = pdfs.load(run, y, z);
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

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Run& run, int y, int z) const {
    const Moments<typename Run::Value> m{
        {}, density.load(run, y, z)[0] * convert.unit, {}, velocity.load(run, y, z)};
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

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Run& /*run*/, int y, int /*z*/) const {
    const Populations<Real> node = row(y);
    Populations<typename Run::Value> f;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) f[i] = broadcast<typename Run::Value>(node[i]);
    return f;
  }
};

template <class Lattice, class Source>
struct WritePopulations {
  Lattice lattice;
  Source source;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    lattice.push(run, lattice.links(run, y, z), source(run, y, z));
  }
};

template <class Real, class Space, class Body>
void sweep_block(const std::string& label, const Space& exec, const Solver<Real, Space>& solver,
                 const Kokkos::Array<Index, 3>& stride, const Body& body) {
  using Run = RunOf<Real, Space>;
  const Point& size = solver.geometry.extent;
  sweep<Run>(label, exec, size, whole<Run>(size), Walk(solver.geometry, stride).order, body);
}

template <class Real, class Space, class Source>
void write(const std::string& label, const Space& exec, const Solver<Real, Space>& solver,
           const Kokkos::Array<Index, 3>& stride, const Source& source) {
  solver.with_storage([&]<class Stored>(Stored /*stored*/) {
    auto lattice = solver
                       .template medium<Stored>(Solver<Real, Space>::Turn::last,
                                                Walk(solver.geometry, stride).axis)
                       .lattice;
    sweep_block(label, exec, solver, stride,
                WritePopulations<decltype(lattice), Source>{lattice, source});
  });
}

template <class Real>
struct WriteForce {
  Vector<Real*> field;
  Field<const Real, 3> force;
  Real unit;
  Index pitch;
  Index rows;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    const auto values = force.load(run, y, z);
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a)
      run.store(field[a] + offset(run.x, y, z, pitch, rows), values[a] * unit);
  }
};

}  // namespace

template <class Real, class Space>
void Transfers<Real, Space>::read_populations(const Space& exec, const Target& solver,
                                              const Field<Real, directions>& pdfs, Basis basis) {
  solver.with_storage([&]<class Stored>(Stored /*stored*/) {
    const Walk walk(solver.geometry, pdfs.stride);
    auto lattice = solver.template medium<Stored>(Target::Turn::last, walk.axis).lattice;
    sweep_into<Real>("lamina::lb::read_populations", exec, solver.geometry.extent, walk.order,
                     pdfs.is_interleaved,
                     ReadPopulations<Real, decltype(lattice)>{lattice, pdfs, {solver, basis}});
  });
}

template <class Real, class Space>
void Transfers<Real, Space>::write_populations(const Space& exec, const Target& solver,
                                               const Field<const Real, directions>& pdfs,
                                               Basis basis) {
  write("lamina::lb::write_populations", exec, solver, pdfs.stride,
        FromPopulations<Real>{pdfs, {solver, basis}});
}

template <class Real, class Space>
void Transfers<Real, Space>::write_force(const Space& exec, const Target& solver,
                                         const Field<const Real, 3>& force) {
  sweep_block("lamina::lb::write_force", exec, solver, force.stride,
              WriteForce<Real>{solver.forcing().field, force, static_cast<Real>(solver.mass_unit),
                               solver.geometry.pitch, solver.geometry.extent[1]});
}

template <class Real, class Space>
void Transfers<Real, Space>::write_equilibrium(const Space& exec, const Target& solver,
                                               const Hydrodynamics<const Real>& fields) {
  write("lamina::lb::write_equilibrium", exec, solver, fields.velocity.stride,
        FromEquilibrium<Real>{fields.density,
                              fields.velocity,
                              {solver, Basis::full},
                              {solver.geometry, solver.motion.velocity}});
}

template <class Real, class Space>
void Transfers<Real, Space>::write_steady_shear(const Space& exec, const Target& solver) {
  if (solver.is_empty()) return;
  const Geometry& geometry = solver.geometry;
  const auto rows = static_cast<double>(geometry.size[1]);
  FromSteadyShear<Real> source{solver.rate,
                               static_cast<Real>(solver.mass_unit * solver.state.density),
                               {},
                               static_cast<double>(geometry.block.origin[1]) + (1 - rows) / 2,
                               {geometry, solver.motion.velocity}};
  source.slope[geometry.flow] = static_cast<Real>(solver.motion.velocity / rows);
  write("lamina::lb::write_steady_shear", exec, solver, {}, source);
}

#define LAMINA_INSTANTIATE(Real, Space) template struct Transfers<Real, Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb::detail
