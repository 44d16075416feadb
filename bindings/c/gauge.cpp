#include <algorithm>
#include <optional>
#include <vector>

#include <lamina/gauge.hpp>

#include "c/call.hpp"
#include "common/gauge.hpp"

using namespace lamina::bindings;
using namespace lamina::bindings::c;
// The functions' parameter is called gauge.
namespace su3 = lamina::gauge;

namespace {

/// A loop, or a path of the links of direction `mu`.
struct Line {
  std::optional<int> mu;
  su3::Steps steps;
  double coefficient;

  bool operator==(const Line&) const = default;
};

template <class Real, class Space>
struct Fields {
  std::optional<su3::SiteOrder<Space>> order;
  su3::Links<Real, Space> links;
  su3::Momenta<Real, Space> momenta;
  std::vector<Line> lines{};
  std::optional<su3::Force<Real, Space>> force{};
  /// Those that the force was planned for.
  std::vector<Line> planned_lines{};

  const su3::SiteOrder<Space>* site_order() const { return order ? &*order : nullptr; }

  su3::Force<Real, Space>& planned_force(Call& call) {
    if (force && lines == planned_lines) return *force;
    std::vector<su3::Loop> loops;
    std::array<std::vector<su3::Path>, 4> paths;
    for (const Line& line : lines) {
      if (line.mu) {
        paths[*line.mu].push_back({line.steps, line.coefficient});
      } else {
        loops.push_back({line.steps, line.coefficient});
      }
    }
    call.require(!lines.empty(), "the action", "empty", "add its loops or paths first");
    call.require(loops.empty() || loops.size() == lines.size(), "the action", "loops and paths",
                 "must be one or the other");
    const auto plan = [&](const auto& action) {
      force = su3::Force<Real, Space>(call.exec(), links.lattice(), action);
    };
    if (loops.empty()) {
      plan(call.alone([&] { return su3::PathTable(paths); }));
    } else {
      plan(call.alone([&] { return su3::Action(loops); }));
    }
    planned_lines = lines;
    return *force;
  }
};

}  // namespace

struct lamina_gauge : Object, InEitherPrecision<Fields> {
  using InEitherPrecision::InEitherPrecision;
};

namespace {

su3::Convention convention_of(const lamina_convention* c) {
  if (c == nullptr) return {};
  return {.staggered_phases = c->staggered_phases != 0,
          .antiperiodic_time = c->antiperiodic_time != 0,
          .anisotropy = c->anisotropy != 0 ? c->anisotropy : 1,
          .tolerance = c->tolerance};
}

template <class Work>
lamina_status on_fields(const char* function, lamina_context* context, const lamina_gauge* gauge,
                        const Work& work) {
  return run(function, context, [&](Call& call) {
    call.required("gauge", gauge).visit([&](auto& own, auto /*zero*/) { work(call, own); });
  });
}

template <class Work>
lamina_status on_fields(const char* function, const lamina_gauge* gauge, const Work& work) {
  return guarded([&] {
    required(function, "gauge", gauge).visit([&](auto& own, auto /*zero*/) {
      work(own, function);
    });
  });
}

lamina_status add_line(const char* name, lamina_gauge* gauge, std::optional<int> mu,
                       const int* steps, int length, double coefficient) {
  return on_fields(name, gauge, [&](auto& own, const char* function) {
    using lamina::detail::require;
    require(mu.value_or(0) >= 0 && mu.value_or(0) < 4, function, "mu", mu.value_or(0),
            "must be from 0 to 3");
    require(length > 0 && length <= su3::max_steps, function, "length", length,
            "must be from 1 to ", su3::max_steps);
    required(function, "steps", steps);
    own.lines.push_back({mu, {steps, steps + length}, coefficient});
  });
}

}  // namespace

lamina_status lamina_gauge_create(lamina_context* context, lamina_gauge** gauge, lamina_type real,
                                  const int extents[4], lamina_array coordinates) {
  return run(__func__, context, [&](Call& call) {
    auto& made = call.emptied("gauge", gauge);
    call.required("extents", extents);
    const su3::Extents size{extents[0], extents[1], extents[2], extents[3]};
    call.with_real(real, [&]<class Real>(Real /*zero*/) {
      std::optional<su3::SiteOrder<Exec>> order;
      if (coordinates.type != LAMINA_NONE) {
        order = site_order_of(call, size, call.array(coordinates), call.ranks());
      }
      const su3::Lattice lattice = order ? order->lattice() : su3::Lattice(size, call.ranks());
      made = new lamina_gauge(
          Fields<Real, Exec>{std::move(order), {call.exec(), lattice}, {call.exec(), lattice}});
    });
  });
}

