// The steps of molecular dynamics, without the checks of their public calls.
#pragma once

#include <cstdint>

#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
void draw_momenta(const Space& exec, MomentumField<Real, Space>& momenta, std::uint64_t seed,
                  std::uint64_t trajectory);

/// U′ = exp(εP) U. The two fields may be one.
template <class Real, class Space>
void rotate_links(const Space& exec, LinkField<Real, Space>& to, const LinkField<Real, Space>& from,
                  const MomentumField<Real, Space>& momenta, double epsilon,
                  const FaultMark& fault);

}  // namespace lamina::gauge::detail
