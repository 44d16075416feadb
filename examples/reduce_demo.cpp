// Energy sums of a chain of ions: the alternating series for its Madelung constant, and more.
#include <lamina/reduce.hpp>

#include "support.hpp"

namespace {

int demonstrate(const lamina::Communicator& world) {
  const Kokkos::DefaultExecutionSpace exec;
  const lamina::Index per_rank = 1000000;
  const lamina::Index first = world.rank() * per_rank + 1;
  const Kokkos::View<double*> potential("potential", per_rank);
  Kokkos::parallel_for(
      per_rank, KOKKOS_LAMBDA(lamina::Index i) {
        potential(i) = ((first + i) % 2 == 1 ? 1.0 : -1.0) / static_cast<double>(first + i);
      });

  const double madelung = 2 * lamina::sum(exec, potential, world);  // waits for exec
  const Kokkos::View<double> squares("squares");
  lamina::dot(exec, squares, potential, potential, world);  // leaves the result on the device

  const Kokkos::View<lamina::FixedPoint*> fixed("fixed", per_rank);
  lamina::scale(exec, potential, 2);
  lamina::to_fixed_point(exec, fixed, potential);
  const double in_fixed_point = lamina::from_fixed_point(lamina::sum(exec, fixed, world));

  const Kokkos::View<float*> ones("ones", 1 << 26);
  Kokkos::deep_copy(ones, 1.0F);
  double sum_of_squares = 0;
  Kokkos::deep_copy(sum_of_squares, squares);

  example::Report report(world, "Reductions: a chain of alternating charges");
  report.compare("Madelung constant, 2 ln 2", madelung, 2 * std::log(2.0), 2e-6);
  report.compare("the same in fixed point", in_fixed_point, 2 * std::log(2.0), 2e-6);
  report.compare("sum of 1/r^2, pi^2/6", sum_of_squares, std::pow(lamina::two_pi<double>, 2) / 24,
                 2e-6);
  report.compare("2^26 float ones", lamina::sum(exec, ones), 0x1p26, 0);
  return report.exit_status();
}

}  // namespace

int main(int argc, char** argv) { return example::run(argc, argv, demonstrate); }
