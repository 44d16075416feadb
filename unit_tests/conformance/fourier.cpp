#include <map>

#include "conformance/cases.hpp"
#include "fourier/fixture.hpp"

namespace lamina::test::fourier {
namespace {

System system_of(const nlohmann::json& json) {
  System system;
  const std::vector<double> box = array_of(json.at("box"), {6});
  system.cell = Box(box[0], box[1], box[2], box[3], box[4], box[5]).cell();
  system.positions = triples(array_of(json.at("positions"), {-1, 3}));
  for (const double type : array_of(json.at("types"), {std::ssize(system.positions)})) {
    system.types.push_back(static_cast<int>(type));
  }
  system.amplitudes = array_of(json.at("amplitudes"), {-1});
  for (const int type : system.types) {
    if (type < 0 || type >= std::ssize(system.amplitudes)) throw Error("a type has no amplitude");
  }
  system.box_bound = json.contains("miller");
  if (system.box_bound == json.contains("wave_vectors")) throw Error("needs one kind of vector");
  system.vectors =
      triples(array_of(json.at(system.box_bound ? "miller" : "wave_vectors"), {-1, 3}));
  system.phases = array_of(json.at("phases"), {std::ssize(system.vectors)});
  const std::map<std::string, char> normalizations{{"N", 'N'}, {"V", 'V'}, {"none", '1'}};
  system.normalization = normalizations.at(json.at("normalization").get<std::string>());
  return system;
}

template <class Real>
void check_structure_factor(const nlohmann::json& json, const System& system, double mode_error) {
  const nlohmann::json& expected = json.at("expected");
  StructureFactorOptions options;
  if (json.contains("shell_edges")) options.shell_edges = array_of(json.at("shell_edges"), {-1});
  auto structure = structure_factor_for<Real>(system, options);
  structure.add_frame(Exec(), Arrays<Real>(system).particles());
  const Spectrum spectrum = structure.total(Exec());

  const auto count = static_cast<double>(system.positions.size());
  const auto values = array_of(expected.at("structure_factor"), {std::ssize(system.vectors)});
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double error = mode_error * (2 * std::sqrt(values[k] * count) + mode_error) / count;
    EXPECT_NEAR(spectrum.values[k], values[k], error) << "mode " << k;
  }
  if (!expected.contains("shell_mean")) return;
  const auto means = array_of(expected.at("shell_mean"), {std::ssize(spectrum.shells)});
  const double largest = *std::max_element(means.begin(), means.end());
  for (std::size_t i = 0; i < means.size(); ++i) {
    EXPECT_NEAR(spectrum.shells[i].mean.value_or(0), means[i], 1e-5 * largest) << "shell " << i;
  }
}

template <class Real>
void check_case(const nlohmann::json& json) {
  SCOPED_TRACE(sizeof(Real) == 4 ? "float" : "double");
  const System system = system_of(json);
  const nlohmann::json& expected = json.at("expected");
  const Index n = std::ssize(system.positions);
  const Index k = std::ssize(system.vectors);
  const double bias = json.at("bias");
  const plain::Bounds bounds(system, std::numeric_limits<Real>::epsilon(), json.at("max_phase"));
  auto plan = plan_for<Real>(system);

  const std::vector<double> q = array_of(expected.at("wave_vectors"), {k, 3});
  double longest = 0;
  for (const double component : q) longest = std::max(longest, std::abs(component));
  EXPECT_TRUE(near(flat(plan.wave_vectors()), q, 1e-14 * longest));

  const auto check_layout = [&](const Arrays<Real>& arrays, const auto& particles) {
    plan.order_parameter(Exec(), arrays.s, arrays.rho, particles);
    plan.forces(Exec(), arrays.outputs(), particles, bias);
    EXPECT_TRUE(near(numbers(arrays.rho), array_of(expected.at("modes"), {k, 2}), bounds.mode));
    EXPECT_NEAR(arrays.order_parameter(), expected.at("cv"), bounds.order_parameter);
    const auto forces = array_of(expected.at("forces"), {n, 3});
    EXPECT_TRUE(near(numbers(arrays.forces), forces, std::abs(bias) * bounds.force));
    // The expected virials are finite differences, which leave traces where the answer is 0.
    constexpr double trace = 1e-30;
    EXPECT_TRUE(near(numbers(arrays.virial), array_of(expected.at("virial"), {3, 3}),
                     std::abs(bias) * bounds.virial + trace));
    EXPECT_TRUE(near(numbers(arrays.particle_virials),
                     array_of(expected.at("virial_per_particle"), {n, 3, 3}),
                     std::abs(bias) * bounds.particle_virial + trace));
    Kokkos::deep_copy(arrays.forces, arrays.poison);
    plan.forces(Exec(), arrays.forces, particles, bias);
    EXPECT_TRUE(near(numbers(arrays.forces), forces, std::abs(bias) * bounds.force));
  };
  const Arrays<Real> separate(system);
  const Arrays<Real> packed(system);
  check_layout(separate, separate.particles());
  check_layout(packed, packed.packed_particles());
  check_structure_factor<Real>(json, system, bounds.mode);
}

TEST(Fourier, Cases) {
  for_each_case("fourier", [](const Case& entry) {
    check_case<double>(entry.json);
    if (entry.json.at("fp32_exact").get<bool>()) check_case<float>(entry.json);
  });
}

}  // namespace
}  // namespace lamina::test::fourier
