// The small kernels that take a plan's sums to the caller's Views.
#pragma once

#include "fourier/forces/force_request.hpp"
#include "fourier/modes/mode_writer.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct StoreScaled {
  KOKKOS_FUNCTION void operator()(Index /*batch*/, double sum) const {
    *result = static_cast<Real>(scale * sum);
    if (unrounded != nullptr) *unrounded = scale * sum;
  }
  Real* result;
  double* unrounded;
  double scale;
};

struct RealPart {
  KOKKOS_FUNCTION double operator()(Index /*batch*/, Index mode) const { return totals[2 * mode]; }
  const double* totals;
};

template <class Real>
struct PublishModes {
  KOKKOS_FUNCTION void operator()(Index mode) const {
    targets.store(mode, {targets.totals[2 * mode], targets.totals[2 * mode + 1]});
  }
  ModeTargets<Real> targets;
};

template <class Real>
struct PublishVirial {
  KOKKOS_FUNCTION void operator()(Index i) const {
    write_to(virial(i / 3, i % 3), static_cast<Real>(totals[i]), write);
  }
  Strided<Real, 2> virial;
  const double* totals;
  Write write;
};

template <class Real>
struct CopyBias {
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *to = *from; }
  double* to;
  const Real* from;
};

}  // namespace lamina::fourier::detail
