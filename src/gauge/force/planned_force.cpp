#include "gauge/force/planned_force.hpp"

#include <algorithm>
#include <cmath>

#include "core/instantiate.hpp"
#include "gauge/force/tasks.hpp"

namespace lamina::gauge::detail {

template <class Work, class Real, class Space>
void launch_force(const Space& exec, ForceArguments<Real, Space> arguments) {
  using Sums = ForceSums<Real, Space>;
  static const std::string label = "lamina::gauge::force";
  constexpr int most_threads = Tuning<Space>::threads_with(Work::registers);
  int& workers = arguments.schedule.workers;
  // With copies of the sums the lattice is small, and needs all the teams that it can get.
  if (arguments.schedule.copies == 1) arguments.group_bits = Work::group_bits;
  const int bits = arguments.group_bits;
  const int packs = Sums::stride << bits;
  workers = std::min(workers, most_threads / packs);
  const TeamShape shape{
      ceil_div(arguments.region.order.size(), packs), packs * workers,
      scratch_bytes<typename Sums::Piece>(Sums::team_pieces(arguments.schedule.copies) << bits)};
  for_each_team<most_threads, 1, Cache::large>(label, exec, shape,
                                               ForceSweep<Real, Space, Work>{arguments});
}

static int halo_depth_for(const ForcePlan& plan, const Lattice& lattice) {
  int depth = 0;
  for (int axis = 0; axis < 4; ++axis) {
    if (lattice.decomposition().is_exchanged(axis)) depth = std::max(depth, plan.reach[axis]);
  }
  return depth;
}

template <class Real>
struct WeighLines {
  Weights<Real>* weights;
  const LineCoefficients* lines;
  double anisotropy;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const double factor = Kokkos::pow(anisotropy, static_cast<double>(lines[i].anisotropy_power));
    for (int end = 0; end < 2; ++end)
      weights[i].element[end] = static_cast<Real>(factor * lines[i].values[end]);
  }
};

template <class Real, class Space>
PlannedForce<Real, Space>::PlannedForce(const char* function, const Space& exec,
                                        const Lattice& lattice, const PathTable& table,
                                        Weighing weighing)
    : lattice_(lattice),
      plan_(plan_force(table, weighing)),
      reach_(halo_depth_for(plan_, lattice)),
      regions_(regions_of(Block(lattice), reach_, width_v<Lanes<Real, Space>>)) {
  std::vector<LineCoefficients> lines;
  for (const auto& pair : plan_.pairs) {
    for (const auto& line : pair.lines) {
      lines.push_back({{line.coefficients[0], line.coefficients[1]}, line.anisotropy_power});
    }
  }
  lines_ = {"lamina::gauge::force_coefficients", exec, lines};
  weights_ = {"lamina::gauge::force_weights", exec, std::ssize(lines)};
  weigh(function, exec, 1);

  // A small lattice fills a device only if rounds run side by side, each with its own sums. The
  // whole lattice decides, so that the order of addition does not depend on the ranks.
  constexpr Index most_copies = 16 / sizeof(Real);
  const auto copies = static_cast<int>(
      std::clamp<Index>(Tuning<Space>::filling_sites / lattice.volume(), 1, most_copies));
  std::vector<Task> tasks;
  for (const bool by_planes : {false, true}) {
    for (int mu = 0; mu <= all_directions; ++mu) {
      const unsigned steps = mu == all_directions ? 0xFF : 1U << mu | 1U << opposite(mu);
      schedules_[by_planes][mu] = schedule_tasks(tasks, plan_, steps, copies, by_planes);
    }
  }

  tasks_ = {"lamina::gauge::force_tasks", exec, tasks};
  encode(exec, initial_halo_depth);
}

template <class Real, class Space>
void PlannedForce<Real, Space>::add_to(SharedArguments& shared) const {
  shared.add_digest("table or action", [&](Digest& digest) { detail::add_to(digest, plan_); });
}

template <class Real, class Space>
Scheme PlannedForce<Real, Space>::scheme(const LinkField<Real, Space>& links) const {
  if (!links.is_unitary()) return Scheme::non_unitary;
  return plan_.is_gradient ? Scheme::action : Scheme::general;
}

template <class Real, class Space>
std::size_t PlannedForce<Real, Space>::bytes() const {
  return lines_.bytes() + weights_.bytes() + tasks_.bytes() + program_.bytes();
}

