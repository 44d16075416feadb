#pragma once

#include <lamina/gauge/momenta.hpp>

#include "gauge/fields/access.hpp"

namespace lamina::gauge::detail {

/// Copies wide words, or writes zeros if `from` is null.
template <class Real>
struct FillReals {
  static constexpr int width = wide_bytes / sizeof(Real);
  Real* to;
  const Real* from;

  KOKKOS_FUNCTION void operator()(Index i) const {
    store_wide(to + width * i,
               from == nullptr ? Wide<Real, width>{} : load_wide<width>(from + width * i));
  }
};

/// What is behind a Momenta. Its calls neither check nor communicate.
template <class Real, class Space>
class MomentumField {
 public:
  MomentumField(const Space& exec, const Lattice& sites)
      : lattice(sites),
        reals_("lamina::gauge::momenta", exec, MomentumAccess<Real, Space>::size(sites)) {
    set_zero(exec);
  }

  const Lattice lattice;

  MomentumAccess<Real, Space> access() const { return {lattice, reals_.data()}; }
  void set_zero(const Space& exec) { fill("lamina::gauge::zero_momenta", exec, nullptr); }
  void copy_from(const Space& exec, const MomentumField& other) {
    fill("lamina::gauge::copy_momenta", exec, other.reals_.data());
  }

 private:
  void fill(const char* label, const Space& exec, const Real* from) {
    for_each(label, exec, reals_.size() / FillReals<Real>::width,
             FillReals<Real>{reals_.data(), from});
  }

  DeviceArray<Real, Space> reals_;
};

/// Throws if the momenta were moved from.
template <class Real, class Space>
MomentumField<Real, Space>& field_of(const Momenta<Real, Space>& momenta) {
  return *Internals::of(momenta);
}

}  // namespace lamina::gauge::detail
