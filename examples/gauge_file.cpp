// Reads configuration files, prints their plaquettes, and checks the one-loop Symanzik force on
// each against the host backend's plain scheme, which assumes nothing about the links.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

#include <lamina/gauge.hpp>

#include "gauge_format.hpp"
#include "options.hpp"
#include "support.hpp"

namespace {

namespace gauge = lamina::gauge;
using Exec = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
using HostArray = Kokkos::View<double*, Kokkos::HostSpace>;

const gauge::Action& symanzik() {
  static const gauge::Action action = gauge::one_loop_symanzik(/*u0=*/0.86);
  return action;
}

/// The momenta after one update from zero, in MILC order.
template <class Space>
HostArray force_on(const Space& exec, const gauge::Links<double, Space>& links,
                   const gauge::Action& action) {
  gauge::Momenta<double, Space> momenta(exec, links.lattice());
  gauge::update_momenta(exec, momenta, links, action, /*eb3=*/1.0);
  const Kokkos::View<double*, typename Space::memory_space> array(
      "force", 40 * links.lattice().local_volume());
  momenta.export_milc(exec, array);
  exec.fence();
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
}

/// Doubling a link of SU(3) takes it out of the group, and so to the plain scheme. Each loop then
/// gains a power of two, which the coefficients take back exactly.
HostArray plain_force_on_host(gauge::Links<double, Host> links) {
  const Host host;
  const HostArray array("links", 72 * links.lattice().local_volume());
  links.export_milc(host, array);
  for (std::size_t i = 0; i < array.size(); ++i) array(i) *= 2;
  links.import_milc(host, array);
  std::vector<gauge::Loop> loops = symanzik().loops();
  for (auto& loop : loops) loop.coefficient /= std::exp2(static_cast<double>(loop.steps.size()));
  return force_on(host, links, gauge::Action(loops));
}

double relative_difference(const HostArray& a, const HostArray& b,
                           const lamina::Communicator& world) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    difference += (a(i) - b(i)) * (a(i) - b(i));
    norm += b(i) * b(i);
  }
  return std::sqrt(world.sum(difference) / std::max(world.sum(norm), 1.0));
}

bool check_file(const std::string& path, const gauge::Extents& extents,
                const lamina::Communicator& world) {
  const Exec exec;
  const gauge::FileInfo info = gauge::inspect(path, {.extents = extents}, world);
  auto links = gauge::read<double>(exec, path, {.extents = extents}, world);
  const double plaquette = gauge::plaquette(exec, links);
  const double trace = gauge::link_trace(exec, links);
  const double distance = links.distance_from_su3(exec);

  // A 32-bit file is unitary only to its own precision, and the tuned scheme needs more.
  links.reunitarize(exec);
  const bool is_tuned = gauge::Force<double>(exec, links.lattice(), symanzik()).scheme(links) ==
                        gauge::Scheme::action;
  const gauge::ReadOptions projected{.projection = gauge::Projection::reunitarize,
                                     .extents = extents};
  const double difference = relative_difference(
      force_on(exec, links, symanzik()),
      plain_force_on_host(gauge::read<double>(Host(), path, projected, world)), world);
  const bool agrees = is_tuned && difference < 1e-13;

  if (world.rank() == 0) {
    constexpr std::array formats{"NERSC", "ILDG", "MILC", "openQCD"};
    const auto [x, y, z, t] = info.extents;
    std::printf("%s: %s, %dx%dx%dx%d, %d-bit, %s\n", path.c_str(),
                formats.at(static_cast<std::size_t>(info.encoding.format)), x, y, z, t,
                info.encoding.precision, info.checksum ? "checksum verified" : "no checksum");
    std::printf("  plaquette %.12f  link trace %.12f  distance from SU(3) %.1e\n", plaquette, trace,
                distance);
    std::printf("  one-loop Symanzik force, %s on %s against plain on %s: differs by %.1e  %s\n",
                is_tuned ? "tuned" : "NOT tuned", Exec::name(), Host::name(), difference,
                agrees ? "ok" : "WRONG");
  }
  return agrees;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, [&](const lamina::Communicator& world) {
    CLI::App app(
        "Prints the plaquette of NERSC, ILDG, MILC and openQCD files, and checks the force on "
        "them.");
    std::vector<std::string> paths;
    std::vector<int> size;
    bool makes_sample = false;
    app.add_option("files", paths, "Configuration files")->required();
    app.add_option("--size", size, "X Y Z T, for a LIME file that states no dimensions")
        ->expected(4);
    app.add_flag("--sample", makes_sample,
                 "First write a random field, by default 4^4, to each file that is missing");
    if (const auto status = example::parse(app, argc, argv, world)) return *status;

    gauge::Extents extents{};
    std::ranges::copy(size, extents.begin());
    bool all_agree = true;
    for (const std::string& path : paths) {
      if (makes_sample && world.sum(std::int64_t{std::filesystem::exists(path)}) == 0) {
        gauge::Links<float> sample(
            Exec(), gauge::Lattice(size.empty() ? gauge::Extents{4, 4, 4, 4} : extents, world));
        gauge::hot_start(Exec(), sample, /*seed=*/1);
        gauge::write(Exec(), path, sample,
                     {example::format_named_by(path).value_or(gauge::Format::nersc)});
      }
      try {
        all_agree = check_file(path, extents, world) && all_agree;
      } catch (const lamina::Error& error) {
        if (world.rank() == 0) std::fprintf(stderr, "%s\n", error.what());
        all_agree = false;
      }
    }
    return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
  });
}
