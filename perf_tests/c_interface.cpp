// Calls through C beside the same calls in C++, and a host code's gauge force beside a bare copy.
#include <vector>

#include <lamina/lamina.h>
#include <lamina/fourier.hpp>
#include <lamina/gauge.hpp>
#include <lamina/lb.hpp>
#include <lamina/reduce.hpp>

#include "gauge_plain.hpp"

namespace lamina::bench {

namespace c_interface {

using namespace gauge_inputs;

void ok(lamina_status status) {
  if (status != LAMINA_OK) throw std::runtime_error(lamina_error_message());
}

template <class Handle, class Create>
std::shared_ptr<Handle> made_by(const Create& create) {
  Handle* handle = nullptr;
  ok(create(&handle));
  return {handle, lamina_destroy};
}

/// On the stream that the benchmarks fence.
std::shared_ptr<lamina_context> make_context() {
  void* stream = nullptr;
#ifdef KOKKOS_ENABLE_CUDA
  stream = Exec().cuda_stream();
#endif
  return made_by<lamina_context>([&](auto** made) { return lamina_context_create(made, stream); });
}

template <class View>
lamina_array array_of(const View& view) {
  lamina_array array{view.data(), LAMINA_FLOAT, View::rank, {}, {}};
  if constexpr (View::rank > 0) {
    for (int axis = 0; axis < array.rank; ++axis) {
      array.extent[axis] = view.extent_int(axis);
      array.stride[axis] = static_cast<Index>(view.stride(axis) * sizeof(float));
    }
  }
  return array;
}

/// prepare(through_c) checks a call on resident data, and returns it.
void add_pair(const std::string& name, const std::function<std::function<void()>(bool)>& prepare) {
  for (const bool through_c : {false, true})
    add((through_c ? "c/" : "c/cpp/") + name, [=] { return Workload{prepare(through_c)}; });
}

std::function<void()> prepare_sum(bool through_c) {
  const Kokkos::View<float*> x("x", 1000);
  const Kokkos::View<float> total("total");
  Kokkos::deep_copy(x, 0.5F);
  auto call = [=, context = make_context()] {
    through_c ? ok(lamina_sum(context.get(), array_of(total), array_of(x))) : sum(Exec(), total, x);
  };
  call();
  check(element(total.data(), 0), 500, 0);
  return call;
}

std::function<void()> prepare_biased_step(bool through_c, bool is_metadynamics) {
  const Kokkos::View<float* [3]> positions("positions", 1000);
  const Kokkos::View<float* [3]> forces("forces", 1000);
  const Kokkos::View<int*> types("types", 1000);
  const Kokkos::View<float*> amplitudes("amplitudes", 1);
  const Kokkos::View<float> s("s");
  const Kokkos::View<float> energy("energy");
  Kokkos::deep_copy(amplitudes, 0.5F);
  std::function<void()> call;
  if (through_c) {
    const auto context = make_context();
    const lamina_box box{{{9, 0, 0}, {0, 9, 0}, {0, 0, 9}}, {}};
    int miller[] = {0, 0, 3};
    const lamina_metadynamics_options options{-1, 1, 0.05, 1, 1, 0, 0, 0, 0, 0};
    const auto plan = made_by<lamina_plan>([&](auto** made) {
      return lamina_plan_from_miller(context.get(), made, LAMINA_FLOAT, &box,
                                     {miller, LAMINA_INT32, 2, {1, 3}, {}}, {},
                                     LAMINA_PER_PARTICLE);
    });
    const auto potential = made_by<lamina_potential>([&](auto** made) {
      return is_metadynamics ? lamina_metadynamics_create(context.get(), made, &options)
                             : lamina_umbrella_create(made, 8, 0);
    });
    call = [=] {
      const lamina_particles particles{
          array_of(positions), {types.data(), LAMINA_INT32, 1, {1000}, {}}, array_of(amplitudes)};
      const lamina_force_outputs outputs{array_of(forces), {}, {}, 0};
      ok(lamina_plan_biased_step(context.get(), plan.get(), &outputs, array_of(s), array_of(energy),
                                 &particles, potential.get()));
    };
  } else {
    const auto plan = std::make_shared<fourier::Plan<float>>(
        Exec(), fourier::Box(9, 9, 9), std::vector<fourier::Miller>{{0, 0, 3}});
    const auto bias = std::make_shared<fourier::Metadynamics<>>(
        Exec(), fourier::MetadynamicsOptions{-1, 1, 0.05, 1, 1});
    call = [=] {
      const fourier::Particles particles(positions, types, amplitudes);
      if (is_metadynamics) return plan->biased_step(Exec(), forces, s, energy, particles, *bias);
      plan->biased_step(Exec(), forces, s, energy, particles, fourier::HarmonicUmbrella{8, 0});
    };
  }
  call();
  check(element(energy.data(), 0), 1, 1e-5);
  return call;
}

std::function<void()> prepare_collide(bool through_c) {
  const Kokkos::View<float****, Kokkos::LayoutLeft> pdfs("pdfs", 10, 10, 10, 19);
  Kokkos::deep_copy(pdfs, 1.0F / 19);
  auto call = [=, context = make_context(), collision = lamina_default_collision()] {
    through_c ? ok(lamina_collide(context.get(), array_of(pdfs), {}, &collision, nullptr))
              : lb::collide(Exec(), pdfs, {});
  };
  call();
  check(element(pdfs.data(), 555), 1.0 / 3, 1e-6);
  return call;
}

/// A struct of about the size that MILC's has for HISQ.
struct HostSite {
  std::int16_t coordinates[4];
  double links[72];
  double other[120];
  double momenta[40];
};

Workload prepare_host_force(const gauge::Extents& full_extents) {
  const gauge::Lattice lattice(sized_extents(full_extents));
  const Index count = lattice.volume();
  const auto sites = std::make_shared<std::vector<HostSite>>(count);
  const auto seeded =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), seeded_array<double>(lattice));
  for (Index i = 0; i < count; ++i) {
    std::copy_n(point_of(i, to_point(lattice.extents())).data(), 4, (*sites)[i].coordinates);
    std::copy_n(seeded.data() + 72 * i, 72, (*sites)[i].links);
  }
  HostSite& first = sites->front();
  const auto context = make_context();
  const auto fields = made_by<lamina_gauge>([&](auto** made) {
    return lamina_gauge_create(
        context.get(), made, LAMINA_DOUBLE, lattice.extents().data(),
        {first.coordinates, LAMINA_INT16, 2, {count, 4}, {sizeof(HostSite)}});
  });
  const lamina_array links{first.links, LAMINA_DOUBLE, 5, {count, 4, 3, 3, 2}, {sizeof(HostSite)}};
  const lamina_array momenta{first.momenta, LAMINA_DOUBLE, 3, {count, 4, 10}, {sizeof(HostSite)}};
  const gauge::Action action = gauge::one_loop_symanzik(0.86);
  const auto call = [=, kept = sites] {
    const lamina_convention convention{0, 0, 0, 1e-10};
    ok(lamina_gauge_clear_action(fields.get()));
    for (const auto& [steps, coefficient] : action.loops())
      ok(lamina_gauge_add_loop(fields.get(), steps.data(), static_cast<int>(steps.size()),
                               coefficient));
    ok(lamina_gauge_import_links(context.get(), fields.get(), links, &convention));
    ok(lamina_gauge_import_momenta(context.get(), fields.get(), momenta));
    ok(lamina_gauge_update_momenta(context.get(), fields.get(), 0.01));
    ok(lamina_gauge_export_momenta(context.get(), fields.get(), momenta));
  };
  call();
  std::array<double, 9> expected{};
  const Point extents = to_point(lattice.extents());
  plain_update(expected.data(), SeededLink{1}, extents, point_of(count - 1, extents), 3,
               plain_paths(action.path_table()).data(), 48, 0.01);
  for (int k = 0; k < 9; ++k) check(sites->back().momenta[30 + k], expected[k], 1e-14);
  return {call, 152.0 * sizeof(double) * count, static_cast<double>(count)};
}

