// The Fourier module's definitions as plain loops, in extended precision and without the library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

namespace lamina::reference::fourier {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;
using Complex = std::complex<double>;

struct System {
  Matrix cell{};  ///< the cell vectors are its columns
  std::vector<Vector> positions;
  std::vector<int> types;
  std::vector<double> amplitudes;
  bool box_bound = true;
  std::vector<Vector> vectors;  ///< Miller indices if box-bound, or else wave vectors
  std::vector<double> phases;
  char normalization = 'N';  ///< c is one over 'N', 'V' or '1'

  [[nodiscard]] double amplitude(std::size_t j) const { return amplitudes[types[j]]; }
};

struct Response {
  std::vector<Vector> forces;
  std::vector<Matrix> particle_virials;
  Matrix virial{};
};

inline double cofactor(const Matrix& m, int row, int column) {
  const int r = (row + 1) % 3;
  const int s = (row + 2) % 3;
  const int c = (column + 1) % 3;
  const int d = (column + 2) % 3;
  return m[r][c] * m[s][d] - m[r][d] * m[s][c];
}

inline double volume(const Matrix& m) {
  return m[0][0] * cofactor(m, 0, 0) + m[0][1] * cofactor(m, 0, 1) + m[0][2] * cofactor(m, 0, 2);
}

inline Vector wave_vector(const System& system, std::size_t k) {
  if (!system.box_bound) {
    return system.vectors[k];
  }
  Vector q{};
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) {
      q[a] += 2 * std::numbers::pi * cofactor(system.cell, a, b) * system.vectors[k][b] /
              volume(system.cell);
    }
  }
  return q;
}

inline double scale(const System& system) {
  if (system.normalization == 'N') {
    return 1 / static_cast<double>(system.positions.size());
  }
  return system.normalization == 'V' ? 1 / volume(system.cell) : 1;
}

inline Complex phasor(const Vector& q, const Vector& r, double phase) {
  return std::polar(1.0, q[0] * r[0] + q[1] * r[1] + q[2] * r[2] + phase);
}

inline std::vector<Complex> modes(const System& system) {
  std::vector<Complex> rho;
  for (std::size_t k = 0; k < system.vectors.size(); ++k) {
    const Vector q = wave_vector(system, k);
    std::complex<long double> sum = 0;
    for (std::size_t j = 0; j < system.positions.size(); ++j) {
      sum += system.amplitude(j) * phasor(q, system.positions[j], system.phases[k]);
    }
    rho.emplace_back(sum);
  }
  return rho;
}

inline double order_parameter(const System& system) {
  double sum = 0;
  for (const Complex& rho : modes(system)) {
    sum += rho.real();
  }
  return scale(system) * sum;
}

/// `derivatives` are dU/dRe rho + i dU/dIm rho. `per_volume` says that U carries a factor 1/V.
inline Response respond(const System& system, const std::vector<Complex>& derivatives,
                        bool per_volume = false) {
  const std::size_t count = system.positions.size();
  Response response{std::vector<Vector>(count), std::vector<Matrix>(count)};
  for (std::size_t k = 0; k < system.vectors.size(); ++k) {
    const Vector q = wave_vector(system, k);
    const double g = derivatives[k].real();
    const double h = derivatives[k].imag();
    for (std::size_t j = 0; j < count; ++j) {
      const Vector& r = system.positions[j];
      const Complex term = system.amplitude(j) * phasor(q, r, system.phases[k]);
      for (int a = 0; a < 3; ++a) {
        const double force = q[a] * (g * term.imag() - h * term.real());
        response.forces[j][a] += force;
        for (int b = 0; b < 3; ++b) {
          const double virial =
              (system.box_bound ? 0 : force * r[b]) + (per_volume && a == b ? g * term.real() : 0);
          response.particle_virials[j][a][b] += virial;
          response.virial[a][b] += virial;
        }
      }
    }
  }
  return response;
}

inline Response respond_to_bias(const System& system, double bias) {
  return respond(system, std::vector<Complex>(system.vectors.size(), bias * scale(system)),
                 system.normalization == 'V');
}

/// A bound on the phases without cancellation.
inline double max_phase(const System& system) {
  double largest = 0;
  for (std::size_t k = 0; k < system.vectors.size(); ++k) {
    const Vector q = wave_vector(system, k);
    for (const Vector& r : system.positions) {
      largest = std::max(largest, std::abs(q[0] * r[0]) + std::abs(q[1] * r[1]) +
                                      std::abs(q[2] * r[2]) + std::abs(system.phases[k]));
    }
  }
  return largest;
}

/// The errors that the library allows itself. The last three are for a bias of 1.
struct Bounds {
  double mode = 0, order_parameter = 0, force = 0, particle_virial = 0, virial = 0;

  Bounds(const System& system, double epsilon, double max_phase) {
    const double unit = 4 * epsilon * (1 + max_phase);
    const auto mode_count = static_cast<double>(system.vectors.size());
    double largest_amplitude = 0;
    double reach = 0;
    for (std::size_t j = 0; j < system.positions.size(); ++j) {
      mode += unit * std::abs(system.amplitude(j));
      largest_amplitude = std::max(largest_amplitude, std::abs(system.amplitude(j)));
      for (const double x : system.positions[j]) {
        reach = std::max(reach, std::abs(x));
      }
    }
    const double term = unit * scale(system) * largest_amplitude;
    for (std::size_t k = 0; k < system.vectors.size(); ++k) {
      const Vector q = wave_vector(system, k);
      force += term * std::hypot(q[0], q[1], q[2]);
    }
    order_parameter = scale(system) * mode_count * mode;
    particle_virial = (system.box_bound ? 0 : force * reach) +
                      (system.normalization == 'V' ? term * mode_count : 0);
    virial = particle_virial * static_cast<double>(system.positions.size());
  }
};

}  // namespace lamina::reference::fourier
