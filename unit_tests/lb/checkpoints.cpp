#include <fstream>

#include "lb/support.hpp"

namespace lamina::test {
namespace {

const lb::Size small{3, 4, 2};

lb::Shear oscillation() { return lb::oscillatory(1.5, 0.05); }

auto deviations_view() { return node_view<double>(Numbers(24 * 19, 7), small, 19); }

TEST(LbCheckpoint, TheProtocolMayBeSetBeforeOrAfterTheImport) {
  const Exec exec;
  lb::Fluid<double> first(exec, small, {.viscosity = 0.1});
  first.step(exec, 3);
  first.set_shear(oscillation());
  first.step(exec, 60);
  const auto saved = deviations_view();
  const lb::State state = first.export_state(exec, saved);
  lb::Fluid<double> before(exec, small, {.viscosity = 0.1});
  lb::Fluid<double> after(exec, small, {.viscosity = 0.1});
  before.set_shear(oscillation());
  before.import_state(exec, saved, state);
  after.import_state(exec, saved, state);
  after.set_shear(oscillation());
  for (auto* fluid : {&first, &before, &after}) fluid->step(exec, 7);
  for (auto* fluid : {&before, &after}) {
    EXPECT_EQ(deviations_of(*fluid), deviations_of(first));
    EXPECT_EQ(fluid->state().offset, first.state().offset);
  }
  after.set_shear(oscillation());
  EXPECT_EQ(after.state().shear_start, 70);
}

TEST(LbCheckpoint, OfABlownUpFluidIsRefusedAndLeavesTheLastOne) {
  lb::Fluid<double> fluid(Exec(), small, {.viscosity = 0.1});
  Numbers pdfs = populations_of(fluid);
  pdfs[100] = NAN;
  fluid.set_populations(Exec(), node_view<double>(pdfs, small, 19));
  const auto saved = deviations_view();
  EXPECT_TRUE(refuses([&] { fluid.export_state(Exec(), saved); }, {"export_state", "blown up"}));
  EXPECT_EQ(numbers_in(saved), Numbers(24 * 19, 7));
}

TEST(LbCheckpoint, OfVersion1Continues) {
  std::ifstream file(RELEASED_FILES "/version_1/fluid.state", std::ios::binary);
  lb::State state;
  Numbers deviations(24 * 19);
  file.read(reinterpret_cast<char*>(&state), sizeof(state));
  file.read(reinterpret_cast<char*>(deviations.data()), 24 * 19 * sizeof(double));
  ASSERT_TRUE(file);
  lb::Fluid<double> fluid(Exec(), small, {.viscosity = 0.1, .shear = oscillation()});
  fluid.import_state(Exec(), node_view<double>(deviations, small, 19), state);
  fluid.step(Exec(), 10);
  // What release 0.1 went on to.
  EXPECT_NEAR(fluid.state().offset, 1.5688141550377195, 1e-15);
  EXPECT_NEAR(fluid.plane_averages(Exec(), lb::Axis::y)[0].velocity[0], 0.020058406182804703,
              1e-15);
}

TEST(LbCheckpoint, AHugeOffsetMovesAsItsRemainderDoes) {
  const auto run = [](double offset, bool imports) {
    lb::Fluid<double> fluid(
        Exec(), small,
        {.viscosity = 0.1, .shear = lb::linear(0.01), .offset = imports ? 0 : offset});
    randomize(fluid);
    const auto saved = deviations_view();
    lb::State state = fluid.export_state(Exec(), saved);
    state.offset = offset;
    if (imports) fluid.import_state(Exec(), saved, state);
    fluid.step(Exec(), 9);
    return deviations_of(fluid);
  };
  for (const bool imports : {false, true}) {
    EXPECT_EQ(run(1e15, imports), run(1, imports));
    EXPECT_EQ(run(-3e11 - 0.5, imports), run(-0.5, imports));
  }
  const lb::Shear far = [](double time) { return lb::Motion{1e15 + 0.01 * time, 0.01}; };
  EXPECT_TRUE(refuses([&] { lb::Fluid<float>(Exec(), small, {.viscosity = 0.1, .shear = far}); },
                      {"displacement"}));
}

TEST(LbCheckpoint, AndOtherOutputsMustNotShareMemoryWithThemselves) {
  const lb::Fluid<double> fluid(Exec(), small, {.viscosity = 0.1});
  const auto memory = deviations_view();
  const Kokkos::View<double****, Kokkos::LayoutStride> flat(
      memory.data(), Kokkos::LayoutStride(3, 0, 4, 38, 2, 19, 19, 1));
  EXPECT_TRUE(refuses([&] { fluid.export_state(Exec(), flat); }, {"share memory"}));
  EXPECT_TRUE(refuses([&] { lb::collide(Exec(), flat, {.ghost_layers = 0}); }, {"share memory"}));
  EXPECT_TRUE(refuses([&] { lb::fill_ghosts(Exec(), flat, {}); }, {"share memory"}));
  static_assert(!std::is_reference_v<decltype(std::declval<lb::Fluid<float>>().size())>);
}

TEST(LbErrors, ABlowUpHasItsOwnKind) {
  lb::Fluid<float> fluid(Exec(), {4, 3, 2}, {.viscosity = 0.1});
  fluid.set_populations(Exec(), node_view<float>(Numbers(24 * 19, NAN), {4, 3, 2}, 19));
  EXPECT_EQ(kind_thrown_by([&] { fluid.totals(Exec()); }), ErrorKind::blow_up);
}

}  // namespace
}  // namespace lamina::test
