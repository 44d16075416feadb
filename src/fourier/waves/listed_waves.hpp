#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "fourier/waves/phase_coordinates.hpp"

namespace lamina::fourier::detail {

/// A plan's modes in the present box.
template <class Real>
class ListedWaves {
 public:
  ListedWaves(const char* function, ModeList list, const Box& box)
      : list_(std::move(list)), box_(box), coordinates_(function, box_, list_) {}

  const ModeList& list() const { return list_; }
  Index size() const { return std::ssize(list_.vectors); }
  const FollowedBox& box() const { return box_; }
  const PhaseCoordinates<Real>& coordinates() const { return coordinates_; }

  /// Fixed wave vectors are the same in any box, so they follow every change.
  FollowedBox followed(const char* function, const Box& next) const {
    return list_.box_bound ? box_.followed(function, next) : FollowedBox(next);
  }
  void move_to(const char* function, const FollowedBox& next) {
    coordinates_ = {function, next, list_};
    box_ = next;
  }

  std::vector<Vector> wave_vectors() const {
    std::vector<Vector> vectors = list_.vectors;
    if (list_.box_bound) {
      for (Vector& vector : vectors) vector = box_.wave_vector(vector);
    }
    return vectors;
  }

  void add_to(SharedArguments& shared) const {
    shared.add("vectors.size()", size());
    shared.add_digest("vectors", [&](Digest& digest) { digest = digests()[0]; });
    shared.add_digest("phases", [&](Digest& digest) { digest = digests()[1]; });
    box_.add_to(shared);
  }

 private:
  /// Only several ranks need them, and then in every call.
  const std::array<Digest, 2>& digests() const {
    if (!digests_)
      digests_ = {Digest().add(list_.box_bound).add(list_.vectors), Digest().add(list_.phases)};
    return *digests_;
  }

  ModeList list_;
  FollowedBox box_;
  PhaseCoordinates<Real> coordinates_;
  mutable std::optional<std::array<Digest, 2>> digests_;
};

}  // namespace lamina::fourier::detail
