// The staples of a star's links, plane by plane. Each staple is another link of the star times a
// corner: the two links of a plaquette that do not touch the star's centre.
#pragma once

#include "gauge/fields/staples.hpp"

namespace lamina::gauge::detail {

/// Multiplies out every staple from the field, as a GPU's threads have no room to share corners.
template <class V, class Links>
class FreshStaples {
 public:
  KOKKOS_FORCEINLINE_FUNCTION FreshStaples(const Links& links, const Navigation& /*navigation*/,
                                           const Position& position)
      : links_(links), centre_(address_of(position)) {}

  /// Both staples in the plane of μ and ν, of the link that leaves the centre or that ends there.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> of(const Axis& mu, bool is_back, const Axis& nu) const {
    const Staples<V> staples = is_back ? Staples<V>{mu.behind(centre_), centre_, mu.index}
                                       : Staples<V>{centre_, mu.ahead(centre_), mu.index};
    return staples.both(links_, links_, nu);
  }

  KOKKOS_FORCEINLINE_FUNCTION void replace(int /*mu*/, bool /*is_back*/,
                                           const Matrix<V>& /*link*/) {}

 private:
  const Links& links_;
  LinkAddress centre_;
};

/// For one thread that updates a whole star. A corner serves two staples and stays the same
/// meanwhile, so keeping it saves a quarter of the products and most of the loads.
template <class V, class Links>
class SharedCorners {
 public:
  KOKKOS_FORCEINLINE_FUNCTION SharedCorners(const Links& links, const Navigation& navigation,
                                            const Position& position) {
    const LinkAddress centre = address_of(position);
    // The next star of this colour lies two rows further.
    const auto in_next_star = [&](const LinkAddress& link) {
      return LinkAddress{link.row + 2 * navigation.strides[1], link.x};
    };
    const auto step = [&](const LinkAddress& from, const Axis& axis, bool is_back) {
      const LinkAddress link = (is_back ? axis.behind(from) : from).of_direction(axis.index);
      links.top.prefetch(in_next_star(link));
      return links.template rows<V>(link);
    };
    for (int arm = 0; arm < 8; ++arm) {
      const Axis a = navigation.axis_at(position, arm / 2);
      const bool a_is_back = arm % 2 != 0;
      arms_[arm] = first_factor(step(centre, a, a_is_back), a_is_back);
      if (links.bottom.data != nullptr)
        links.bottom.prefetch(
            in_next_star((a_is_back ? a.behind(centre) : centre).of_direction(a.index)));
      for (int other = 0; other < 2 * a.index; ++other) {
        const Axis b = navigation.axis_at(position, other / 2);
        const bool b_is_back = other % 2 != 0;
        corners_[place(arm, other)] =
            complete(times(first_factor(step(a.moved(centre, a_is_back), b, b_is_back), b_is_back),
                           complete(step(b.moved(centre, b_is_back), a, a_is_back)), !a_is_back));
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> of(const Axis& mu, bool is_back, const Axis& nu) const {
    const int arm = 2 * mu.index + (is_back ? 1 : 0);
    Matrix<V> sum{};
    for (int other = 2 * nu.index; other < 2 * nu.index + 2; ++other) {
      const Matrix<V>& corner = corners_[other > arm ? place(other, arm) : place(arm, other)];
      add_scaled(sum, Lane<V>{1}, complete(times(arms_[other], corner, other < arm)));
    }
    return is_back ? adjoint(sum) : sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void replace(int mu, bool is_back, const Matrix<V>& link) {
    arms_[2 * mu + (is_back ? 1 : 0)] = top_rows<2>(is_back ? adjoint(link) : link);
  }

 private:
  /// Of the corner from the end of one arm to the end of an arm on an earlier axis.
  KOKKOS_FORCEINLINE_FUNCTION static int place(int from, int to) { return 6 * (from - 2) + to; }

  /// The star's links, all leading away from its centre: forwards and backwards along each axis.
  Matrix<V, 2> arms_[8];
  Matrix<V> corners_[6 * 6];
};

}  // namespace lamina::gauge::detail
