#pragma once

#include <array>

#include <lamina/gauge/force.hpp>

#include "core/device_array.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"
#include "gauge/force/sweep.hpp"

namespace lamina::gauge::detail {

inline constexpr int all_directions = 4;

struct LineCoefficients {
  Kokkos::Array<double, 2> values;
  int anisotropy_power;
};

/// What is behind a Force. It communicates only to exchange the links' halo.
template <class Real, class Space>
class PlannedForce {
 public:
  /// Throws, on this rank alone, in the name of `function`.
  PlannedForce(const char* function, const Space& exec, const Lattice& lattice,
               const PathTable& table, Weighing weighing);

  const Lattice& lattice() const { return lattice_; }
  void add_to(SharedArguments& shared) const;
  Scheme scheme(const LinkField<Real, Space>& links) const;
  std::size_t bytes() const;

  /// All of an update that can throw or allocate, for these links as they are now.
  void prepare(const char* function, const Space& exec, LinkField<Real, Space>& links);
  void update(const Space& exec, MomentumField<Real, Space>& momenta, LinkField<Real, Space>& links,
              double eb3, int mu = all_directions) const;

 private:
  void weigh(const char* function, const Space& exec, double anisotropy);
  void encode(const Space& exec, int halo_depth);
  void sweep(const Space& exec, MomentumField<Real, Space>& momenta,
             const LinkField<Real, Space>& links, double eb3, int mu, const Region& region) const;

  Lattice lattice_;
  ForcePlan plan_;
  std::array<std::array<Schedule, all_directions + 1>, 2> schedules_;
  Regions regions_;
  DeviceArray<LineCoefficients, Space> lines_;
  DeviceArray<Weights<Real>, Space> weights_;
  DeviceArray<Task, Space> tasks_;
  DeviceArray<TwoLinks, Space> program_;
  double anisotropy_ = 1;
  int reach_ = 0;       // the halo depth that the table needs
  int halo_depth_ = 0;  // that of the links for which the program is encoded
};

}  // namespace lamina::gauge::detail
