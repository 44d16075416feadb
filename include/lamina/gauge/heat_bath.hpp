// Local updates for the Wilson action. A sweep updates each link once, in its three SU(2)
// subgroups. The result does not depend on threads or ranks. Both calls are collective; on one rank
// they neither wait nor allocate.
#pragma once

#include <cstdint>
#include <lamina/gauge/links.hpp>

namespace lamina::gauge {

/// Draws each link anew with the weight exp(−S). Each sweep of a chain needs its own number.
template <class Real, class Space>
void heat_bath(const Space& exec, Links<Real, Space>& links, double beta, std::uint64_t seed,
               std::uint64_t sweep);

/// Reflects each link so that the action stays the same. A few such sweeps after each heat bath
/// shorten the autocorrelations.
template <class Real, class Space>
void overrelaxation(const Space& exec, Links<Real, Space>& links, int sweeps = 1);

}  // namespace lamina::gauge
