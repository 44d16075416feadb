#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <lamina/gauge/links.hpp>

#include "gauge/fields/access.hpp"
#include "gauge/fields/fault_flag.hpp"
#include "gauge/fields/run_distances.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
class Halo;

/// Links start with room for this halo, which serves plaquettes, rectangles and twisted loops.
inline constexpr int initial_halo_depth = 2;

/// Within this distance links are SU(3) matrices that were rounded, perhaps to 32 bits. Beyond it
/// they are something else.
inline constexpr double nearly_unitary = 1e-4;

/// What is behind a Links. Its calls check nothing, and communicate only where they say so.
template <class Real, class Space>
class LinkField {
 public:
  /// Every link starts as the identity.
  LinkField(const Space& exec, const Lattice& lattice, Storage storage);
  ~LinkField();

  const Lattice lattice;
  const Block block;
  const Storage storage;
  double anisotropy = 1;
  /// From the first imported run until finish_import accepts the runs.
  bool has_unfinished_runs = false;
  /// Whether any of those runs had only two rows.
  bool has_two_row_runs = false;
  /// With 12 reals, only the runs saw the third rows. Those within the bound count as 0.
  RunDistances distance_of_runs;
  /// Where an import notes links that are not unitary. Zero between calls.
  const DeviceArray<std::uint64_t, Space> excess_distance;

  /// The largest distance from SU(3) on any rank. It may be 0 for any within the unitarity bound.
  double distance() const { return distance_; }
  bool is_unitary() const { return distance_ <= unitarity_bound<Real>; }

  /// For a call that writes or accepts all links. Every rank passes the same distance.
  void mark_finished(double distance = 0);
  void mark_unfinished();

  /// Throws, on this rank alone, if the links are spoilt or await finish_import.
  void require_usable(const char* function, const char* argument) const;

  /// For a kernel that cannot give a link its right value.
  FaultMark fault() const { return fault_.mark(); }
  /// After a fence: throws, on this rank alone, if a kernel has raised a fault.
  void require_no_fault(const char* function) const;
  /// On every rank, once one has seen a fault.
  void mark_spoilt();
  /// After a fence: sums over the ranks, and throws on all if a kernel has raised a fault on any.
  void sum_and_require_sound(const char* function, std::span<double> sums = {});

  /// The largest distance from SU(3) on this rank. Waits.
  double measure_distance(const Space& exec) const;
  void copy_from(const Space& exec, const LinkField& other);
  void reunitarize(const Space& exec);
  /// Reunitarises them unless they are unitary, and forgets no fault.
  void make_unitary(const Space& exec);
  /// For a call that will write all links, as unitary ones made from `other`: takes over its
  /// anisotropy and its fault.
  void inherit_from(const Space& exec, const LinkField& other);

  /// Reads and writes the links as stored. prepare_halo may move them, so take this afterwards.
  LinkAccess<Real, Space> access() const;

  /// As access(), but it reads only two rows of unitary links and rebuilds the third.
  LinkAccess<Real, Space> reader() const {
    auto links = access();
    if (is_unitary()) links.bottom.data = nullptr;
    return links;
  }

  /// Allocates, the first time, what an exchange at this depth needs. The links get a halo at least
  /// `room` deep.
  void prepare_halo(const Space& exec, int depth, int room = 0);

  /// Fills the prepared halo for reader(), corners included, so that sites up to `depth` outside
  /// the block can be read. Every rank must call it; it does nothing if no axis has a halo.
  LinkAccess<Real, Space> reader_with_halo(const Space& exec, int depth);

  /// The two halves of that exchange, between which kernels may read the block itself.
  void start_exchange(const Space& exec, int depth);
  void finish_exchange(const Space& exec);
  /// Fills the halo for access().
  void exchange_as_stored(const Space& exec, int depth);

  bool has_halo() const {
    return block.has_halo[0] || block.has_halo[1] || block.has_halo[2] || block.has_halo[3];
  }
  const DeviceArray<Real, Space>& memory() const { return reals_; }
  int halo_depth() const { return depth_; }

 private:
  void allocate_links(const Space& exec, int depth);

  double distance_ = 0;
  FaultFlag<Space> fault_;
  /// Once the ranks have seen the fault.
  bool is_spoilt_ = false;
  int depth_ = 0;
  DeviceArray<Real, Space> reals_;
  std::map<int, std::unique_ptr<Halo<Real, Space>>> halos_;
  Halo<Real, Space>* exchange_in_flight_ = nullptr;
};

/// Prepares each field's halo, and gives them one layout, so that an address serves for all.
template <class Real, class Space>
void prepare_halos(const Space& exec, const std::vector<LinkField<Real, Space>*>& fields,
                   int depth) {
  int room = depth;
  for (const auto* field : fields) room = std::max(room, field->halo_depth());
  for (auto* field : fields) field->prepare_halo(exec, depth, room);
}

/// Two fields of 12 reals, between which the steps of a longer call go to and fro.
template <class Real, class Space>
struct SpareLinks {
  using Field = LinkField<Real, Space>;

  SpareLinks(const Space& exec, const Lattice& lattice)
      : first(exec, lattice, Storage::reals12), second(exec, lattice, Storage::reals12) {}

  Field& other_than(const Field& field) { return &field == &first ? second : first; }

  /// The links themselves if they are unitary, and otherwise a reunitarised copy.
  Field& unitary(const Space& exec, Field& links) {
    if (links.is_unitary()) return links;
    second.copy_from(exec, links);
    second.make_unitary(exec);
    return second;
  }

  Field first, second;
};

/// Throws if the links were moved from.
template <class Real, class Space>
LinkField<Real, Space>& field_of(const Links<Real, Space>& links) {
  return *Internals::of(links);
}

}  // namespace lamina::gauge::detail
