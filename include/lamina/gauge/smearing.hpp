// Stout, APE and HYP smearing. With `spatial`, only the three axes of space take part, and the time
// links stay as they are.
#pragma once

#include <lamina/gauge/links.hpp>
#include <variant>
#include <vector>

namespace lamina::gauge {

/// U′ = exp(TA(ρ Σ staples · U†)) U.
struct Stout {
  double rho = 0;
  bool spatial = false;
};

/// U′ is the SU(3) matrix nearest to (1 − α) U + α · (the mean staple).
struct Ape {
  double alpha = 0;
  bool spatial = false;
};

/// APE smearing in nested levels that stay within the link's hypercubes.
struct Hyp {
  /// From the outermost level in: three, or two in space. By default 0.75, 0.6, 0.3, or the last
  /// two.
  std::vector<double> alphas{};
  bool spatial = false;
};

/// A kind of smearing, with its parameters.
using Smearing = std::variant<Stout, Ape, Hyp>;

/// Keeps the scratch of one kind of smearing, for loops. Calls are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Smearer {
 public:
  Smearer(const Space& exec, const Lattice& lattice, const Smearing& smearing);

  /// `smeared` may be `links`. The first call that needs them allocates two fields of 12-real
  /// links: one with several steps, in place, or on links that are not unitary. On one rank it
  /// does not wait.
  void apply(const Space& exec, Links<Real, Space>& smeared, const Links<Real, Space>& links,
             int steps = 1);

 private:
  struct State;
  detail::Owned<State> state_;
};

/// Returns new links. Collective, and waits.
template <class Real, class Space>
Links<Real, Space> smear(const Space& exec, const Links<Real, Space>& links,
                         const Smearing& smearing, int steps = 1);

/// smear with Stout, over all four axes.
template <class Real, class Space>
Links<Real, Space> stout(const Space& exec, const Links<Real, Space>& links, double rho,
                         int steps = 1) {
  return smear(exec, links, Stout{rho}, steps);
}

/// smear with Ape, over all four axes.
template <class Real, class Space>
Links<Real, Space> ape(const Space& exec, const Links<Real, Space>& links, double alpha,
                       int steps = 1) {
  return smear(exec, links, Ape{alpha}, steps);
}

/// smear with Hyp and its default parameters.
template <class Real, class Space>
Links<Real, Space> hyp(const Space& exec, const Links<Real, Space>& links, int steps = 1) {
  return smear(exec, links, Hyp{}, steps);
}

}  // namespace lamina::gauge