/// The same bytes, from and to contiguous unpinned memory.
Workload prepare_bare_copy(const gauge::Extents& full_extents) {
  const Index count = gauge::Lattice(sized_extents(full_extents)).volume();
  const Kokkos::View<double*, Kokkos::HostSpace> on_host("host", 112 * count);
  const Flat<double> on_device("device", 112 * count);
  Kokkos::deep_copy(on_host, 2.0);
  const auto call = [=, momenta = std::pair<Index, Index>(72 * count, 112 * count)] {
    Kokkos::deep_copy(Exec(), on_device, on_host);
    Kokkos::deep_copy(Exec(), Kokkos::subview(on_host, momenta),
                      Kokkos::subview(on_device, momenta));
    Exec().fence();
  };
  call();
  check(element(on_device.data(), 112 * count - 1), 2, 0);
  return {call, 152.0 * sizeof(double) * count, static_cast<double>(count)};
}

const Suite suite([] {
  add_pair("sum/f32/n:1000", prepare_sum);
  add_pair("umbrella_step/f32/N:1000/K:1",
           [](bool through_c) { return prepare_biased_step(through_c, false); });
  add_pair("metadynamics_step/f32/N:1000/K:1",
           [](bool through_c) { return prepare_biased_step(through_c, true); });
  add_pair("collide/f32/L:8", prepare_collide);
  for (const int length : {8, on_device ? 32 : 16}) {
    const gauge::Extents extents{length, length, length, length};
    add("c/host_site_force/f64/" + size_name(extents), [=] { return prepare_host_force(extents); });
    add("copy/host_sites/f64/" + size_name(extents), [=] { return prepare_bare_copy(extents); });
  }
});

}  // namespace c_interface

}  // namespace lamina::bench
