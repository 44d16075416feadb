#pragma once

#include <algorithm>
#include <iterator>
#include <map>

#include <lamina/core/index.hpp>

namespace lamina::gauge::detail {

/// For each site, the distance from SU(3) of the run that was last imported over it.
class RunDistances {
 public:
  void assign(Index first, Index count, double distance) {
    if (count == 0) return;
    const double beyond = at(first + count);
    from_site_.erase(from_site_.lower_bound(first), from_site_.upper_bound(first + count));
    if (distance != at(first)) from_site_[first] = distance;
    if (beyond != distance) from_site_[first + count] = beyond;
  }

  bool are_all_zero() const { return from_site_.empty(); }

  double largest() const {
    double result = 0;
    for (const auto& [site, distance] : from_site_) result = std::max(result, distance);
    return result;
  }

 private:
  double at(Index site) const {
    const auto after = from_site_.upper_bound(site);
    return after == from_site_.begin() ? 0 : std::prev(after)->second;
  }

  /// The sites at which the distance changes; before the first it is 0.
  std::map<Index, double> from_site_;
};

}  // namespace lamina::gauge::detail
