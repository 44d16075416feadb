// The gauge module's arguments from arrays.
#pragma once

#include <algorithm>
#include <vector>

#include <lamina/gauge.hpp>

#include "common/arguments.hpp"

namespace lamina::bindings {

inline std::vector<gauge::Extents> coordinates_of(Arguments& call, const Array& array) {
  std::vector<gauge::Extents> sites;
  call.with_type<std::int16_t, std::int32_t, std::int64_t>(
      "coordinates", array, [&]<class T>(T /*zero*/) {
        const std::vector<T> values = call.read<T>("coordinates", array, 2);
        call.require(array.extent[1] == 4, "coordinates.extent[1]", array.extent[1], "must be 4");
        sites.resize(values.size() / 4);
        // What does not fit an int becomes a coordinate outside any lattice.
        for (std::size_t i = 0; i < values.size(); ++i)
          sites[i / 4][i % 4] =
              static_cast<int>(std::clamp<std::int64_t>(values[i], -1, INT32_MAX));
      });
  return sites;
}

inline gauge::SiteOrder<Exec> site_order_of(Arguments& call, const gauge::Extents& extents,
                                            const Array& coordinates, const Communicator& ranks) {
  const auto sites = coordinates_of(call, coordinates);
  ranks.agree([] {
  });  // meets a rank that has refused its array, since a SiteOrder gathers before it checks
  return {call.exec(), extents, sites, ranks};
}

/// Calls transfer(view), or transfer(view, *order), with a flat View or one of `Rank` axes. T is
/// const for an input.
template <class T, int Rank, class Transfer>
void with_field(Arguments& call, const char* name, const Array& given,
                const gauge::SiteOrder<Exec>* order, const Transfer& transfer) {
  const bool holds_links = Rank == 5;
  const Array array = holds_links ? as_reals(given) : given;
  const auto in_order = [&](const auto& view) {
    order != nullptr ? transfer(view, *order) : transfer(view);
  };
  constexpr Use use = std::is_const_v<T> ? Use::in : Use::out;
  if (array.rank == 1) return in_order(call.view<T, 1>(name, array, use));
  in_order(call.view<T, Rank>(name, array, use));
}

}  // namespace lamina::bindings
