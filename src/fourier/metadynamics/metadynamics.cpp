// The public calls of metadynamics: checks, the saved numbers and the hills file.
#include <lamina/core/detail/ieee.hpp>
#include <lamina/fourier/metadynamics.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/instantiate.hpp"
#include "core/ranks/shared_file.hpp"
#include "fourier/metadynamics/hill_grid.hpp"

namespace lamina::fourier {

namespace {

using detail::require;
using detail::SharedArguments;

MetadynamicsOptions with_defaults(const char* function, MetadynamicsOptions options,
                                  SharedArguments& shared) {
  const auto check_positive = [&](const char* argument, auto value) {
    require(value > 0 && std::isfinite(value), function, argument, value,
            "must be positive and finite");
    shared.add(argument, value);
  };
  const double range = options.s_max - options.s_min;
  require(range > 0 && std::isfinite(range), function, "s_max", options.s_max,
          "must be finite and above s_min = ", options.s_min);
  shared.add("s_min", options.s_min);
  shared.add("s_max", options.s_max);
  check_positive("sigma", options.sigma);
  check_positive("height", options.height);
  check_positive("stride", options.stride);
  check_positive("time_step", options.time_step);
  if (options.bias_factor) {
    check_positive("bias_factor - 1", *options.bias_factor - 1);
    check_positive("kT", options.kT);
  }
  // One image in each edge is enough only for a hill that is narrower than the grid.
  require(options.sigma <= range / 4, function, "sigma", options.sigma,
          "must be at most a quarter of s_max - s_min = ", range);
  constexpr double most_nodes = 1 << 24;
  const double nodes = options.nodes ? static_cast<double>(*options.nodes)
                                     : std::ceil(5 * range / options.sigma) + 1;
  require(nodes <= most_nodes, function, "nodes", nodes, "exceed the limit of ", most_nodes);
  require((nodes - 1) * options.sigma >= range * (1 - 1e-12), function, "nodes", nodes,
          "must lie at most sigma apart, or hills would fall between them");
  options.nodes = static_cast<Index>(nodes);
  shared.add("nodes", nodes);
  options.wall_stiffness =
      options.wall_stiffness.value_or(100 * options.height / (options.sigma * options.sigma));
  require(*options.wall_stiffness >= 0 && std::isfinite(*options.wall_stiffness), function,
          "wall_stiffness", *options.wall_stiffness, "must be finite and not negative");
  shared.add("wall_stiffness", *options.wall_stiffness);
  return options;
}

/// The free energy is minus the bias times this.
double free_energy_factor(const MetadynamicsOptions& options) {
  return options.bias_factor ? *options.bias_factor / (*options.bias_factor - 1) : 1;
}

// Saved numbers, version 1: the version, the settings below, the steps, the number of records; U
// and dU/ds of each node; the time, centre and height of each record.
constexpr double saved_version = 1;
constexpr Index saved_head = 9;

std::array<std::pair<const char*, double>, 6> lasting_settings(const MetadynamicsOptions& options) {
  return {{{"s_min", options.s_min},
           {"s_max", options.s_max},
           {"sigma", options.sigma},
           {"bias_factor", options.bias_factor.value_or(0)},
           {"kT", options.bias_factor ? options.kT : 0},
           {"nodes", static_cast<double>(*options.nodes)}}};
}

void check_saved(const char* function, std::span<const double> numbers,
                 const MetadynamicsOptions& options) {
  require(std::ssize(numbers) >= saved_head &&
              std::ranges::all_of(numbers, [](double x) { return detail::is_finite(x); }),
          function, "numbers.size()", numbers.size(),
          "these are too few or not finite, and so no saved metadynamics");
  require(numbers[0] == saved_version, function, "the version", numbers[0], "must be ",
          saved_version);
  const double* saved = &numbers[1];
  for (const auto& [name, value] : lasting_settings(options)) {
    require(value == *saved, function, name, value, "was ", *saved, " when it was saved");
    ++saved;
  }
  const double steps = numbers[saved_head - 2];
  const double records = numbers[saved_head - 1];
  require(records >= 0 && records == std::floor(records) && steps >= records && steps <= 0x1p53,
          function, "the saved steps", steps, "are damaged");
  const double size = static_cast<double>(saved_head + 2 * *options.nodes) + 3 * records;
  require(static_cast<double>(numbers.size()) == size, function, "numbers.size()", numbers.size(),
          "must be ", size);
}

std::string hills_text(const std::vector<Hill>& hills, const detail::BiasGrid& grid,
                       const MetadynamicsOptions& options) {
  constexpr double reach = 6;  // in sigmas, where a hill has fallen to 2e-8
  std::ostringstream text;
  text << "#! FIELDS time s sigma_s height biasf\n#! SET multivariate false\n#! SET kerneltype "
          "gaussian\n";
  for (const Hill& hill : hills) {
    const auto images = grid.images_of(hill.center);
    for (const double center : std::span(images.data(), images.size())) {
      if (std::max(grid.s_min - center, center - grid.s_max) > reach * grid.sigma) continue;
      // PLUMED marks a hill that is not tempered with -1.
      for (const double value :
           {hill.time, center, grid.sigma, hill.height * free_energy_factor(options),
            options.bias_factor.value_or(-1)})
        detail::print(text << ' ', value);
      text << '\n';
    }
  }
  return text.str();
}

}  // namespace

template <class Space>
Metadynamics<Space>::Metadynamics(const Space& exec, const MetadynamicsOptions& options,
                                  const Communicator& communicator)
    : state_(communicator) {
  constexpr const char* function = "lamina::fourier::Metadynamics";
  detail::agree(communicator, function, [&](SharedArguments& shared) {
    state_.emplace(exec, with_defaults(function, options, shared));
  });
}

template <class Space>
void Metadynamics<Space>::freeze(bool is_frozen) {
  state_->is_frozen = is_frozen;
}

template <class Space>
bool Metadynamics<Space>::is_frozen() const {
  return state_->is_frozen;
}

template <class Space>
Index Metadynamics<Space>::steps() const {
  return state_->steps;
}

template <class Space>
Index Metadynamics<Space>::nodes() const {
  return state_->grid().nodes;
}

template <class Space>
FreeEnergy Metadynamics<Space>::free_energy(const Space& exec) const {
  const std::vector<detail::BiasValue> values = state_->read_values(exec);
  const double highest = std::ranges::max(values, {}, &detail::BiasValue::energy).energy;
  FreeEnergy curve;
  for (const detail::BiasValue& value : values) {
    curve.s.push_back(state_->grid().s_at(std::ssize(curve.s)));
    curve.values.push_back(free_energy_factor(state_->options) * (highest - value.energy));
  }
  return curve;
}

template <class Space>
std::vector<Hill> Metadynamics<Space>::hills(const Space& exec) const {
  std::vector<Hill> hills = state_->read_records(exec);
  std::erase_if(hills, [](const Hill& hill) { return hill.height == 0; });
  return hills;
}

template <class Space>
void Metadynamics<Space>::write_hills(const Space& exec, const std::string& path) const {
  constexpr const char* function = "lamina::fourier::Metadynamics::write_hills";
  detail::agree(state_.ranks(), function, [&] {
    state_.require_present();
    if (state_.ranks().rank() != 0) return;
    const std::string text = hills_text(hills(exec), state_->grid(), state_->options);
    detail::SharedFile file(function, path, detail::SharedFile::Mode::replace, {});
    file.write(0, std::as_bytes(std::span(text)));
    file.commit();
  });
}

template <class Space>
Index Metadynamics<Space>::saved_size() const {
  return saved_head + 2 * nodes() + 3 * state_->records();
}

template <class Space>
std::vector<double> Metadynamics<Space>::save(const Space& exec) const {
  std::vector<double> numbers{saved_version};
  for (const auto& [name, value] : lasting_settings(state_->options)) numbers.push_back(value);
  numbers.insert(numbers.end(),
                 {static_cast<double>(steps()), static_cast<double>(state_->records())});
  for (const detail::BiasValue& value : state_->read_values(exec))
    numbers.insert(numbers.end(), {value.energy, value.slope});
  for (const Hill& hill : state_->read_records(exec))
    numbers.insert(numbers.end(), {hill.time, hill.center, hill.height});
  return numbers;
}

template <class Space>
void Metadynamics<Space>::restore(const Space& exec, std::span<const double> numbers) {
  constexpr const char* function = "lamina::fourier::Metadynamics::restore";
  detail::agree(state_.ranks(), function, [&](SharedArguments& shared) {
    check_saved(function, numbers, state_->options);
    shared.add_digest("numbers", [&](detail::Digest& digest) { digest.add(numbers); });
  });
  std::vector<detail::BiasValue> values(nodes());
  std::vector<Hill> records(static_cast<std::size_t>(numbers[saved_head - 1]));
  const double* next = &numbers[saved_head];
  for (detail::BiasValue& value : values) {
    value = {next[0], next[1]};
    next += 2;
  }
  for (Hill& hill : records) {
    hill = {next[0], next[1], next[2]};
    next += 3;
  }
  state_->assign(exec, values, records, static_cast<Index>(numbers[saved_head - 2]));
}

LAMINA_CLASS(Metadynamics);

}  // namespace lamina::fourier
