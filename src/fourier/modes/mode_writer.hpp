#pragma once

#include "core/device_array.hpp"
#include "core/element.hpp"
#include "fourier/waves/mode_layout.hpp"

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

/// A Membership, as kernels see it.
struct Members {
  /// The team writes all modes of `count` slots, from their sums.
  template <class Slot, class TeamMember, class Real>
  KOKKOS_FORCEINLINE_FUNCTION void write(const TeamMember& team, const ModeTargets<Real>& targets,
                                         Index first_slot, int count, const double* sums) const {
    const Index end = first[first_slot + count];
    for (Index i = first[first_slot] + team.team_rank(); i < end; i += team.team_size()) {
      const Member member = list[i];
      targets.store(member.mode,
                    member.rotation *
                        Slot::mode(sums + (member.slot - first_slot) * Slot::sums, member.sign));
    }
  }

  const Member* list;
  const Index* first;
};

template <class Space>
class DeviceMembership {
 public:
  DeviceMembership(const Space& exec, const Membership& membership)
      : list_("members", exec, membership.members), first_("slots", exec, membership.first) {}

  Members members() const { return {list_.data(), first_.data()}; }

 private:
  DeviceArray<Member, Space> list_;
  DeviceArray<Index, Space> first_;
};

}  // namespace lamina::fourier::detail