lamina_status lamina_gauge_block(const lamina_gauge* gauge, int origin[4], int extents[4]) {
  return on_fields(__func__, gauge, [&](auto& own, const char* function) {
    required(function, "extents", extents);
    std::ranges::copy(own.links.lattice().local_origin(), &required(function, "origin", origin));
    std::ranges::copy(own.links.lattice().local_extents(), extents);
  });
}

lamina_status lamina_gauge_import_links(lamina_context* context, lamina_gauge* gauge,
                                        lamina_array links, const lamina_convention* convention) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    with_field<const Real, 5>(
        call, "links", call.array(links), own.site_order(), [&](const auto&... from) {
          own.links.import_milc(call.exec(), from..., convention_of(convention));
        });
  });
}

lamina_status lamina_gauge_export_links(lamina_context* context, const lamina_gauge* gauge,
                                        lamina_array links, const lamina_convention* convention) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    with_field<Real, 5>(call, "links", call.array(links), own.site_order(), [&](const auto&... to) {
      own.links.export_milc(call.exec(), to..., convention_of(convention));
    });
  });
}

lamina_status lamina_gauge_import_momenta(lamina_context* context, lamina_gauge* gauge,
                                          lamina_array momenta) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    with_field<const Real, 3>(
        call, "momenta", call.array(momenta), own.site_order(),
        [&](const auto&... from) { own.momenta.import_milc(call.exec(), from...); });
  });
}

lamina_status lamina_gauge_export_momenta(lamina_context* context, const lamina_gauge* gauge,
                                          lamina_array momenta) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    with_field<Real, 3>(call, "momenta", call.array(momenta), own.site_order(),
                        [&](const auto&... to) { own.momenta.export_milc(call.exec(), to...); });
  });
}

lamina_status lamina_gauge_clear_action(lamina_gauge* gauge) {
  return on_fields(__func__, gauge, [](auto& own, const char* /*function*/) { own.lines.clear(); });
}

lamina_status lamina_gauge_add_loop(lamina_gauge* gauge, const int* steps, int length,
                                    double coefficient) {
  return add_line(__func__, gauge, {}, steps, length, coefficient);
}

lamina_status lamina_gauge_add_path(lamina_gauge* gauge, int mu, const int* steps, int length,
                                    double coefficient) {
  return add_line(__func__, gauge, mu, steps, length, coefficient);
}

lamina_status lamina_gauge_update_momenta(lamina_context* context, lamina_gauge* gauge,
                                          double eb3) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    own.planned_force(call).update(call.exec(), own.momenta, own.links, eb3);
  });
}

lamina_status lamina_gauge_update_links(lamina_context* context, lamina_gauge* gauge,
                                        double epsilon) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    su3::update_links(call.exec(), own.links, own.momenta, epsilon);
  });
}

lamina_status lamina_gauge_kinetic_energy(lamina_context* context, const lamina_gauge* gauge,
                                          double* energy) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    double& out = call.required("energy", energy);
    out = su3::kinetic_energy(call.exec(), own.momenta);
  });
}

lamina_status lamina_gauge_plaquettes(lamina_context* context, const lamina_gauge* gauge,
                                      double* spatial, double* temporal) {
  return on_fields(__func__, context, gauge, [&]<class Real>(Call& call, Fields<Real, Exec>& own) {
    call.required("spatial", spatial);
    call.required("temporal", temporal);
    const su3::Plaquettes means = su3::plaquettes(call.exec(), own.links);
    *spatial = means.spatial;
    *temporal = means.temporal;
  });
}

lamina_status lamina_gauge_is_unitary(const lamina_gauge* gauge, int* is_unitary) {
  return on_fields(__func__, gauge, [&](auto& own, const char* function) {
    required(function, "is_unitary", is_unitary) = own.links.is_unitary() ? 1 : 0;
  });
}
