// A kernel such as a user writes.
#pragma once

#include <lamina/gauge.hpp>

namespace lamina::test {

template <class Real, class Space>
struct RectangleTraces {
  gauge::LinkReader<Real, Space> link;

  KOKKOS_FUNCTION void operator()(int x, int y, int z, int t, double& sum) const {
    for (int mu = 0; mu < 4; ++mu) {
      for (int nu = 0; nu < 4; ++nu) {
        const auto at = [&](int along_mu, int along_nu) {
          gauge::Site site{x, y, z, t};
          site[mu] += along_mu;
          site[nu] += along_nu;
          return site;
        };
        if (mu == nu) continue;
        sum += real_trace(link(at(-1, 0), mu) * link(at(0, 0), mu) * link(at(1, 0), nu) *
                          adjoint(link(at(-1, 0), nu) * link(at(-1, 1), mu) * link(at(0, 1), mu)));
      }
    }
  }
};

/// Σ Re Tr W over the 2×1 loops of this rank's block.
template <class Real, class Space>
double rectangle_sum(const Space& exec, const gauge::Links<Real, Space>& links) {
  const gauge::LinkReader<Real, Space> link = links.reader(exec);
  const gauge::Site n = link.extents();
  const Kokkos::MDRangePolicy<Space, Kokkos::Rank<4>> sites(exec, {0, 0, 0, 0},
                                                            {n[0], n[1], n[2], n[3]}, {2, 2, 2, 2});
  double sum = 0;
  Kokkos::parallel_reduce(sites, RectangleTraces<Real, Space>{link}, sum);
  return sum;
}

}  // namespace lamina::test
