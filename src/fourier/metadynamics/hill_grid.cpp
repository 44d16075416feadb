#include "fourier/metadynamics/hill_grid.hpp"

#include <algorithm>
#include <string>

#include "core/instantiate.hpp"
#include "core/launch.hpp"
#include "fourier/tuning.hpp"

namespace lamina::fourier::detail {

namespace {

/// One team.
template <class Space>
struct DepositAndEvaluate {
  BiasGrid grid;
  Step step;
  /// Null unless a hill is due.
  Hill* record;
  double time;
  double first_height;
  /// 1 / ΔT, or 0.
  double tempering;
  void* energy;
  bool is_float;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const double s = *step.order_parameter;
    if (record != nullptr) {
      const double height =
          grid.covers(s) ? first_height * Kokkos::exp(-tempering * grid.at(s).energy) : 0;
      team.team_barrier();
      for (Index node = team.team_rank(); node < grid.nodes && height > 0; node += team.team_size())
        grid.add_hill(node, s, height);
      if (team.team_rank() == 0) *record = {time, height > 0 ? s : 0, height};
      team.team_barrier();
    }
    if (team.team_rank() != 0) return;
    const BiasValue bias = grid.at(s);
    *step.bias = bias.slope;
    if (energy == nullptr) return;
    if (is_float) {
      *static_cast<float*>(energy) = static_cast<float>(bias.energy);
    } else {
      *static_cast<double*>(energy) = bias.energy;
    }
  }
};

}  // namespace

template <class Space>
HillGrid<Space>::HillGrid(const Space& exec, const MetadynamicsOptions& its_options)
    : options(its_options), values_("lamina::fourier::bias_grid", exec, *options.nodes) {
  values_.set_zero(exec);
  pages_.emplace_back("lamina::fourier::hills", exec, page_records);
}

template <class Space>
BiasGrid HillGrid<Space>::grid() const {
  return {.values = values_.data(),
          .nodes = values_.size(),
          .s_min = options.s_min,
          .s_max = options.s_max,
          .sigma = options.sigma,
          .wall_stiffness = *options.wall_stiffness};
}

template <class Space>
void HillGrid<Space>::prepare_step(const Space& exec, SharedArguments& shared) {
  if (records_ == std::ssize(pages_) * page_records)
    pages_.emplace_back("lamina::fourier::hills", exec, page_records);
  shared.add("metadynamics.steps()", steps);
  shared.add("metadynamics.is_frozen()", is_frozen);
}

template <class Space>
void HillGrid<Space>::launch_step(const Space& exec, const Step& step, void* energy,
                                  bool is_float) {
  static const std::string label = "lamina::fourier::metadynamics";
  Hill* record = nullptr;
  if (!is_frozen && ++steps % options.stride == 0) {
    record = pages_[records_ / page_records].data() + records_ % page_records;
    ++records_;
  }
  const DepositAndEvaluate<Space> kernel{
      .grid = grid(),
      .step = step,
      .record = record,
      .time = static_cast<double>(steps) * options.time_step,
      .first_height = options.height,
      .tempering = options.bias_factor ? 1 / ((*options.bias_factor - 1) * options.kT) : 0,
      .energy = energy,
      .is_float = is_float};
  for_each_team<team_size<Space>>(label, exec, {1, record == nullptr ? 1 : team_size<Space>, 0},
                                  kernel);
}

template <class Space>
std::vector<BiasValue> HillGrid<Space>::read_values(const Space& exec) const {
  std::vector<BiasValue> values;
  values_.read(exec, values);
  return values;
}

template <class Space>
std::vector<Hill> HillGrid<Space>::read_records(const Space& exec) const {
  std::vector<Hill> records(records_);
  for (Index first = 0; first < records_; first += page_records) {
    pages_[first / page_records].copy_to_host(exec, &records[first],
                                              std::min(page_records, records_ - first));
  }
  exec.fence("lamina::fourier::hills");
  return records;
}

template <class Space>
void HillGrid<Space>::assign(const Space& exec, const std::vector<BiasValue>& values,
                             const std::vector<Hill>& records, Index steps_so_far) {
  const Index count = std::ssize(records);
  while (std::ssize(pages_) * page_records < count)
    pages_.emplace_back("lamina::fourier::hills", exec, page_records);
  for (Index first = 0; first < count; first += page_records) {
    pages_[first / page_records].copy_from_host(exec, &records[first],
                                                std::min(page_records, count - first));
  }
  values_.assign(exec, values);
  records_ = count;
  steps = steps_so_far;
}

LAMINA_CLASS(HillGrid);

}  // namespace lamina::fourier::detail
