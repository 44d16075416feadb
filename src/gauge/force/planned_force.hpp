#pragma once

#include <array>
#include <optional>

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

/// A force and a link update in one pass:  U′ = exp(ε (P − eb3 · force)) U.
struct Stage {
  double eb3;
  double spatial_epsilon;
  double temporal_epsilon;
  /// If not, P is 0.
  bool reads_momenta;
  /// P becomes P − this · force. If there is none, P is not written.
  std::optional<double> stored_eb3;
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
  /// The same for stages that also start from these other fields.
  void prepare(const char* function, const Space& exec, LinkField<Real, Space>& links,
               SpareLinks<Real, Space>& spares);
  void update(const Space& exec, MomentumField<Real, Space>& momenta, LinkField<Real, Space>& links,
              double eb3, int mu = all_directions) const;
  /// For an action and unitary links. `momenta` may be null if the stage needs none.
  void advance(const Space& exec, LinkField<Real, Space>& to, LinkField<Real, Space>& from,
               MomentumField<Real, Space>* momenta, const Stage& stage,
               const FaultMark& fault) const;

 private:
  void weigh(const char* function, const Space& exec, double anisotropy);
  void encode(const Space& exec, int halo_depth);
  ForceArguments<Real, Space> arguments_for(const LinkField<Real, Space>& links, int mu) const;
  void sweep(const Space& exec, LinkField<Real, Space>& links,
             ForceArguments<Real, Space> arguments) const;
  bool goes_by_planes(const LinkField<Real, Space>& links) const {
    return scheme(links) == Scheme::action && plan_.has_only_plaquettes;
  }

  Lattice lattice_;
  ForcePlan plan_;
  std::array<std::array<Schedule, all_directions + 1>, 2> schedules_;
  int reach_;  // the halo depth that the table needs
  Regions regions_;
  DeviceArray<LineCoefficients, Space> lines_;
  DeviceArray<Weights<Real>, Space> weights_;
  DeviceArray<Task, Space> tasks_;
  DeviceArray<TwoLinks, Space> program_;
  double anisotropy_ = 1;

  int halo_depth_ = 0;  // that of the links for which the program is encoded
};

}  // namespace lamina::gauge::detail
