#pragma once

#include <map>
#include <memory>

#include <lamina/gauge/links.hpp>

#include "core/agreement.hpp"
#include "gauge/access.hpp"
#include "gauge/run_distances.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
class Halo;

/// Links start with room for this halo, which serves plaquettes, rectangles and twisted loops.
inline constexpr int initial_halo_depth = 2;

/// What is behind a Links.
template <class Real, class Space>
class LinkField {
 public:
  LinkField(const Space& exec, const Lattice& lattice, Storage storage);
  ~LinkField();

  const Lattice lattice;
  const Block block;
  const Storage storage;
  double anisotropy = 1;
  bool is_unitary = true;
  /// From the first imported run until finish_import accepts the runs.
  bool has_unfinished_runs = false;
  /// With 12 reals, only the runs saw the third rows. Those within the bound count as 0.
  RunDistances distance_of_runs;
  /// Where an import notes links that are not unitary. Zero between calls.
  const Kokkos::View<std::uint64_t, typename Space::memory_space> excess_distance;

  /// For a call that has written or accepted all links. Every rank passes the same value.
  void mark_finished(bool are_unitary) {
    is_unitary = are_unitary;
    has_unfinished_runs = false;
    distance_of_runs = {};
  }

  /// Throws, on this rank alone, if imported runs await finish_import or were refused by it.
  void require_finished(const char* function, const char* argument) const {
    require(!has_unfinished_runs, function, argument, "unfinished runs",
            "import_sites must be followed by a successful finish_import, or by reunitarize");
  }

  /// Runs set it on their own rank alone, so a call that ends them compares it.
  void agree_on_anisotropy(const char* function) const {
    require_same(lattice.communicator(), function, Setting{"anisotropy()", anisotropy});
  }

  /// Reads and writes the links as stored. A halo exchange may move them, so take this afterwards.
  LinkAccess<Real, Space> access() const;

  /// As access(), but it reads only two rows of unitary links and rebuilds the third.
  LinkAccess<Real, Space> reader() const {
    auto links = access();
    if (is_unitary) links.bottom.data = nullptr;
    return links;
  }

  /// Fills the halo for reader(), corners included, so that sites up to `depth` outside the block
  /// can be read. Collective; it does nothing if no axis has a halo. The first use of a depth
  /// allocates. The caller has made sure that no rank holds unfinished runs.
  LinkAccess<Real, Space> reader_with_halo(const Space& exec, int depth);

  /// The two halves of that exchange, between which kernels may read the block itself.
  void start_exchange(const Space& exec, int depth);
  void finish_exchange(const Space& exec);

  bool has_halo() const {
    return block.has_halo[0] || block.has_halo[1] || block.has_halo[2] || block.has_halo[3];
  }
  int halo_depth() const { return depth_; }

 private:
  void allocate_links(const Space& exec, int depth);

  int depth_ = 0;
  Kokkos::View<Real*, typename Space::memory_space> reals_;
  std::map<int, std::unique_ptr<Halo<Real, Space>>> halos_;
  Halo<Real, Space>* exchange_in_flight_ = nullptr;
};

/// Copies the links of a block, in vector lanes.
template <class Real, class Space>
void copy_links(const Space& exec, const LinkAccess<Real, Space>& to,
                const LinkAccess<Real, Space>& from, const Block& block) {
  using V = Lanes<Real, Space>;
  for_each_site<V>(
      "lamina::gauge::copy_links", exec, block, KOKKOS_LAMBDA(const Site& site) {
        for (int mu = 0; mu < 4; ++mu) to.store(site, mu, from.template load<V>(site, mu));
      });
}

}  // namespace lamina::gauge::detail
