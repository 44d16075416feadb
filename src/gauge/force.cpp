#include <lamina/gauge/force.hpp>

#include <algorithm>
#include <cmath>

#include "core/agreement.hpp"
#include "gauge/checks.hpp"
#include "gauge/force_tasks.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"
#include "gauge/upload.hpp"

namespace lamina::gauge {
namespace detail {

template <class Work, class Real, class Space>
void launch_force(const Space& exec, ForceArguments<Real, Space> arguments) {
  using Sums = ForceSums<Real, Space>;
  static const std::string label = "lamina::gauge::force";
  if (arguments.region.packs == 0) return;
  constexpr int most_threads = Backend<Space>::gauge_threads_with(Work::registers);
  int& workers = arguments.schedule.workers;
  workers = std::min(workers, most_threads / Sums::stride);
  auto policy = with_large_cache(
      light_weight(Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<most_threads, 1>>(
          exec, ceil_div(arguments.region.packs, Sums::stride), Sums::stride * workers)));
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes<typename Sums::Piece>(
                                 Sums::team_pieces(arguments.schedule.copies))));
  Kokkos::parallel_for(label, policy, ForceSweep<Real, Space, Work>{arguments});
}

struct LineCoefficients {
  Kokkos::Array<double, 2> values;
  int spatial_links;
};

template <class Real, class Space>
void weigh_lines(const Space& exec, Weights<Real>* weights, const LineCoefficients* lines,
                 Index count, double anisotropy) {
  for_each(
      "lamina::gauge::weigh_paths", exec, count, KOKKOS_LAMBDA(Index i) {
        const double factor = Kokkos::pow(anisotropy, static_cast<double>(-lines[i].spatial_links));
        for (int end = 0; end < 2; ++end) {
          weights[i].element[end] = static_cast<Real>(factor * lines[i].values[end]);
        }
      });
}

}  // namespace detail

template <class Real, class Space>
class Force<Real, Space>::Plan {
 public:
  static constexpr int all_directions = 4;

  Plan(const Space& exec, const Lattice& lattice, const PathTable& table)
      : lattice_(lattice), plan_(detail::plan_force(table)) {
    require_same(lattice.communicator(), "lamina::gauge::Force",
                 detail::Setting{"table", detail::digest_of(plan_)});
    std::vector<detail::LineCoefficients> lines;
    for (const auto& pair : plan_.pairs) {
      for (const auto& line : pair.lines) {
        lines.push_back({{line.coefficients[0], line.coefficients[1]}, line.spatial_links});
      }
    }
    lines_ = detail::upload("lamina::gauge::force_coefficients", exec, lines);
    weights_ = detail::allocate<detail::Weights<Real>>("lamina::gauge::force_weights", exec,
                                                       std::ssize(lines));
    weigh(exec, 1);

    using Backend = detail::Backend<Space>;
    // A small lattice fills a device only if rounds run side by side, each with its own sums. The
    // whole lattice decides, so that the order of addition does not depend on the ranks.
    constexpr Index most_copies = 16 / sizeof(Real);
    const auto copies = static_cast<int>(
        std::clamp<Index>(Backend::gauge_filling_sites / lattice.volume(), 1, most_copies));
    std::vector<detail::Task> tasks;
    for (const bool by_planes : {false, true}) {
      for (int mu = 0; mu <= all_directions; ++mu) {
        const unsigned steps = mu == all_directions ? 0xFF : 1U << mu | 1U << opposite(mu);
        schedules_[by_planes][mu] = detail::schedule_tasks(tasks, plan_, steps, copies, by_planes);
      }
    }
    for (int axis = 0; axis < 4; ++axis) {
      if (lattice.decomposition().is_exchanged(axis)) reach_ = std::max(reach_, plan_.reach[axis]);
    }
    regions_ =
        detail::regions_of(detail::Block(lattice), reach_, Backend::template gauge_lanes<Real>);
    tasks_ = detail::upload("lamina::gauge::force_tasks", exec, tasks);
    encode(exec, detail::initial_halo_depth);
  }

  Scheme scheme(const Links<Real, Space>& links) const {
    if (!links.is_unitary()) return Scheme::non_unitary;
    return plan_.is_gradient ? Scheme::action : Scheme::general;
  }

  std::size_t bytes() const {
    return lines_.size() * (sizeof(detail::LineCoefficients) + sizeof(detail::Weights<Real>)) +
           tasks_.size() * sizeof(detail::Task) + program_.size() * sizeof(detail::TwoLinks);
  }

