#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lamina/core/detail/owned.hpp>
#include <lamina/fourier/particles.hpp>

namespace lamina::fourier {

/// The range, sigma, height and stride must be set.
struct MetadynamicsOptions {
  /// The grid covers this range of s.
  double s_min = 0;
  double s_max = 0;
  /// The width and the height of a hill.
  double sigma = 0;
  double height = 0;
  /// Steps between hills.
  Index stride = 0;
  /// (T + ΔT) / T, for well-tempered metadynamics, which also needs kT.
  std::optional<double> bias_factor{};
  double kT = 0;
  /// Of the grid; by default five to a sigma.
  std::optional<Index> nodes{};
  /// Of the harmonic walls outside the grid; by default 100 height / sigma².
  std::optional<double> wall_stiffness{};
  /// For the times in the hills file.
  double time_step = 1;
};

/// One Gaussian that has been added to the bias.
struct Hill {
  double time;
  double center;
  double height;
};

/// On the nodes of the grid.
struct FreeEnergy {
  std::vector<double> s;
  /// Above its minimum.
  std::vector<double> values;
};

namespace detail {
template <class Space>
class HillGrid;
}

/// Standard or well-tempered metadynamics in s, for Plan::biased_step. Every rank holds the same
/// copy.
template <class Space = Kokkos::DefaultExecutionSpace>
class Metadynamics {
  static_assert(detail::is_compiled_space_v<Space>,
                "Metadynamics runs on Kokkos::DefaultExecutionSpace or DefaultHostExecutionSpace");

 public:
  Metadynamics(const Space& exec, const MetadynamicsOptions& options,
               const Communicator& communicator = {});

  /// While it is frozen, steps add no hill and are not counted.
  void freeze(bool is_frozen = true);
  bool is_frozen() const;
  /// A hill is added in each step that makes this a multiple of the stride.
  Index steps() const;
  Index nodes() const;

  /// Waits.
  FreeEnergy free_energy(const Space& exec) const;
  /// All that have been added so far. Waits.
  std::vector<Hill> hills(const Space& exec) const;
  /// All hills so far, as `plumed sum_hills` reads them. Collective. The file is replaced once the
  /// new one is complete.
  void write_hills(const Space& exec, const std::string& path) const;

  /// All that has been learnt, as plain numbers for a restart file.
  std::vector<double> save(const Space& exec) const;
  /// How many numbers save() gives now.
  Index saved_size() const;
  /// The grid, sigma, the bias factor and kT must be those of the save. Collective.
  void restore(const Space& exec, std::span<const double> numbers);

 private:
  friend struct detail::Internals;
  detail::Owned<detail::HillGrid<Space>> state_;
};

}  // namespace lamina::fourier
