// The first two rows of −U complete to a matrix of SU(3) that is neither U nor −U. So no link of
// a two-row array shows that a sign was not declared. Its plaquettes do: with the right signs a
// physical field is smooth, and with the wrong ones it is rough.
#pragma once

#include <algorithm>
#include <cmath>

#include "gauge/import_export/link_kernels.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::gauge::detail {

/// Σ Re Tr W / 3 as declared, the same with the signs changed, and the number of plaquettes.
using SignEvidence = Kokkos::Array<double, 3>;

/// `Links` has load(site, mu). Plaquettes that leave the block are left out.
template <class Real, class Links>
struct SampledPlaquettes {
  Block block;
  Links links;
  Convention suspect;
  Index first_site;
  Index spacing;

  KOKKOS_FUNCTION SignEvidence operator()(Index sample) const {
    const Site site = block.site(first_site + sample * spacing);
    SignEvidence sums{};
    for (int nu = suspect.antiperiodic_time ? 3 : 1; nu < 4; ++nu) {
      for (int mu = 0; mu < nu; ++mu) {
        if (!has_next(site, mu) || !has_next(site, nu)) continue;
        for (int changes = 0; changes < 2; ++changes) {
          const Convention signs = changes == 0 ? Convention{} : suspect;
          sums[changes] +=
              real_trace(corner(site, mu, nu, signs) * adjoint(corner(site, nu, mu, signs))) / 3;
        }
        sums[2] += 1;
      }
    }
    return sums;
  }

 private:
  KOKKOS_FUNCTION bool has_next(const Site& site, int axis) const {
    return site[axis] + 1 < block.extent[axis] || block.extent[axis] == block.global_extent[axis];
  }

  KOKKOS_FUNCTION Matrix<Real> corner(Site site, int first, int second,
                                      const Convention& signs) const {
    Matrix<Real> product = identity<Real>();
    for (int step = 0; step < 2; ++step) {
      const int axis = step == 0 ? first : second;
      const auto sign = static_cast<Real>(convention_divisor(signs, block, site, axis));
      product = product * complete(scaled(sign, top_rows<2>(links.load(site, axis))));
      site[axis] = (site[axis] + 1) % block.extent[axis];
    }
    return product;
  }
};

/// Sums over the ranks, and throws on all if the links are smooth only with other signs. Waits.
template <class Real, class Space, class Links>
void refuse_undeclared_signs(const char* function, const Space& exec, const Lattice& lattice,
                             const Links& links) {
  constexpr Index most_samples = 1024;
  const Block block(lattice);
  const auto sample = [&](const Convention& suspect, Index sites) {
    const Index spacing = ceil_div(sites, most_samples) | 1;
    return ordered_sum(
        "lamina::gauge::check_signs", exec, ceil_div(sites, spacing),
        SampledPlaquettes<Real, Links>{block, links, suspect, block.volume() - sites, spacing});
  };
  const bool has_last_slice = block.origin[3] + block.extent[3] == block.global_extent[3];
  const SignEvidence phases = sample({.staggered_phases = true}, block.volume());
  const SignEvidence boundary =
      sample({.antiperiodic_time = true}, has_last_slice ? block.volume() / block.extent[3] : 0);
  std::array evidence{phases[0], phases[1], phases[2], boundary[0], boundary[1], boundary[2]};
  lattice.communicator().sum(evidence);
  for (int i = 0; i < 2; ++i) {
    const double count = std::max(evidence[3 * i + 2], 1.0);
    const double declared = evidence[3 * i] / count;
    const double changed = evidence[3 * i + 1] / count;
    // Physical plaquettes lie above 0.3. The margin is seven standard errors of a random field.
    const bool is_wrong =
        changed > 0.3 && changed - declared > std::max(0.2, 2.4 / std::sqrt(count));
    require(!is_wrong, function,
            i == 0 ? "convention.staggered_phases" : "convention.antiperiodic_time", "wrong",
            "these two rows give plaquettes of ", declared, ", and of ", changed,
            " with the other choice; declare the signs that the array has, or pass three rows");
  }
}

}  // namespace lamina::gauge::detail
