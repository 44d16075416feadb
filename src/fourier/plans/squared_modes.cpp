#include <cmath>
#include <string>

#include <lamina/fourier/potentials.hpp>

#include "core/checks/arrays.hpp"
#include "core/instantiate.hpp"
#include "fourier/plans/results.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct SquareMode {
  KOKKOS_FUNCTION double operator()(Index /*batch*/, Index mode) const {
    const Kokkos::complex<Real> value = load_element(rho.address(mode));
    const double re = value.real();
    const double im = value.imag();
    store_element(derivatives.address(mode), rounded<Real>({2 * weight * re, 2 * weight * im}));
    return re * re + im * im;
  }
  Strided<Kokkos::complex<Real>, 1> derivatives;
  Strided<const Kokkos::complex<Real>, 1> rho;
  double weight;
};

template <class Real, class Space>
void squared_modes(const Space& exec, Real* energy,
                   const Strided<Kokkos::complex<Real>, 1>& derivatives,
                   const Strided<const Kokkos::complex<Real>, 1>& rho, double weight) {
  static const std::string label = "lamina::fourier::squared_modes";
  check_element(label, "energy", energy);
  check_array(label, "derivatives", derivatives);
  check_array(label, "rho", rho);
  require(derivatives.extent[0] == rho.extent[0], label, "derivatives.extent(0)",
          derivatives.extent[0], "must equal that of rho, ", rho.extent[0]);
  require(std::isfinite(weight), label, "weight", weight, "must be finite");
  require_apart(label, {{"energy", energy}, {"derivatives", derivatives}});
  require_apart_or_in_place(label, {"derivatives", derivatives}, {"rho", rho});
  ordered_sums(label, exec, 1, rho.extent[0], SquareMode<Real>{derivatives, rho, weight},
               StoreScaled<Real>{energy, nullptr, weight});
}

LAMINA_FUNCTION_OF_REALS(squared_modes);

}  // namespace lamina::fourier::detail
