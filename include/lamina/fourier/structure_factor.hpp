#pragma once

#include <optional>
#include <vector>

#include <lamina/core/detail/owned.hpp>
#include <lamina/fourier/plan.hpp>

namespace lamina::fourier {

/// One of each pair ±n of reciprocal-lattice vectors other than 0, with q_min ≤ |q| ≤ q_max.
std::vector<Miller> half_space(const Box& box, double q_max, double q_min = 0);

/// One of each pair ±n of nonzero triples with no index beyond ±max_index.
std::vector<Miller> half_grid(int max_index);

/// The count + 1 edges of equally wide shells.
std::vector<double> equal_shells(double q_min, double q_max, int count);

struct StructureFactorOptions {
  /// Increasing values of |q|. A shell holds the vectors from its lower edge up to its upper one.
  std::vector<double> shell_edges{};
  /// The number of particle types if partials are wanted, and otherwise 0.
  int partial_types = 0;
};

/// The wave vectors with low ≤ |q| < high.
struct Shell {
  double low = 0;
  double high = 0;
  /// Vectors that fell in the shell, summed over the frames.
  Index count = 0;
  /// The means of |q| and of S over them. An empty shell has neither.
  std::optional<double> q{};
  std::optional<double> mean{};
};

/// Averages over the frames.
struct Spectrum {
  std::vector<double> values;  ///< one for each listed vector
  std::vector<Shell> shells;
};

/// S(q) = |ρ(q)|² / N and its partials, averaged over frames.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class StructureFactor {
  static_assert(detail::check_plan_types<Real, Space>());

 public:
  /// `vectors` are as for Plan, and usually come from half_space or half_grid.
  template <class Vectors = detail::BracedModes>
  StructureFactor(const Space& exec, const Box& box, const Vectors& vectors,
                  const StructureFactorOptions& options = {}, const Communicator& communicator = {})
      : StructureFactor(detail::mode_reader(exec, vectors, std::vector<double>{}), exec, box,
                        options, communicator) {}

  /// For the frames that follow. Each frame's vectors are put in shells by their length in that
  /// frame's box. Waits if the box is a new one.
  void set_box(const Space& exec, const Box& box);
  /// The same for the next box of a running simulation, as Plan::follow_box: each listed vector
  /// stays the same wave through a flip.
  void follow_box(const Space& exec, const Box& box);

  /// Waits only if there are partials or several ranks, where it is collective.
  template <class... Views>
  void add_frame(const Space& exec, const Particles<Views...>& particles) {
    add(exec, particles.template describe<Real, Space>());
  }

  /// Forgets all frames.
  void reset();
  /// How many have been added.
  Index frames() const;

  /// The Cartesian wave vectors in the present box.
  std::vector<Vector> wave_vectors() const;

  /// Waits.
  Spectrum total(const Space& exec);

  /// Re(ρ_a* ρ_b) / N, with amplitudes; over all ordered pairs they add up to the total. Waits.
  Spectrum partial(const Space& exec, int a, int b);

 private:
  struct State;

  StructureFactor(const detail::ModeReader& read_modes, const Space& exec, const Box& box,
                  const StructureFactorOptions& options, const Communicator& communicator);

  void add(const Space& exec, const detail::ParticleData<Real>& particles);

  lamina::detail::Owned<State> state_;
};

}  // namespace lamina::fourier
