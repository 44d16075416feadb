#pragma once

#include "core/element.hpp"
#include "fourier/waves/distinct_waves.hpp"

namespace lamina::fourier::detail {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Real> rounded(const Kokkos::complex<double>& z) {
  return {static_cast<Real>(z.real()), static_cast<Real>(z.imag())};
}

/// Where a mode goes: to 2K doubles for later kernels, and to the caller's View if there is one.
template <class Real>
struct ModeTargets {
  KOKKOS_FUNCTION void store(Index mode, const Kokkos::complex<double>& value) const {
    totals[2 * mode] = value.real();
    totals[2 * mode + 1] = value.imag();
    if (rho.data != nullptr) {
      store_element(rho.address(mode), rounded<Real>(value));
    }
  }

  double* totals;
  Strided<Kokkos::complex<Real>, 1> rho;
};

/// The team writes all modes of `count` slots, from their sums.
template <class Slot, class TeamMember, class Real>
KOKKOS_FORCEINLINE_FUNCTION void write_modes(const TeamMember& team,
                                             const ModeTargets<Real>& targets,
                                             const Members& members, Index first_slot, int count,
                                             const double* sums) {
  const Index end = members.first_of(first_slot + count);
  for (Index i = members.first_of(first_slot) + team.team_rank(); i < end; i += team.team_size()) {
    const Member member = members[i];
    targets.store(
        member.mode,
        members.rotated(member.mode,
                        Slot::mode(sums + (member.slot - first_slot) * Slot::sums, member.sign)));
  }
}

}  // namespace lamina::fourier::detail
