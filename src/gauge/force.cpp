#include <lamina/gauge/force.hpp>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "gauge/force_kernel.hpp"
#include "gauge/link_field.hpp"
#include "gauge/upload.hpp"

namespace lamina::gauge {
namespace detail {

struct Tune {
  int x = 16, y = 2, z = 2, t = 1, copies = 1, slab = 8, bound = 512;
};
inline Tune tune() {
  Tune t;
  if (const char* s = std::getenv("LG"))
    std::sscanf(s, "%d,%d,%d,%d,%d,%d,%d", &t.x, &t.y, &t.z, &t.t, &t.copies, &t.slab, &t.bound);
  return t;
}

inline Tiles choose_tiles(const Block& block, int reach, int workers, int width, bool is_device) {
  Tune t = tune();
  if (!is_device) t.x = t.y = t.z = t.t = 1;
  Tiles tiles;
  const int row_packs = ceil_div(swept_extent(block, 0), 2 * width);
  const int along_x = ceil_div(row_packs, ceil_div(row_packs, t.x));
  tiles.extent = {2 * width * along_x, t.y, t.z, t.t};
  tiles.packs = along_x * t.y * t.z * t.t;
  tiles.workers = is_device ? workers : 1;
  tiles.reach = reach;
  for (int axis = 0; axis < 4; ++axis)
    tiles.counts[axis].divisor = ceil_div(swept_extent(block, axis), tiles.extent[axis]);
  const int all = tiles.counts[2].divisor;
  tiles.slabs = ceil_div(all, ceil_div(t.slab, t.z));
  tiles.counts[2].divisor = ceil_div(all, tiles.slabs);
  tiles.packs_along_x.divisor = along_x;
  tiles.packs_in_tile.divisor = tiles.packs;
  tiles.row_bits = {std::countr_zero(unsigned(t.y)), std::countr_zero(unsigned(t.z))};
  return tiles;
}

template <Scheme TheScheme, class Real, class Space>
void launch_force(const Space& exec, const ForceArguments<Real, Space>& arguments, int bound) {
  using Kernel = ForceKernel<Real, Space, TheScheme>;
  static const std::string label = "lamina::gauge::force";
  const Kernel kernel{arguments};
  const Tiles& tiles = arguments.tiles;
  const TeamShape shape{tiles.teams(), tiles.packs * tiles.workers,
                        scratch_bytes<typename Kernel::Sums::Piece>(kernel.scratch_pieces())};
  if constexpr (Backend<Space>::is_device && TheScheme != Scheme::non_unitary) {
    if constexpr (sizeof(Real) == 4) {
      if (bound == 1024) return for_each_team<1024, 1>(label, exec, shape, kernel);
      if (bound == 768) return for_each_team<768, 1>(label, exec, shape, kernel);
    } else {
      if (bound == 384) return for_each_team<384, 1>(label, exec, shape, kernel);
      if (bound == 256) return for_each_team<256, 1>(label, exec, shape, kernel);
    }
    for_each_team<512, 1>(label, exec, shape, kernel);
  } else {
    for_each_team<256, 1>(label, exec, shape, kernel);
  }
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
        for (int end = 0; end < 2; ++end)
          weights[i].element[end] = static_cast<Real>(factor * lines[i].values[end]);
      });
}

}  // namespace detail

template <class Real, class Space>
class Force<Real, Space>::Plan {
 public:
  static constexpr int all_directions = 4;

  Plan(const Space& exec, const Lattice& lattice, const PathTable& table)
      : lattice_(lattice), plan_(detail::plan_force(table)) {
    std::vector<detail::LineCoefficients> lines;
    for (const auto& pair : plan_.pairs) {
      for (const auto& line : pair.lines)
        lines.push_back({{line.coefficients[0], line.coefficients[1]}, line.spatial_links});
    }
    lines_ = detail::upload("lamina::gauge::force_coefficients", exec, lines);
    weights_ = detail::allocate<detail::Weights<Real>>("lamina::gauge::force_weights", exec,
                                                       std::ssize(lines));
    weigh(exec, 1);

    using Backend = detail::Backend<Space>;
    std::vector<detail::Task> tasks;
    for (int mu = 0; mu <= all_directions; ++mu) {
      const unsigned steps = mu == all_directions ? 0xFF : 1U << mu | 1U << opposite(mu);
      schedules_[mu] = detail::schedule_tasks(tasks, plan_, steps,
                                              Backend::is_device ? detail::tune().copies : 1);
      tiles_[mu] = detail::choose_tiles(detail::Block(lattice), plan_.reach, schedules_[mu].workers,
                                        Backend::template gauge_lanes<Real>, Backend::is_device);
    }
    bound_ = detail::tune().bound;
    tasks_ = detail::upload("lamina::gauge::force_tasks", exec, tasks);
    encode(exec, std::max(plan_.reach, detail::initial_halo_depth));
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
    lattice_.communicator().agree([&] {
      detail::require_lattice(function, "momenta", momenta.lattice(), lattice_);
      detail::require_lattice(function, "links", links.lattice(), lattice_);
      detail::require(links.is_unitary() || links.storage() == Storage::reals18, function,
                      "links.is_unitary()", "false",
                      "12-real links need finish_import or reunitarize after import_sites");
      detail::require(std::isfinite(eb3), function, "eb3", eb3, "must be finite");
      check_more();
    });
    auto& field = links.field();
    if (field.anisotropy != anisotropy_) weigh(exec, field.anisotropy);
    if (!field.has_halo()) return sweep(exec, momenta, links, eb3, mu, detail::Part::all);

    field.start_exchange(exec, plan_.reach);
    if (field.halo_depth() != halo_depth_) encode(exec, field.halo_depth());
    sweep(exec, momenta, links, eb3, mu, detail::Part::interior);
    field.finish_exchange(exec);
    sweep(exec, momenta, links, eb3, mu, detail::Part::boundary);
  }

  static constexpr const char* function = "lamina::gauge::Force::update";

 private:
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
             double eb3, int mu, detail::Part part) const {
    const auto access = links.field().access();
    const detail::Position strides = detail::strides_of(access.box);
    detail::Position periods;
    for (int axis = 0; axis < 4; ++axis) periods[axis] = strides[axis] * access.box.extent[axis];
    const detail::ForceArguments<Real, Space> arguments{
        links.field().block,
        access,
        detail::MomentumAccess<Real, Space>(momenta),
        program_.data(),
        weights_.data(),
        tasks_.data(),
        schedules_[mu],
        tiles_[mu],
        strides,
        periods,
        static_cast<Real>(eb3),
        part};
    switch (scheme(links)) {
      case Scheme::action:
        return detail::launch_force<Scheme::action>(exec, arguments, bound_);
      case Scheme::general:
        return detail::launch_force<Scheme::general>(exec, arguments, bound_);
      case Scheme::non_unitary:
        return detail::launch_force<Scheme::non_unitary>(exec, arguments, bound_);
    }
  }

  Lattice lattice_;
  detail::ForcePlan plan_;
  std::array<detail::Schedule, all_directions + 1> schedules_;
  std::array<detail::Tiles, all_directions + 1> tiles_;
  detail::DeviceArray<detail::LineCoefficients, Space> lines_;
  detail::DeviceArray<detail::Weights<Real>, Space> weights_;
  detail::DeviceArray<detail::Task, Space> tasks_;
  detail::DeviceArray<detail::TwoLinks, Space> program_;
  double anisotropy_ = 1;
  int halo_depth_ = 0;
  int bound_ = 0;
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

#define LAMINA_INSTANTIATE(Space) LAMINA_GAUGE_INSTANTIATE(Force, Space)
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::gauge
