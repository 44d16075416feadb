#include "fourier/ladder/window.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lamina::fourier::detail {

namespace {

// The columns are nearly dependent, and the result must be good to the last bit of a double.
using Precise = long double;
using Column = std::vector<Precise>;
using Columns = std::vector<Column>;

constexpr Precise pi = std::numbers::pi_v<Precise>;

Precise response_of(int width, Precise beta, Precise frequency) {
  const Precise reach = pi * width * frequency;
  const Precise root = std::sqrt(beta * beta - reach * reach);
  return std::sinh(root) / root * (beta / std::sinh(beta));
}

/// Takes the part along `unit` out of `column`, and returns its length.
Precise remove_along(const Column& unit, Column& column) {
  const Precise length = std::inner_product(unit.begin(), unit.end(), column.begin(), Precise{0});
  for (std::size_t i = 0; i < unit.size(); ++i) column[i] -= length * unit[i];
  return length;
}

/// For each target, the factors of the basis that come nearest to it, by modified Gram-Schmidt.
/// The targets are left as the residuals.
Columns least_squares(Columns basis, Columns& targets) {
  const std::size_t count = basis.size();
  Columns triangle(count, Column(count));
  Columns factors(targets.size(), Column(count));
  for (std::size_t j = 0; j < count; ++j) {
    Column& unit = basis[j];
    triangle[j][j] =
        std::sqrt(std::inner_product(unit.begin(), unit.end(), unit.begin(), Precise{0}));
    for (Precise& entry : unit) entry /= triangle[j][j];
    for (std::size_t k = j + 1; k < count; ++k) triangle[j][k] = remove_along(unit, basis[k]);
    for (std::size_t t = 0; t < targets.size(); ++t) factors[t][j] = remove_along(unit, targets[t]);
  }
  for (Column& x : factors) {
    for (std::size_t j = count; j-- > 0;) {
      for (std::size_t k = j + 1; k < count; ++k) x[j] -= triangle[j][k] * x[k];
      x[j] /= triangle[j][j];
    }
  }
  return factors;
}

/// The first `count` extrema of the Chebyshev polynomial of this degree, from 1 downwards. A fit on
/// these has nearly the least largest error.
Column chebyshev_points(int count, int degree) {
  Column points(count);
  for (int i = 0; i < count; ++i) points[i] = std::cos(std::numbers::pi * i / degree);
  return points;
}

/// The weights or the slopes at the sampled t, for one response.
struct Fit {
  Columns at_offsets;  ///< for each node
  Precise mean_error = 0;
  Precise worst_error = 0;
};

/// Nodes at ±x share an even part, which meets the real part of the equation, and an odd part.
class Fitter {
 public:
  explicit Fitter(const WindowRequest& request)
      : width_(request.width),
        frequencies_(chebyshev_points(bands + 1, 2 * bands)),
        offsets_(chebyshev_points(request.degree + 1, request.degree)) {
    // The slopes' errors count relative to ν, so this one makes them add up to 0.
    frequencies_.back() = 1e-3;
    for (Precise& frequency : frequencies_) frequency *= request.band;
    for (int j = 0; j < (width_ + 1) / 2; ++j) add_wave(nodes_, j - (width_ - 1) / Precise{2});
    nodes_.sines.resize(width_ / 2);
    for (const Precise t : offsets_) add_wave(particles_, t / 2);
  }

  Fit fit(Precise beta, bool of_slopes) const {
    Column response;
    for (const Precise frequency : frequencies_)
      response.push_back(response_of(width_, beta, frequency));
    const auto scaled = [&](Columns columns, const auto& factor) {
      for (Column& column : columns) {
        for (std::size_t i = 0; i < column.size(); ++i) column[i] *= factor(i);
      }
      return columns;
    };
    const auto of_pair = [&](std::size_t i) {
      return 2 / (response[i] * (of_slopes ? frequencies_[i] : 1));
    };
    Columns real =
        of_slopes ? scaled(particles_.sines, [](std::size_t) { return -1; }) : particles_.cosines;
    Columns imaginary = of_slopes ? particles_.cosines : particles_.sines;
    const Columns even = least_squares(scaled(nodes_.cosines, of_pair), real);
    const Columns odd = least_squares(scaled(nodes_.sines, of_pair), imaginary);

    Fit fit{Columns(width_, Column(offsets_.size()))};
    for (std::size_t t = 0; t < offsets_.size(); ++t) {
      for (int j = 0; j < (width_ + 1) / 2; ++j) {
        const Precise odd_part = j < width_ / 2 ? odd[t][j] : 0;
        fit.at_offsets[j][t] += even[t][j] + odd_part;
        fit.at_offsets[width_ - 1 - j][t] += even[t][j] - odd_part;
      }
    }
    measure(fit, real, imaginary);
    return fit;
  }