  template <class Check>
  void update(const Space& exec, Momenta<Real, Space>& momenta, const Links<Real, Space>& links,
              double eb3, int mu, const Check& check_more) {
    detail::check_links(function, links, lattice_, [&] {
      detail::require_lattice(function, "momenta", momenta.lattice(), lattice_);
      detail::require(std::isfinite(static_cast<Real>(eb3)), function, "eb3", eb3,
                      "must be finite");
      check_more();
    });
    require_same(lattice_.communicator(), function, detail::Setting{"eb3", eb3},
                 detail::Setting{"mu", mu});
    auto& field = links.field();
    if (field.anisotropy != anisotropy_) weigh(exec, field.anisotropy);
    field.start_exchange(exec, reach_);
    if (field.has_halo() && field.halo_depth() != halo_depth_) encode(exec, field.halo_depth());
    sweep(exec, momenta, links, eb3, mu, regions_.interior);
    field.finish_exchange(exec);
    for (const auto& region : regions_.boundary) sweep(exec, momenta, links, eb3, mu, region);
  }

  static constexpr const char* function = "lamina::gauge::Force::update";

 private:
  template <Scheme TheScheme>
  using PairWork = detail::PairWork<Real, Space, TheScheme>;

  void weigh(const Space& exec, double anisotropy) {
    detail::weigh_lines<Real>(exec, weights_.data(), lines_.data(), lines_.size(), anisotropy);
    anisotropy_ = anisotropy;
  }

  void encode(const Space& exec, int halo_depth) {
    program_ = detail::upload(
        "lamina::gauge::force_program", exec,
        detail::encode_links(plan_, detail::Box(detail::Block(lattice_), halo_depth)));
    halo_depth_ = halo_depth;
  }

  void sweep(const Space& exec, Momenta<Real, Space>& momenta, const Links<Real, Space>& links,
             double eb3, int mu, const detail::Region& region) const {
    const auto access = links.field().access();
    const detail::Position strides = detail::strides_of(access.box);
    detail::Position periods;
    for (int axis = 0; axis < 4; ++axis) periods[axis] = strides[axis] * access.box.extent[axis];
    const bool by_planes = scheme(links) == Scheme::action && plan_.has_only_plaquettes;
    const detail::ForceArguments<Real, Space> arguments{
        {access, strides, periods, program_.data(), weights_.data()},
        detail::MomentumAccess<Real, Space>(momenta),
        links.field().block,
        region,
        tasks_.data(),
        schedules_[by_planes][mu],
        static_cast<Real>(eb3)};
    if (by_planes) return detail::launch_force<detail::PlaneWork<Real, Space>>(exec, arguments);
    switch (scheme(links)) {
      case Scheme::action:
        return detail::launch_force<PairWork<Scheme::action>>(exec, arguments);
      case Scheme::general:
        return detail::launch_force<PairWork<Scheme::general>>(exec, arguments);
      case Scheme::non_unitary:
        return detail::launch_force<PairWork<Scheme::non_unitary>>(exec, arguments);
    }
  }

  Lattice lattice_;
  detail::ForcePlan plan_;
  std::array<std::array<detail::Schedule, all_directions + 1>, 2> schedules_;
  detail::Regions regions_;
  detail::DeviceArray<detail::LineCoefficients, Space> lines_;
  detail::DeviceArray<detail::Weights<Real>, Space> weights_;
  detail::DeviceArray<detail::Task, Space> tasks_;
  detail::DeviceArray<detail::TwoLinks, Space> program_;
  double anisotropy_ = 1;
  int reach_ = 0;       // the halo depth that the table needs
  int halo_depth_ = 0;  // that of the links for which the program is encoded
};

template <class Real, class Space>
Force<Real, Space>::Force(const Space& exec, const Lattice& lattice, const PathTable& table)
    : plan_(std::make_unique<Plan>(exec, lattice, table)) {}

template <class Real, class Space>
Force<Real, Space>::Force(Force&& other) noexcept = default;

template <class Real, class Space>
Force<Real, Space>& Force<Real, Space>::operator=(Force&& other) noexcept = default;

template <class Real, class Space>
Force<Real, Space>::~Force() = default;

template <class Real, class Space>
void Force<Real, Space>::update(const Space& exec, Momenta<Real, Space>& momenta,
                                const Links<Real, Space>& links, double eb3) {
  plan_->update(exec, momenta, links, eb3, Plan::all_directions, [] {});
}

template <class Real, class Space>
void Force<Real, Space>::update(const Space& exec, Momenta<Real, Space>& momenta,
                                const Links<Real, Space>& links, double eb3, int mu) {
  plan_->update(exec, momenta, links, eb3, mu, [mu] {
    detail::require(mu >= 0 && mu < 4, Plan::function, "mu", mu, "must be from 0 to 3");
  });
}

template <class Real, class Space>
Scheme Force<Real, Space>::scheme(const Links<Real, Space>& links) const {
  return plan_->scheme(links);
}

template <class Real, class Space>
std::size_t Force<Real, Space>::scratch_bytes() const {
  return plan_->bytes();
}

#define LAMINA_INSTANCE(Real, Space) template class Force<Real, Space>;
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
