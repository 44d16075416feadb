#include <lamina/gauge/site_order.hpp>

#include <algorithm>
#include <set>
#include <vector>

#include "core/device_array.hpp"
#include "core/instantiate.hpp"
#include "gauge/geometry/lattice_checks.hpp"

namespace lamina::gauge {

namespace {

/// Ranks along each axis, from where their blocks start.
std::vector<int> rank_grid(std::span<const Extents> coordinates, const Communicator& communicator) {
  Extents origin = coordinates.empty() ? Extents{} : coordinates.front();
  for (const Extents& x : coordinates)
    std::ranges::transform(origin, x, origin.begin(), std::ranges::min);
  std::array<std::set<int>, 4> starts;
  for (const Extents& other : communicator.gather(origin)) {
    for (int axis = 0; axis < 4; ++axis) starts[axis].insert(other[axis]);
  }
  std::vector<int> grid(4);
  for (int axis = 0; axis < 4; ++axis) grid[axis] = static_cast<int>(starts[axis].size());
  return grid;
}

std::vector<std::uint32_t> positions_in(const char* function, std::span<const Extents> coordinates,
                                        const Lattice& lattice) {
  const Extents& origin = lattice.local_origin();
  const Extents& extents = lattice.local_extents();
  detail::require(std::ssize(coordinates) == lattice.local_volume(), function, "coordinates.size()",
                  coordinates.size(), "must be the ", lattice.local_volume(),
                  " sites of the block ", extents);
  constexpr auto unseen = ~std::uint32_t{0};
  std::vector<std::uint32_t> positions(coordinates.size(), unseen);
  for (std::uint32_t i = 0; i < coordinates.size(); ++i) {
    const Extents& x = coordinates[i];
    Index number = 0;
    for (int axis = 3; axis >= 0; --axis) {
      detail::require(x[axis] >= origin[axis] && x[axis] < origin[axis] + extents[axis], function,
                      "coordinates", x, "of site ", i, " lie outside this rank's block, ", extents,
                      " from ", origin, "; ranks count through the blocks with x fastest");
      number = number * extents[axis] + x[axis] - origin[axis];
    }
    detail::require(positions[number] == unseen, function, "coordinates", x,
                    "are those of both site ", positions[number], " and site ", i);
    positions[number] = i;
  }
  return positions;
}

}  // namespace

template <class Space>
struct SiteOrder<Space>::State {
  Lattice lattice;
  detail::DeviceArray<std::uint32_t, Space> positions;
};

template <class Space>
SiteOrder<Space>::SiteOrder(const Space& exec, const Extents& extents,
                            std::span<const Extents> coordinates, const Communicator& communicator)
    : state_(communicator) {
  constexpr const char* function = "lamina::gauge::SiteOrder";
  const Distribution distribution(communicator, rank_grid(coordinates, communicator));
  detail::agree(communicator, function, [&](detail::SharedArguments& shared) {
    const Lattice lattice = detail::LocalLattice::make(extents, distribution, shared);
    state_.emplace(
        State{lattice,
              {"lamina::gauge::site_order", exec, positions_in(function, coordinates, lattice)}});
  });
}

template <class Space>
Lattice SiteOrder<Space>::lattice() const {
  return state_->lattice;
}

template <class Space>
const std::uint32_t* SiteOrder<Space>::positions(const char* function,
                                                 const Lattice& fields) const {
  detail::require_lattice(function, "order", state_->lattice, fields);
  return state_->positions.data();
}

LAMINA_CLASS(SiteOrder);

}  // namespace lamina::gauge
