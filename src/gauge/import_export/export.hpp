#pragma once

// Export passes through scratch, where a team turns "a thread for each link" into "a thread for
// each real": a device writes a link's adjacent reals several times faster that way.

#include "gauge/import_export/caller_field.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space, class Source>
struct ExportElements {
  using Element = std::invoke_result_t<Source, Block, Site, int>;
  static constexpr int team_links = 128;
  static constexpr int slots = Element::size + 1;

  CallerLayout<Real> to;
  Source source;
  /// The threads that write one link.
  int threads_per_link;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Index first = Index{team.league_rank()} * team_links;
    const int count =
        static_cast<int>(to.links() - first < team_links ? to.links() - first : team_links);
    Real** starts = team_scratch<Real*>(team, team_links);
    Real* staged = team_scratch<Real>(team, team_links * slots);
    for (int j = team.team_rank(); j < count; j += team.team_size()) {
      const auto link = to.link(first + j);
      const Element element = source(to.block, link.site, link.mu);
      if (team.team_size() == 1) {
        write_alone(link.entries, element);
        continue;
      }
      starts[j] = link.entries.data;
      LAMINA_UNROLL
      for (int k = 0; k < Element::size; ++k) staged[j * slots + k] = element.reals[k];
      staged[j * slots + Element::size] = 0;  // a momentum's pad
    }
    if (team.team_size() == 1) return;
    team.team_barrier();

    // Every fourth link has the same direction, and so the same strides.
    const int group = team.team_rank() / threads_per_link;
    const int groups = team.team_size() / threads_per_link;
    for (int k = team.team_rank() % threads_per_link; k < to.reals; k += threads_per_link) {
      const Index offset = to.directions[group % 4].template offset_of<Element>(k);
      for (int j = group; j < count; j += groups) starts[j][offset] = staged[j * slots + k];
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void write_alone(const Entries<Real>& entries,
                                               const Element& element) const {
    LAMINA_UNROLL
    for (int k = 0; k < slots; ++k) {
      if (k < to.reals) {
        entries.data[entries.template offset_of<Element>(k)] =
            k < Element::size ? element.reals[k % Element::size] : 0;
      }
    }
  }
};

/// Writes source(block, site, mu), a Matrix or an AntiHermitian, for each link of the caller's
/// array.
template <class Real, class Space, class Source>
void export_elements(const char* label, const Space& exec, const CallerLayout<Real>& to,
                     const Source& source) {
  using Kernel = ExportElements<Real, Space, Source>;
  constexpr int packs = Tuning<Space>::team_packs;
  const bool is_site_major = to.directions[0].stride[0] < to.site_stride[0];
  const TeamShape shape{ceil_div(to.links(), Kernel::team_links), packs == 1 ? 1 : 4 * packs,
                        scratch_bytes<Real*>(Kernel::team_links) +
                            scratch_bytes<Real>(Kernel::team_links * Kernel::slots)};
  for_each_team(label, exec, shape, Kernel{to, source, is_site_major ? packs : 1});
}

}  // namespace lamina::gauge::detail
