// The steps of molecular dynamics, without the checks of their public calls.
#pragma once

#include <cstdint>

#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
void draw_momenta(const Space& exec, MomentumField<Real, Space>& momenta, std::uint64_t seed,
                  std::uint64_t trajectory);

/// U ← exp(εP) U, with one ε for the spatial links and one for those in time.
template <class Real, class Space>
void rotate_links(const Space& exec, LinkField<Real, Space>& links,
                  const MomentumField<Real, Space>& momenta, double spatial_epsilon,
                  double temporal_epsilon);

}  // namespace lamina::gauge::detail
