#include <lamina/gauge/lattice.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

#include "gauge/geometry/lattice_checks.hpp"

namespace lamina::gauge {
namespace {

constexpr const char* lattice_function = "lamina::gauge::Lattice";

template <class Product>
Product product_of(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), Product{1}, std::multiplies<Product>());
}

Lattice agreed_lattice(const Extents& extents, const Distribution& distribution) {
  std::optional<Lattice> lattice;
  detail::agree(distribution.communicator, lattice_function, [&](detail::SharedArguments& shared) {
    lattice = detail::LocalLattice::make(extents, distribution, shared);
  });
  return lattice.value();
}

}  // namespace

Lattice detail::LocalLattice::make(const Extents& extents, const Distribution& distribution,
                                   SharedArguments& shared) {
  require(std::ranges::all_of(extents, [](int n) { return n > 0 && n % 2 == 0; }), lattice_function,
          "extents", extents, "every extent must be positive and even");
  // Kernels count the links of a block in 32 bits.
  require(product_of<double>(extents) <= 0x1p29 * distribution.communicator.size(),
          lattice_function, "extents", extents, "a rank holds at most 2^29 sites");
  const Decomposition<4> blocks(lattice_function, {extents[0], extents[1], extents[2], extents[3]},
                                distribution);
  add_to(shared, blocks);
  return Lattice(blocks);
}

Lattice::Lattice(const Extents& extents, const Distribution& distribution)
    : Lattice(agreed_lattice(extents, distribution)) {}

Lattice::Lattice(const Decomposition<4>& decomposition) : decomposition_(decomposition) {
  const auto block = decomposition_.block();
  for (int axis = 0; axis < 4; ++axis) {
    extents_[axis] = static_cast<int>(decomposition_.size()[axis]);
    local_origin_[axis] = static_cast<int>(block.origin[axis]);
    local_extents_[axis] = static_cast<int>(block.extent[axis]);
  }
}

Index Lattice::volume() const { return product_of<Index>(extents_); }

Index Lattice::local_volume() const { return product_of<Index>(local_extents_); }

bool Lattice::operator==(const Lattice& other) const {
  for (int axis = 0; axis < 4; ++axis) {
    if (decomposition_.is_exchanged(axis) != other.decomposition_.is_exchanged(axis)) return false;
  }
  return extents_ == other.extents_ && decomposition_.grid() == other.decomposition_.grid() &&
         local_origin_ == other.local_origin_;
}

void detail::require_lattice(const char* function, const char* argument, const Lattice& lattice,
                             const Lattice& expected) {
  require(lattice.extents() == expected.extents(), function, argument, lattice.extents(),
          "the lattice must have the extents ", expected.extents());
  require(lattice == expected, function, argument, lattice.decomposition().grid(),
          "the lattice must have the same distribution, with the rank grid ",
          expected.decomposition().grid());
}

}  // namespace lamina::gauge