template <class Real, class Space>
void PlannedForce<Real, Space>::prepare(const char* function, const Space& exec,
                                        LinkField<Real, Space>& links) {
  if (links.anisotropy != anisotropy_) weigh(function, exec, links.anisotropy);
  links.prepare_halo(exec, reach_);
  if (links.has_halo() && links.halo_depth() != halo_depth_) encode(exec, links.halo_depth());
}

template <class Real, class Space>
void PlannedForce<Real, Space>::prepare(const char* function, const Space& exec,
                                        LinkField<Real, Space>& links,
                                        SpareLinks<Real, Space>& spares) {
  if (links.has_halo()) prepare_halos<Real>(exec, {&links, &spares.first, &spares.second}, reach_);
  prepare(function, exec, links);
}

template <class Real, class Space>
void PlannedForce<Real, Space>::update(const Space& exec, MomentumField<Real, Space>& momenta,
                                       LinkField<Real, Space>& links, double eb3, int mu) const {
  auto arguments = arguments_for(links, mu);
  arguments.momenta = momenta.access();
  arguments.eb3 = static_cast<Real>(eb3);
  sweep(exec, links, arguments);
}

template <class Real, class Space>
void PlannedForce<Real, Space>::advance(const Space& exec, LinkField<Real, Space>& to,
                                        LinkField<Real, Space>& from,
                                        MomentumField<Real, Space>* momenta, const Stage& stage,
                                        const FaultMark& fault) const {
  auto arguments = arguments_for(from, all_directions);
  if (momenta != nullptr) arguments.momenta = momenta->access();
  arguments.eb3 = static_cast<Real>(stage.stored_eb3.value_or(0));
  arguments.reads_momenta = stage.reads_momenta;
  arguments.writes_momenta = stage.stored_eb3.has_value();
  arguments.move = {to.access(), static_cast<Real>(stage.eb3),
                    static_cast<Real>(stage.spatial_epsilon),
                    static_cast<Real>(stage.temporal_epsilon), fault};
  sweep(exec, from, arguments);
}

template <class Real, class Space>
void PlannedForce<Real, Space>::weigh(const char* function, const Space& exec, double anisotropy) {
  for (const auto& pair : plan_.pairs) {
    for (const auto& line : pair.lines) {
      const double largest =
          std::max(std::abs(line.coefficients[0]), std::abs(line.coefficients[1]));
      require(fits_in<Real>(largest * std::pow(anisotropy, line.anisotropy_power)), function,
              "a coefficient", largest, "with the anisotropy ", anisotropy,
              " it is not finite in the links' precision");
    }
  }
  for_each("lamina::gauge::weigh_paths", exec, lines_.size(),
           WeighLines<Real>{weights_.data(), lines_.data(), anisotropy});
  anisotropy_ = anisotropy;
}

template <class Real, class Space>
void PlannedForce<Real, Space>::encode(const Space& exec, int halo_depth) {
  program_ = {"lamina::gauge::force_program", exec,
              encode_links(plan_, with_halo(Block(lattice_), halo_depth))};
  halo_depth_ = halo_depth;
}

template <class Real, class Space>
ForceArguments<Real, Space> PlannedForce<Real, Space>::arguments_for(
    const LinkField<Real, Space>& links, int mu) const {
  const auto access = links.access();
  return {.inputs = {access, Navigation(access.padded), program_.data(), weights_.data()},
          .momenta = {},
          .block = links.block,
          .region = regions_.interior,
          .tasks = tasks_.data(),
          .schedule = schedules_[goes_by_planes(links)][mu],
          .eb3 = 0,
          .reads_momenta = true,
          .writes_momenta = true,
          .move = {}};
}

template <class Real, class Space>
void PlannedForce<Real, Space>::sweep(const Space& exec, LinkField<Real, Space>& links,
                                      ForceArguments<Real, Space> arguments) const {
  const auto launch = [&](const Region& region) {
    arguments.region = region;
    if (goes_by_planes(links)) return launch_force<PlaneWork<Real, Space>>(exec, arguments);
    switch (scheme(links)) {
      case Scheme::action:
        return launch_force<PairWork<Real, Space, Scheme::action>>(exec, arguments);
      case Scheme::general:
        return launch_force<PairWork<Real, Space, Scheme::general>>(exec, arguments);
      case Scheme::non_unitary:
        return launch_force<PairWork<Real, Space, Scheme::non_unitary>>(exec, arguments);
    }
  };
  links.start_exchange(exec, reach_);
  launch(regions_.interior);
  links.finish_exchange(exec);
  for (const Region& region : regions_.boundary) launch(region);
}

LAMINA_CLASS_OF_REALS(PlannedForce);

}  // namespace lamina::gauge::detail
