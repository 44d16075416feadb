#include <zlib.h>
#include <cstring>

#include "lb/suspension.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {

namespace {

lb::Parameters eventful(lb::Storage storage = lb::Storage::full) {
  return {.viscosity = 0.2,
          .shear = lb::oscillatory(2, 0.03),
          .offset = 0.7,
          .flow = lb::Axis::z,
          .gradient = lb::Axis::x,
          .force = {1e-5, 0, 2e-5},
          .kT = 1e-5,
          .seed = 4,
          .storage = storage};
}

template <class Real>
lb::Fluid<Real> with_everything(const lb::Size& size, const lb::Parameters& parameters) {
  lb::Fluid<Real> fluid(Exec(), size, parameters);
  randomize(fluid);
  set_random_walls(fluid);
  fluid.step(Exec(), 3);
  return fluid;
}

template <class Real>
void expect_to_resume(lb::Fluid<Real> fluid, const lb::Shear& shear = {}) {
  const ScratchFolder folder;
  fluid.set_viscosity(0.3);
  fluid.set_kT(2e-5);
  fluid.save(Exec(), folder.path());
  auto loaded = lb::Fluid<Real>::load(Exec(), folder.path(), {}, shear);
  for (auto* each : {&fluid, &loaded}) {
    random_swarm(5).step(*each);
    each->step(Exec(), 4);
  }
  EXPECT_EQ(largest_difference(deviations_of(loaded), deviations_of(fluid)), 0);
  EXPECT_EQ(largest_difference(velocity_of(loaded), velocity_of(fluid)), 0);
  EXPECT_EQ(wall_forces_of(loaded), wall_forces_of(fluid));
  EXPECT_EQ(loaded.state().step, fluid.state().step);
}

TEST(LbFiles, ALoadedFluidGoesOnBitForBit) {
  expect_to_resume(with_everything<double>({5, 7, 3}, eventful()));
  expect_to_resume(with_everything<float>({50, 49, 48}, eventful()));
  expect_to_resume(with_everything<float>({4, 5, 19}, eventful(lb::Storage::half)));
  expect_to_resume(with_everything<float>({4, 5, 3}, {.viscosity = 0.1}));
  expect_to_resume(lb::Fluid<float>(Exec(), {4, 5, 3},
                                    {.viscosity = 0.1, .shear = lb::linear(0.1), .density = 7}));
}

TEST(LbFiles, AProtocolOfTheCallersMustBeGivenAgain) {
  const lb::Shear ramp = [](double time) { return lb::Motion{1e-3 * time * time, 2e-3 * time}; };
  auto fluid = with_everything<double>({5, 4, 3}, eventful());
  fluid.set_shear(ramp);
  fluid.step(Exec(), 2);
  const ScratchFolder folder;
  fluid.save(Exec(), folder.path());
  EXPECT_TRUE(lb::checkpoint_info(folder.path()).needs_shear);
  EXPECT_TRUE(
      refuses([&] { lb::Fluid<double>::load(Exec(), folder.path()); }, {"shear", "pass it again"}));
  EXPECT_TRUE(
      refuses([&] { lb::Fluid<float>::load(Exec(), folder.path(), {}, ramp); }, {"in double"}));
  expect_to_resume(std::move(fluid), ramp);
}

TEST(LbFiles, ADamagedCheckpointIsRefused) {
  const ScratchFolder folder;
  with_everything<float>({3, 2, 2}, {.viscosity = 0.1}).save(Exec(), folder.path());
  const std::string whole = folder.contents();
  const auto kind_for = [&](const std::string& bytes) {
    return kind_thrown_by([&] { lb::Fluid<float>::load(Exec(), folder.holding(bytes)); });
  };
  EXPECT_EQ(kind_for(whole), std::nullopt);
  for (std::size_t at = 0; at < whole.size(); at += at < 208 ? 1 : 7) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    ASSERT_EQ(kind_for(damaged), ErrorKind::file) << at;
    ASSERT_EQ(kind_for(whole.substr(0, at)), ErrorKind::file) << at;
  }
  EXPECT_EQ(kind_for(whole + "\n"), ErrorKind::file);
  std::uint32_t stored = 0;
  std::memcpy(&stored, &whole[16], sizeof(stored));
  EXPECT_EQ(stored, crc32_z(0, reinterpret_cast<const Bytef*>(&whole[208]), whole.size() - 208));
}

TEST(LbFiles, TheLastGoodCheckpointStays) {
  const ScratchFolder folder;
  lb::Fluid<float> fluid(Exec(), {4, 3, 2}, {.viscosity = 0.1});
  fluid.save(Exec(), folder.path());
  const std::string good = folder.contents();
  fluid.spread_forces(Exec(), vectors_view({1, 1, 1}), vectors_view({0.01, 0, 0}));
  EXPECT_TRUE(refuses([&] { fluid.save(Exec(), folder.path()); }, {"spread forces"}));
  fluid.step(Exec());
  {
    const InterruptionCheck stop([] { throw Error("stopped"); });
    EXPECT_TRUE(refuses([&] { fluid.save(Exec(), folder.path()); }, {"stopped"}));
  }
  fluid.set_populations(Exec(), node_view<float>(Numbers(24 * 19, NAN), {4, 3, 2}, 19));
  EXPECT_TRUE(refuses([&] { fluid.save(Exec(), folder.path()); }, {"blown up"}));
  EXPECT_EQ(folder.contents(), good);
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(LbFiles, VtkHasEachFieldWithXFastest) {
  const lb::Size size{5, 4, 3};
  const auto fluid = with_everything<double>(size, eventful());
  const ScratchFolder folder;
  fluid.write_vtk(Exec(), folder.path());
  const std::string file = folder.contents();
  EXPECT_NE(file.find("WholeExtent='0 5 0 4 0 3'"), std::string::npos);
  const char* next = &file[file.find("\n_") + 2];
  for (const Numbers& field : {density_of(fluid), velocity_of(fluid), stress_of(fluid)}) {
    const Index components = std::ssize(field) / 60;
    Numbers stored(field.size());
    for (Index node = 0; node < 60; ++node) {
      const Index place = offset(node / 20, node / 5 % 4, node % 5, 3, 4);
      std::memcpy(&stored[place * components], next + 8 * (1 + node * components), 8 * components);
    }
    EXPECT_LE(largest_difference(stored, field), 1e-15);
    next += 8 * (1 + field.size());
  }
  EXPECT_EQ(std::string(next + 8 + 60), "\n</AppendedData>\n</VTKFile>\n");
}

TEST(LbFluid, ANewViscosityAndTemperatureActAsIfGivenAtTheStart) {
  lb::Fluid<double> given(Exec(), {5, 4, 3}, {.viscosity = 0.3, .offset = 0.5, .kT = 1e-5});
  lb::Fluid<double> changed(Exec(), {5, 4, 3}, {.viscosity = 0.1, .offset = 0.5});
  changed.set_viscosity(0.3);
  changed.set_kT(1e-5);
  EXPECT_TRUE(refuses([&] { changed.set_viscosity(0); }, {"set_viscosity", "positive"}));
  EXPECT_TRUE(refuses([&] { changed.set_kT(-1); }, {"set_kT"}));
  for (auto* fluid : {&given, &changed}) fluid->step(Exec(), 3);
  EXPECT_EQ(stress_of(changed), stress_of(given));
}

}  // namespace

}  // namespace lamina::test
