// The kernels on a caller's own fields.
#include "python/src/lb.hpp"

namespace lamina::bindings::python {

namespace {

using GhostExchange = Distributed<lb::GhostExchange>;

void collide_in_place(const AnyArray& pdfs, const ArrayLike& force_field, double omega,
                      double shear_velocity, const std::string& flow, const std::string& gradient,
                      const std::array<double, 3>& force, int ghost_layers, Index first_row,
                      std::optional<Index> grid_rows,
                      const std::optional<std::pair<lb::Size, lb::Size>>& region) {
  Call call("lamina.lb.collide");
  const Array populations = call.target("pdfs", pdfs);
  const Array per_node = call.input("force_field", force_field, populations.type);
  lb::Collision collision{.omega = omega,
                          .shear_velocity = shear_velocity,
                          .flow = axis_of("flow", flow),
                          .gradient = axis_of("gradient", gradient),
                          .force = force,
                          .ghost_layers = ghost_layers,
                          .first_row = first_row,
                          .grid_rows = grid_rows};
  if (region) collision.region = lb::Box{region->first, region->second};
  call.run([&](Arguments& a) { collide(a, populations, per_node, collision); });
}

template <bool IsVelocity>
void fill(const AnyArray& field, double offset, double shear_velocity, const std::string& flow,
          const std::string& gradient, int ghost_layers, const GhostExchange* exchange) {
  Call call(IsVelocity ? "lamina.lb.fill_velocity_ghosts" : "lamina.lb.fill_ghosts",
            exchange != nullptr ? exchange->ranks : Communicator());
  const Array array = call.target("field", field);
  const lb::Images images{offset, shear_velocity, axis_of("flow", flow),
                          axis_of("gradient", gradient), ghost_layers};
  call.run([&](Arguments& a) { fill_ghosts(a, exchange, array, images, IsVelocity); });
}

void create_exchange(GhostExchange* self, const lb::Size& size, int ghost_layers,
                     const DType& dtype, const Comm& comm, const std::vector<int>& grid) {
  const Communicator ranks = communicator_of(comm);
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    run("lamina.lb.GhostExchange", [&](const Exec& exec) {
      new (self)
          GhostExchange(lb::GhostExchange<Real>(exec, size, ghost_layers, {ranks, grid}), ranks);
    });
  });
}

}  // namespace

#define LAMINA_IMAGE_KEYWORDS                                                                    \
  nb::kw_only(), "offset"_a = 0.0, "shear_velocity"_a = 0.0, "flow"_a = "x", "gradient"_a = "y", \
                 "ghost_layers"_a = 1, "exchange"_a.none() = nb::none()

void bind_lb_fields(nb::module_ scope) {
  scope.def(
      "lattice_velocities",
      [] {
        std::array<int, 3 * lb::directions> c{};
        for (int i = 0; i < 3 * lb::directions; ++i) c[i] = lb::lattice_velocity(i / 3, i % 3);
        return to_numpy(c.data(), Type::int32, {lb::directions, 3});
      },
      "The 19 velocities, in the order of the populations.");
  scope.def(
      "weights",
      [] {
        std::array<double, lb::directions> w{};
        for (int i = 0; i < lb::directions; ++i) w[i] = lb::weight<double>(i);
        return to_numpy(w.data(), Type::float64, {lb::directions});
      },
      "The 19 populations of a fluid at rest with density 1.");
  scope.def("omega_of_viscosity", lb::omega_of_viscosity, "viscosity"_a,
            "The relaxation rate, for collide.");

  nb::class_<GhostExchange>(scope, "GhostExchange",
                            "For filling the ghosts of fields that are split over ranks. `grid` "
                            "has the ranks along each axis.")
      .def("__init__", create_exchange, "size"_a, "ghost_layers"_a = 1, nb::kw_only(),
           "dtype"_a = "float64", "comm"_a = nb::none(), "grid"_a = std::vector<int>{})
      .def_prop_ro("block", block_of<GhostExchange>,
                   "The origin and the extent of the interior nodes that this rank holds.");

  scope.def("collide", collide_in_place, "pdfs"_a, "force_field"_a = nb::none(), nb::kw_only(),
            "omega"_a, "shear_velocity"_a = 0.0, "flow"_a = "x", "gradient"_a = "y",
            "force"_a = std::array<double, 3>{}, "ghost_layers"_a = 1, "first_row"_a = 0,
            "grid_rows"_a = nb::none(), "region"_a = nb::none(),
            "Collide the interior of a field (x, y, z, 19) in place, and shift what is about to "
            "cross the shear plane.");
  scope.def("fill_ghosts", fill<false>, "field"_a, LAMINA_IMAGE_KEYWORDS,
            "Fill the ghosts of a field (x, y, z, component) in place from its periodic images.");
  scope.def("fill_velocity_ghosts", fill<true>, "field"_a, LAMINA_IMAGE_KEYWORDS,
            "The same for a velocity field, whose images move with the shear.");
}

}  // namespace lamina::bindings::python
