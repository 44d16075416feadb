#include <string>

#include "conformance/cases.hpp"
#include "lb/suspension.hpp"

namespace lamina::test {
namespace {

struct LbCase {
  explicit LbCase(const Case& given)
      : json(given.json),
        size(json.at("size").get<lb::Size>()),
        omega(json.at("omega")),
        shear_velocity(json.at("v_s")),
        tolerance(json.at("tolerance")) {}

  Numbers field(const nlohmann::json& parent, const std::string& key, Index components) const {
    return array_of(parent.at(key), {size[0], size[1], size[2], components});
  }

  template <class Real>
  auto input(const std::string& key, Index components) const {
    return node_view<Real>(field(json, key, components), size, components);
  }

  void expect(const std::string& key, Index components, const Numbers& result) const {
    EXPECT_LE(largest_difference(result, field(json.at("expected"), key, components)), tolerance)
        << key;
  }

  const nlohmann::json& json;
  lb::Size size;
  double omega;
  double shear_velocity;
  double tolerance;
};

template <class Check>
void for_each_lb_case(const std::string& kind, const Check& check) {
  for_each_case(kind, [&](const Case& given) {
    const std::string precision = given.json.at("precision");
    if (precision == "single") return check(LbCase(given), float{});
    ASSERT_EQ(precision, "double");
    check(LbCase(given), double{});
  });
}

TEST(LbConformance, Collide) {
  for_each_lb_case("lb_collide", []<class Real>(const LbCase& given, Real /*precision*/) {
    const auto pdfs = given.input<Real>("pdfs", 19);
    lb::collide(Exec(), pdfs, given.input<Real>("force", 3),
                {.omega = given.omega,
                 .shear_velocity = given.shear_velocity,
                 .ghost_layers = 0,
                 .grid_rows = given.json.at("grid_size").get<Index>()});
    given.expect("pdfs", 19, numbers_in(pdfs));
  });
}

TEST(LbConformance, Steps) {
  for_each_lb_case("lb_steps", []<class Real>(const LbCase& given, Real /*precision*/) {
    const Exec exec;
    lb::Fluid<Real> fluid(exec, given.size,
                          {.viscosity = viscosity_of(given.omega),
                           .shear = lb::linear(given.shear_velocity),
                           .offset = given.json.at("offset0").get<double>()});
    fluid.set_populations(exec, given.input<Real>("pdfs", 19));
    fluid.set_force_field(exec, given.input<Real>("force", 3));
    fluid.step(exec, given.json.at("steps").get<Index>() - 1);
    given.expect("velocity", 3, velocity_of(fluid));
    fluid.step(exec);
    given.expect("pdfs", 19, populations_of(fluid));
  });
}

TEST(LbConformance, Suspension) {
  for_each_case("lb_suspension", [](const Case& found) {
    const LbCase given(found);
    const Exec exec;
    const lb::Size& n = given.size;
    lb::Fluid<double> fluid(exec, n,
                            {.viscosity = viscosity_of(given.omega),
                             .shear = lb::linear(given.shear_velocity),
                             .offset = given.json.at("offset0").get<double>()});
    fluid.set_walls(
        exec,
        to_view<int***>(array_of(given.json.at("solid"), {n[0], n[1], n[2]}), n[0], n[1], n[2]),
        given.input<double>("wall_velocity", 3));
    fluid.set_populations(exec, given.input<double>("pdfs", 19));
    fluid.set_force_field(exec, given.input<double>("force", 3));
    const nlohmann::json& listed = given.json.at("particles");
    Swarm swarm{array_of(listed.at("positions"), {-1, 3}),
                array_of(listed.at("velocities"), {-1, 3}), array_of(listed.at("forces"), {-1, 3}),
                array_of(listed.at("masses"), {-1}), array_of(listed.at("friction"), {-1})};

    // A read-out looks at the streaming to come, and at the particles of the step gone by.
    std::vector<lb::WallForce> before;
    for (int step = 0; step < given.json.at("steps"); ++step) {
      before = fluid.wall_forces(exec);
      swarm.step(fluid);
    }
    const std::vector<lb::WallForce> after = fluid.wall_forces(exec);
    Numbers on_walls;
    for (std::size_t k = 0; k < 3 * before.size(); ++k)
      on_walls.push_back(before[k / 3].from_fluid[k % 3] + after[k / 3].from_particles[k % 3]);

    given.expect("pdfs", 19, populations_of(fluid));
    for (const auto& [key, result] : {std::pair("positions", swarm.positions),
                                      {"velocities", swarm.velocities},
                                      {"drags", swarm.drags},
                                      {"wall_forces", on_walls}}) {
      EXPECT_LE(largest_difference(result, array_of(given.json.at("expected").at(key), {-1, 3})),
                given.tolerance)
          << key;
    }
  });
}

}  // namespace
}  // namespace lamina::test