  /// For each node, the coefficients of the powers of t.
  std::vector<std::vector<double>> polynomials(Fit fit, Precise scale) const {
    Columns powers(offsets_.size(), Column(offsets_.size(), 1 / scale));
    for (std::size_t power = 1; power < powers.size(); ++power) {
      for (std::size_t t = 0; t < offsets_.size(); ++t)
        powers[power][t] = powers[power - 1][t] * offsets_[t];
    }
    std::vector<std::vector<double>> rounded;
    for (const Column& node : least_squares(powers, fit.at_offsets))
      rounded.emplace_back(node.begin(), node.end());
    return rounded;
  }

 private:
  static constexpr int bands = 16;

  /// exp(2πiνx) for some places x, with a row for each ν.
  struct Waves {
    Columns cosines, sines;
  };

  void add_wave(Waves& waves, Precise x) const {
    Column& cosines = waves.cosines.emplace_back();
    Column& sines = waves.sines.emplace_back();
    for (const Precise frequency : frequencies_) {
      cosines.push_back(std::cos(2 * pi * frequency * x));
      sines.push_back(std::sin(2 * pi * frequency * x));
    }
  }

  void measure(Fit& fit, const Columns& real, const Columns& imaginary) const {
    for (std::size_t i = 0; i < frequencies_.size(); ++i) {
      const auto squared = [&](std::size_t t) {
        return real[t][i] * real[t][i] + imaginary[t][i] * imaginary[t][i];
      };
      Precise integral = 0;
      for (std::size_t t = 1; t < offsets_.size(); ++t) {
        integral += (offsets_[t - 1] - offsets_[t]) * (squared(t - 1) + squared(t)) / 2;
        fit.worst_error = std::max(fit.worst_error, squared(t));
      }
      fit.mean_error = std::max(fit.mean_error, integral / 2);
    }
    fit.mean_error = std::sqrt(fit.mean_error);
    fit.worst_error = std::sqrt(fit.worst_error);
  }

  int width_;
  Column frequencies_, offsets_;
  Waves nodes_, particles_;
};

/// With this β the response has fallen off just where the first alias of the band begins.
double natural_beta(int width, double band) { return std::numbers::pi * width * (1 - band); }

}  // namespace

Window::Window(const WindowRequest& request) : width_(request.width), error_(HUGE_VAL) {
  const Fitter fitter(request);
  Fit weights;
  Fit slopes;
  for (int percent = 86; percent <= 98; percent += 2) {
    const double beta = percent * natural_beta(width_, request.band) / 100;
    const Fit tried = fitter.fit(beta, false);
    const Fit tried_slopes = request.has_slopes ? fitter.fit(beta, true) : Fit{};
    const auto error =
        static_cast<double>(request.has_slopes ? std::hypot(tried_slopes.worst_error,
                                                            tried.worst_error, tried.worst_error)
                                               : tried.mean_error);
    if (error >= error_) continue;
    error_ = error;
    beta_ = beta;
    weights = tried;
    slopes = tried_slopes;
  }
  // The largest weight belongs to a middle node, at the sampled t = 1 or near t = 0.
  const std::vector<double> middle = fitter.polynomials(weights, 1)[width_ / 2];
  scale_ = 0.99 / std::max(middle.front(), std::accumulate(middle.begin(), middle.end(), 0.0));
  weights_ = fitter.polynomials(weights, scale_);
  slopes_ = fitter.polynomials(slopes, scale_);
}

double Window::response(double frequency) const {
  return static_cast<double>(scale_ * response_of(width_, beta_, frequency));
}

double Window::band_for(int width, double error, bool has_slopes) {
  // In the fits, each further node divides the error by 2.3 / band - 0.55.
  const double factor =
      has_slopes ? std::pow(2.2 / error, 1.0 / (width - 1)) : std::pow(1.6 / error, 1.0 / width);
  return 2.3 / (factor + 0.55);
}

double Window::gain(int width, double band, double frequency) {
  const double beta = 0.95 * natural_beta(width, band);
  const double reach = std::numbers::pi * width * frequency;
  const double root = std::sqrt(beta * beta - reach * reach);
  return std::exp(beta - root) * root / beta;
}

}  // namespace lamina::fourier::detail
