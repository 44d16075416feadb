#include <cmath>

#include "python/src/particles.hpp"

namespace lamina::bindings::python {

namespace {

using StructureFactor = Distributed<fourier::StructureFactor>;
LAMINA_NAMED_OBJECT(Spectrum, "lamina._types.Spectrum");

void create_structure_factor(StructureFactor* self, const fourier::Box& box,
                             const ArrayLike& miller, const ArrayLike& wave_vectors,
                             const std::vector<double>& shell_edges, int partial_types,
                             const DType& dtype, const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  Call call("lamina.fourier.StructureFactor", ranks);
  const ModeArrays modes(call, miller, wave_vectors);
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    call.run([&](Arguments& a) {
      with_modes(
          a, modes.vectors, modes.are_miller, {}, [&](const auto& vectors, const auto& /*phases*/) {
            new (self)
                StructureFactor(fourier::StructureFactor<Real>(a.exec(), box, vectors,
                                                               {shell_edges, partial_types}, ranks),
                                ranks);
          });
    });
  });
}

void add_frame(const StructureFactor& self, const ArrayLike& positions, const ArrayLike& weights,
               const ArrayLike& types, const ArrayLike& amplitudes) {
  Call call("lamina.fourier.StructureFactor.add_frame", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      with_particles<Real>(a, arrays,
                           [&](const auto& particles) { own.add_frame(a.exec(), particles); });
    });
  });
}

/// Calls work(structure factor, exec).
template <class Work>
void on_own(const StructureFactor& self, const Work& work) {
  run("lamina.fourier.StructureFactor",
      [&](const Exec& exec) { self.visit([&](auto& own, auto /*zero*/) { work(own, exec); }); });
}

template <class Find>
Spectrum spectrum(const StructureFactor& self, const Find& find) {
  fourier::Spectrum found;
  on_own(self, [&](auto& own, const Exec& exec) { found = find(own, exec); });
  std::vector<double> q, means;
  std::vector<Index> counts;
  for (const fourier::Shell& shell : found.shells) {
    q.push_back(shell.q.value_or(NAN));
    means.push_back(shell.mean.value_or(NAN));
    counts.push_back(shell.count);
  }
  const std::vector<Index> shells{std::ssize(q)};
  return python_helper("_types", "Spectrum")(
      to_numpy(found.values.data(), Type::float64, {std::ssize(found.values)}),
      to_numpy(q.data(), Type::float64, shells), to_numpy(means.data(), Type::float64, shells),
      to_numpy(counts.data(), Type::int64, shells));
}

template <class Make>
NumPyArray triples(const Make& make) {
  std::vector<fourier::Miller> list;
  {
    const nb::gil_scoped_release released;
    list = make();
  }
  return to_numpy(list.data(), Type::int32, {std::ssize(list), 3});
}

}  // namespace

void bind_structure_factor(nb::module_ scope) {
  scope.def(
      "half_space",
      [](const fourier::Box& box, double q_max, double q_min) {
        return triples([&] { return fourier::half_space(box, q_max, q_min); });
      },
      "box"_a, "q_max"_a, "q_min"_a = 0.0,
      "The Miller indices of one of each pair of opposite vectors with q_min <= |q| <= q_max.");
  scope.def(
      "half_grid",
      [](int max_index) { return triples([&] { return fourier::half_grid(max_index); }); },
      "max_index"_a, "One of each pair of opposite triples with no index beyond max_index.");
  scope.def("equal_shells", fourier::equal_shells, "q_min"_a, "q_max"_a, "count"_a,
            "The count + 1 edges of equally wide shells.");

  nb::class_<StructureFactor>(scope, "StructureFactor",
                              "S(q) = |rho(q)|**2 / N, averaged over frames and in shells. For "
                              "partials, set `partial_types` to the number of types.")
      .def("__init__", create_structure_factor, "box"_a, nb::kw_only(), "miller"_a = nb::none(),
           "wave_vectors"_a = nb::none(), "shell_edges"_a = std::vector<double>{},
           "partial_types"_a = 0, "dtype"_a = "float64", "comm"_a = nb::none())
      .def("add_frame", add_frame, "positions"_a, nb::kw_only(), LAMINA_PARTICLE_KEYWORDS,
           "Add one configuration to the average. Particles are given as to a Plan.")
      .def(
          "total",
          [](const StructureFactor& self) {
            return spectrum(self, [](auto& own, const Exec& exec) { return own.total(exec); });
          },
          "The mean over the frames so far.")
      .def(
          "partial",
          [](const StructureFactor& self, int a, int b) {
            return spectrum(self,
                            [&](auto& own, const Exec& exec) { return own.partial(exec, a, b); });
          },
          "a"_a, "b"_a,
          "Re(conj(rho_a) rho_b) / N. Over all ordered pairs they add up to the total.")
      .def(
          "set_box",
          [](const StructureFactor& self, const fourier::Box& box) {
            on_own(self, [&](auto& own, const Exec& exec) { own.set_box(exec, box); });
          },
          "box"_a, "The box of the frames that follow.")
      .def(
          "follow_box",
          [](const StructureFactor& self, const fourier::Box& box) {
            on_own(self, [&](auto& own, const Exec& exec) { own.follow_box(exec, box); });
          },
          "box"_a, "The same, with each listed vector staying the same wave through a flip.")
      .def(
          "reset",
          [](const StructureFactor& self) {
            on_own(self, [](auto& own, const Exec& /*exec*/) { own.reset(); });
          },
          "Forget all frames.")
      .def_prop_ro("frames",
                   [](const StructureFactor& self) {
                     return self.get([](const auto& own) { return own.frames(); });
                   })
      .def_prop_ro("wave_vectors", [](const StructureFactor& self) {
        return rows_of(self.get([](const auto& own) { return own.wave_vectors(); }));
      });
}

}  // namespace lamina::bindings::python
