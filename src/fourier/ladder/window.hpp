// The weights with which a particle meets the nodes around it, along one axis. Host code only.
//
// A particle at t in [-1, 1] across its cell meets `width` nodes, at x_j from the cell's centre.
// For a wave of ν cycles a node the weights are fitted by least squares, so that
//
//     Σ_j w_j(t) exp(2πiν x_j) = response(ν) exp(πiνt),
//
// and the slopes so that they give iν times that. The response is a Kaiser-Bessel window's.
#pragma once

#include <vector>

namespace lamina::fourier::detail {

struct WindowRequest {
  int width;
  int degree;   ///< of the polynomials in t
  double band;  ///< the largest ν
  bool has_slopes;
};

class Window {
 public:
  explicit Window(const WindowRequest& request);

  /// The coefficients of t^power. No weight is larger than 1.
  double weight(int node, int power) const { return weights_[node][power]; }
  double slope(int node, int power) const { return slopes_[node][power]; }
  double response(double frequency) const;

  /// The relative error of the worst wave. Without slopes it is the root mean square over t for one
  /// axis, and with them that of a gradient at the worst t.
  double error() const { return error_; }

  // Estimates that need no fit.
  /// The widest band in which the error may be this small.
  static double band_for(int width, double error, bool has_slopes);
  /// response(0) / response(frequency), by which rounding errors grow.
  static double gain(int width, double band, double frequency);

 private:
  int width_;
  double beta_ = 0;
  double scale_ = 1;
  double error_ = 0;
  std::vector<std::vector<double>> weights_, slopes_;
};

}  // namespace lamina::fourier::detail
