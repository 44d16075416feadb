#pragma once

// The steps that molecular dynamics is made of, besides the force. None waits for `exec`.
// Random numbers depend on the arguments and the global site alone, never on threads or ranks.

#include <cstdint>

#include <lamina/gauge/links.hpp>
#include <lamina/gauge/momenta.hpp>

namespace lamina::gauge {

/// Draws every link from the Haar measure of SU(3).
template <class Real, class Space>
void hot_start(const Space& exec, Links<Real, Space>& links, std::uint64_t seed);

/// Draws every momentum with the weight exp(Tr P² / 2), anew for each `trajectory`.
template <class Real, class Space>
void refresh_momenta(const Space& exec, Momenta<Real, Space>& momenta, std::uint64_t seed,
                     std::uint64_t trajectory);

/// U ← exp(ε P) U, with the traceless part of P. Unitary links shed their rounding errors on the
/// way, and so stay unitary through any number of updates. Collective.
template <class Real, class Space>
void update_links(const Space& exec, Links<Real, Space>& links, const Momenta<Real, Space>& momenta,
                  double epsilon);

}  // namespace lamina::gauge
