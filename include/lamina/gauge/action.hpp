#pragma once

#include <lamina/gauge/paths.hpp>
#include <vector>

namespace lamina::gauge {

/// A closed loop, in one orientation, that starts from every site.
struct Loop {
  Steps steps;
  double coefficient = 1;
};

/// S = β Σ_sites Σ_loops c · (1 − Re Tr W / 3). On links with an anisotropy ξ, purely spatial loops
/// are weighed by 1/ξ and all others by ξ.
class Action {
 public:
  explicit Action(std::vector<Loop> loops);

  [[nodiscard]] const std::vector<Loop>& loops() const& { return loops_; }
  /// A temporary gives a copy, which outlives it.
  [[nodiscard]] std::vector<Loop> loops() const&& { return loops_; }

  /// Every way in which a loop passes through a link, with the loop's coefficient.
  [[nodiscard]] PathTable path_table() const;

 private:
  std::vector<Loop> loops_;
};

/// The distinct loops that rotations and reflections of the lattice make of `loop`.
std::vector<Loop> all_orientations(const Loop& loop);

/// Per site 6 plaquettes, 12 rectangles and 16 twisted loops. A class with coefficient 0 is left
/// out.
Action improved_action(double plaquette, double rectangle, double twisted = 0);

// With β = 6/g².
Action wilson();
Action tree_symanzik();
Action iwasaki();
Action dbw2();

// MILC's forms, with β = 10/g² and the mean link u0.
Action tadpole_symanzik(double u0);
Action one_loop_symanzik(double u0);
Action one_loop_symanzik_hisq(double u0, int flavours);

}  // namespace lamina::gauge
