#include <lamina/core/interruption.hpp>
#include <lamina/gauge/heat_bath.hpp>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/heat_bath/stars.hpp"
#include "gauge/heat_bath/updates.hpp"

namespace lamina::gauge {
namespace detail {

/// Among a call's checks.
template <class Real, class Space>
void prepare_stars(const char* function, const Space& exec, const Links<Real, Space>& links) {
  auto& field = usable_links(function, links);
  require_nearly_unitary(function, field);
  require(field.anisotropy > 1e-6 && field.anisotropy < 1e6, function, "the anisotropy",
          field.anisotropy, "must lie between 1e-6 and 1e6");
  field.prepare_halo(exec, star_halo_depth);
}

}  // namespace detail

template <class Real, class Space>
void heat_bath(const Space& exec, Links<Real, Space>& links, double beta, std::uint64_t seed,
               std::uint64_t sweep) {
  constexpr const char* function = "lamina::gauge::heat_bath";
  detail::agree(detail::ranks_of(links), function, [&](detail::SharedArguments& shared) {
    detail::require(beta >= 0 && beta <= 1e20, function, "beta", beta, "must be from 0 to 1e20");
    detail::prepare_stars(function, exec, links);
    shared.add("beta", beta);
    shared.add("seed", seed);
    shared.add("sweep", sweep);
  });
  auto& field = detail::field_of(links);
  field.make_unitary(exec);
  detail::sweep_stars(function, exec, field,
                      detail::DrawAnew<detail::Lanes<Real, Space>>{
                          field.block, static_cast<Real>(beta / 3), seed, sweep});
}

template <class Real, class Space>
void overrelaxation(const Space& exec, Links<Real, Space>& links, int sweeps) {
  constexpr const char* function = "lamina::gauge::overrelaxation";
  detail::agree(detail::ranks_of(links), function, [&](detail::SharedArguments& shared) {
    detail::require(sweeps >= 0, function, "sweeps", sweeps, "must not be negative");
    detail::prepare_stars(function, exec, links);
    shared.add("sweeps", sweeps);
  });
  auto& field = detail::field_of(links);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    sweep == 0 ? field.make_unitary(exec) : InterruptionCheck::poll();
    detail::sweep_stars(function, exec, field, detail::Reflect<detail::Lanes<Real, Space>>{});
  }
}

LAMINA_FUNCTION_OF_REALS(heat_bath);
LAMINA_FUNCTION_OF_REALS(overrelaxation);

}  // namespace lamina::gauge
