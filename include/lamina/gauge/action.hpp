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

/// The plaquette alone, with β = 6/g².
Action wilson();
/// With rectangles of c₁ = −1/12, and β = 6/g².
Action tree_symanzik();
/// With rectangles of c₁ = −0.331, and β = 6/g².
Action iwasaki();
/// With rectangles of c₁ = −1.4067, and β = 6/g².
Action dbw2();

/// MILC's tree-level form, with β = 10/g² and the mean link u0.
Action tadpole_symanzik(double u0);
/// MILC's one-loop form, with β = 10/g² and the mean link u0.
Action one_loop_symanzik(double u0);
/// The same with so many flavours of HISQ quarks.
Action one_loop_symanzik_hisq(double u0, int flavours);

}  // namespace lamina::gauge
