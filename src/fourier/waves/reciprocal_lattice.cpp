#include <algorithm>
#include <cmath>

#include <lamina/core/scalar.hpp>
#include <lamina/fourier/structure_factor.hpp>

namespace lamina::fourier {
namespace {

/// A plan for so many holds several GB.
constexpr double most_modes = 1 << 24;

/// The triples within ±bounds that come after 0 in lexicographic order and that `keep` accepts.
/// `expected` is about how many those are.
template <class Keep>
std::vector<Miller> half_of(const char* function, const char* argument, double value,
                            const Vector& bounds, double expected, const Keep& keep) {
  constexpr double most_triples = 1 << 28;
  const auto require_few_enough = [&](double modes) {
    detail::require(modes <= most_modes, function, argument, value, "gives more than the limit of ",
                    most_modes, " modes");
  };
  const double triples = (2 * bounds[0] + 1) * (2 * bounds[1] + 1) * (2 * bounds[2] + 1) / 2;
  require_few_enough(std::min(expected, triples));
  detail::require(triples <= most_triples, function, argument, value, "spans ", triples,
                  " Miller triples, and the limit is ", most_triples);
  const Miller last{static_cast<int>(bounds[0]), static_cast<int>(bounds[1]),
                    static_cast<int>(bounds[2])};
  std::vector<Miller> list;
  for (int h = 0; h <= last[0]; ++h) {
    for (int k = h == 0 ? 0 : -last[1]; k <= last[1]; ++k) {
      for (int l = h == 0 && k == 0 ? 1 : -last[2]; l <= last[2]; ++l) {
        if (!keep(Vector{1.0 * h, 1.0 * k, 1.0 * l})) continue;
        list.push_back({h, k, l});
        require_few_enough(static_cast<double>(list.size()));
      }
    }
  }
  return list;
}

}  // namespace

std::vector<Miller> half_space(const Box& box, double q_max, double q_min) {
  const char* function = "lamina::fourier::half_space";
  detail::require(std::isfinite(q_max) && q_max >= 0, function, "q_max", q_max,
                  "must be finite and not negative");
  detail::require(q_min >= 0 && q_min <= q_max, function, "q_min", q_min,
                  "must be from 0 to q_max");
  // Vectors of equal length are all kept, however their lengths round.
  const double reach = q_max * (1 + 1e-12);
  const double least = q_min * (1 - 1e-12);
  const Matrix& cell = box.cell();
  Vector bounds{};
  for (int i = 0; i < 3; ++i) {
    bounds[i] = std::floor(reach * std::hypot(cell[0][i], cell[1][i], cell[2][i]) / two_pi<double>);
  }
  const double half_shell = box.volume() * (std::pow(q_max, 3) - std::pow(q_min, 3)) /
                            (3 * two_pi<double> * two_pi<double>);
  return half_of(function, "q_max", q_max, bounds, half_shell, [&](const Vector& miller) {
    const Vector q = box.wave_vector(miller);
    const double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    return least * least <= square && square <= reach * reach;
  });
}

std::vector<Miller> half_grid(int max_index) {
  const char* function = "lamina::fourier::half_grid";
  const double bound = max_index;
  detail::require(max_index >= 0, function, "max_index", max_index, "must not be negative");
  return half_of(function, "max_index", bound, {bound, bound, bound}, HUGE_VAL,
                 [](const Vector& /*miller*/) { return true; });
}

std::vector<double> equal_shells(double q_min, double q_max, int count) {
  const char* function = "lamina::fourier::equal_shells";
  constexpr int most_shells = 1 << 24;
  detail::require(q_min >= 0, function, "q_min", q_min, "must not be negative");
  detail::require(std::isfinite(q_max) && q_max > q_min, function, "q_max", q_max,
                  "must be finite and above q_min");
  detail::require(count > 0 && count <= most_shells, function, "count", count,
                  "must be between 1 and ", most_shells);
  std::vector<double> edges(count + 1, q_max);
  for (int i = 0; i < count; ++i) edges[i] = q_min + (q_max - q_min) * i / count;
  return edges;
}

}  // namespace lamina::fourier
