#include <cmath>
#include <vector>

#include "c/potential.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

namespace {

fourier::Metadynamics<>& metadynamics_of(const char* function, const lamina_potential* handle) {
  auto* found = std::get_if<1>(&required(function, "potential", handle).potential);
  lamina::detail::require(found != nullptr, function, "potential", "an umbrella",
                          "must be metadynamics");
  return *found;
}

fourier::Metadynamics<>& metadynamics_of(Call& call, const lamina_potential* handle) {
  return *call.alone([&] { return &metadynamics_of(call.function(), handle); });
}

template <class T>
std::optional<T> unless_zero(T value) {
  return value != 0 ? std::optional(value) : std::nullopt;
}

}  // namespace

lamina_status lamina_umbrella_create(lamina_potential** potential, double stiffness,
                                     double center) {
  const char* function = __func__;
  return guarded([&] {
    required(function, "potential", potential) = nullptr;
    lamina::detail::require(std::isfinite(stiffness), function, "stiffness", stiffness,
                            "must be finite");
    lamina::detail::require(std::isfinite(center), function, "center", center, "must be finite");
    *potential = new lamina_potential(fourier::HarmonicUmbrella{stiffness, center});
  });
}

lamina_status lamina_metadynamics_create(lamina_context* context, lamina_potential** potential,
                                         const lamina_metadynamics_options* options) {
  return run(__func__, context, [&](Call& call) {
    auto& made = call.emptied("potential", potential);
    const auto& o = call.required("options", options);
    made = new lamina_potential(
        fourier::Metadynamics<>(call.exec(),
                                {.s_min = o.s_min,
                                 .s_max = o.s_max,
                                 .sigma = o.sigma,
                                 .height = o.height,
                                 .stride = o.stride,
                                 .bias_factor = unless_zero(o.bias_factor),
                                 .kT = o.kT,
                                 .nodes = unless_zero(o.nodes),
                                 .wall_stiffness = unless_zero(o.wall_stiffness),
                                 .time_step = unless_zero(o.time_step).value_or(1)},
                                call.ranks()));
  });
}

lamina_status lamina_metadynamics_freeze(lamina_potential* potential, int is_frozen) {
  return guarded(
      [&] { metadynamics_of("lamina_metadynamics_freeze", potential).freeze(is_frozen != 0); });
}

lamina_status lamina_metadynamics_sizes(const lamina_potential* potential, int64_t* nodes,
                                        int64_t* saved_numbers) {
  return guarded([&] {
    const auto& metadynamics = metadynamics_of("lamina_metadynamics_sizes", potential);
    if (nodes != nullptr) *nodes = metadynamics.nodes();
    if (saved_numbers != nullptr) *saved_numbers = metadynamics.saved_size();
  });
}

lamina_status lamina_metadynamics_save(lamina_context* context, const lamina_potential* potential,
                                       lamina_array numbers) {
  const auto work = [&](Call& call) {
    const std::vector<double> saved = metadynamics_of(call, potential).save(call.exec());
    call.write("numbers", call.array(numbers), saved, {std::ssize(saved)});
  };
  return run(__func__, context, work, Scope::own_rank);
}

lamina_status lamina_metadynamics_restore(lamina_context* context, lamina_potential* potential,
                                          lamina_array numbers) {
  return run(__func__, context, [&](Call& call) {
    const std::vector<double> saved = call.read<double>("numbers", call.array(numbers), 1);
    metadynamics_of(call, potential).restore(call.exec(), saved);
  });
}

lamina_status lamina_metadynamics_free_energy(lamina_context* context,
                                              const lamina_potential* potential,
                                              lamina_array curve) {
  const auto work = [&](Call& call) {
    const fourier::FreeEnergy found = metadynamics_of(call, potential).free_energy(call.exec());
    std::vector<double> rows;
    for (std::size_t i = 0; i < found.s.size(); ++i)
      rows.insert(rows.end(), {found.s[i], found.values[i]});
    call.write("curve", call.array(curve), rows, {std::ssize(found.s), 2});
  };
  return run(__func__, context, work, Scope::own_rank);
}

lamina_status lamina_metadynamics_write_hills(lamina_context* context,
                                              const lamina_potential* potential, const char* path) {
  return run(__func__, context, [&](Call& call) {
    metadynamics_of(call, potential).write_hills(call.exec(), &call.required("path", path));
  });
}
