#include <lamina/fourier/structure_factor.hpp>

#include <algorithm>
#include <cmath>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "fourier/modes/mode_sums.hpp"
#include "fourier/particles/checks.hpp"
#include "fourier/plans/frame_sums.hpp"
#include "fourier/waves/listed_waves.hpp"

namespace lamina::fourier {
namespace detail {

/// Adds one frame to the channels, from the modes of each type, or of all particles as one set.
struct AddProducts {
  KOKKOS_FUNCTION void add(Index channel, Index mode, double product) const {
    double& sum = channels[channel * modes + mode];
    sum = scale * product + (is_first ? 0 : sum);
  }

  KOKKOS_FUNCTION void operator()(Index mode) const {
    double re = 0;
    double im = 0;
    for (int a = 0; a < Kokkos::max(types, 1); ++a) {
      const double* left = rho + 2 * (a * modes + mode);
      re += left[0];
      im += left[1];
      for (int b = 0; b <= a && types > 0; ++b) {
        const double* right = rho + 2 * (b * modes + mode);
        add(pair_channel(a, b), mode, left[0] * right[0] + left[1] * right[1]);
      }
    }
    add(0, mode, re * re + im * im);
  }

  double* channels;
  const double* rho;
  Index modes;
  int types;
  double scale;
  bool is_first;
};

/// Copies the particles of one type, in order, as rows of four reals. Those of an unknown type go
/// with every type, so that no partial looks right without them.
template <class Real>
struct SelectType {
  using value_type = Index;

  KOKKOS_FUNCTION void operator()(Index j, Index& row, bool is_final) const {
    const std::uint32_t own = has_long_type(particles, j) ? no_type : short_type_of(particles, j);
    if (own != type && own < particles.amplitudes.extent[0]) return;
    if (is_final) {
      for (int axis = 0; axis < 3; ++axis) rows[4 * row + axis] = particles.positions(j, axis);
      rows[4 * row + 3] = Kokkos::bit_cast<Real>(Wide<std::uint32_t, sizeof(Real) / 4>{{own}});
    }
    ++row;
  }

  Real* rows;
  ParticleData<Real> particles;
  std::uint32_t type;
};

inline void check_options(const char* function, const StructureFactorOptions& options,
                          Index modes) {
  constexpr int most_types = 256;
  constexpr Index most_sums = Index{1} << 28;
  const std::vector<double>& edges = options.shell_edges;
  require(options.partial_types >= 0 && options.partial_types <= most_types, function,
          "partial_types", options.partial_types, "must be between 0 and ", most_types);
  const Index sums = pair_channel(options.partial_types, 0) * std::max(modes, std::ssize(edges));
  require(sums <= most_sums, function, "partial_types", options.partial_types, "needs ", sums,
          " sums for these modes and shells, and the limit is ", most_sums);
  require(edges.size() != 1, function, "shell_edges", edges, "a shell needs two edges");
  for (std::size_t i = 0; i < edges.size(); ++i) {
    require(i == 0 ? edges[i] >= 0 : edges[i] > edges[i - 1], function, "shell_edges", edges[i],
            "edges must increase from 0 or more, but edge ", i, " does not");
  }
}

}  // namespace detail

template <class Real, class Space>
struct StructureFactor<Real, Space>::State {
  State(const char* function, const Space& exec, detail::ModeList list, const Box& first_box,
        const StructureFactorOptions& options, const Communicator& ranks)
      : waves(function, std::move(list), first_box),
        types(options.partial_types),
        communicator(ranks),
        sums(sums_for(exec, waves.list(), ranks.size())),
        history(waves.size(), options),
        rho("lamina::fourier::modes", exec, 2 * waves.size() * std::max(types, 1)),
        pending("lamina::fourier::structure_factor", exec, history.size()) {
    if (communicator.size() > 1) staging.reserve(rho.size());
  }

  static detail::ModeSums<Real, Space> sums_for(const Space& exec, const detail::ModeList& list,
                                                int ranks) {
    detail::Arena<Space> arena("lamina::fourier::structure_factor", exec);
    detail::ModeSums<Real, Space> made(arena, list, {arena, list}, {.ranks = ranks},
                                       std::make_shared<detail::GridMemory<Real, Space>>());
    arena.upload();
    return made;
  }

  void make_room_to_select(const Space& exec, Index count) {
    // Room to spare, so that a count that drifts upwards soon stops allocating.
    if (selected.size() < 4 * count)
      selected = {"lamina::fourier::selected", exec, 4 * (count + count / 4)};
  }

  detail::ParticleData<Real> select(const Space& exec, const detail::ParticleData<Real>& particles,
                                    std::uint32_t type) {
    const Index count = particles.positions.extent[0];
    Index found = 0;
    Kokkos::parallel_scan("lamina::fourier::select_type",
                          Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(exec, 0, count),
                          detail::SelectType<Real>{selected.data(), particles, type}, found);
    return {{selected.data(), {found, 4}, {4, 1}},
            {},
            particles.amplitudes,
            detail::AmplitudeOf::type_in_w};
  }

  /// Moves the frames since the last change of box from the device into the history.
  void collect(const Space& exec) {
    if (pending_frames == 0) return;
    pending.read(exec, staging);
    history.add(staging, pending_frames, waves.wave_vectors());
    pending_frames = 0;
  }

  void move_to(const char* function, const Space& exec, const detail::FollowedBox& next) {
    if (next == waves.box()) return;
    collect(exec);
    waves.move_to(function, next);
  }

  detail::ListedWaves<Real> waves;
  int types;
  Communicator communicator;
  detail::ModeSums<Real, Space> sums;
  detail::FrameSums history;
  detail::DeviceArray<double, Space> rho, pending;
  detail::DeviceArray<Real, Space> selected;
  Index pending_frames = 0;
  std::vector<double> staging;
};

template <class Real, class Space>
StructureFactor<Real, Space>::StructureFactor(const detail::ModeReader& read_modes,
                                              const Space& exec, const Box& box,
                                              const StructureFactorOptions& options,
                                              const Communicator& communicator)
    : state_(communicator) {
  const char* function = "lamina::fourier::StructureFactor";
  detail::agree(communicator, function, [&](detail::SharedArguments& shared) {
    detail::ModeList modes = read_modes(function);
    detail::check_options(function, options, std::ssize(modes.vectors));
    state_.emplace(function, exec, std::move(modes), box, options, communicator);

    state_->waves.add_to(shared);
    shared.add("partial_types", options.partial_types);
    shared.add_digest("shell_edges",
                      [&](detail::Digest& digest) { digest.add(options.shell_edges); });
  });
}

template <class Real, class Space>
void StructureFactor<Real, Space>::set_box(const Space& exec, const Box& box) {
  state_->move_to("lamina::fourier::StructureFactor::set_box", exec, detail::FollowedBox(box));
}

template <class Real, class Space>
void StructureFactor<Real, Space>::follow_box(const Space& exec, const Box& box) {
  const char* function = "lamina::fourier::StructureFactor::follow_box";
  state_->move_to(function, exec, state_->waves.followed(function, box));
}

template <class Real, class Space>
void StructureFactor<Real, Space>::add(const Space& exec,
                                       const detail::ParticleData<Real>& particles) {
  const char* function = "lamina::fourier::StructureFactor::add_frame";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    const Index amplitudes = particles.amplitudes.extent[0];
    const int types = state_->types;
    detail::check_particles(function, particles);
    detail::require(types == 0 || particles.source < detail::AmplitudeOf::particle, function,
                    "particles", "without types", "partials need them");
    detail::require(types == 0 || amplitudes == types, function, "amplitudes.extent(0)", amplitudes,
                    "must equal partial_types, ", types);
    if (types > 1) state_->make_room_to_select(exec, particles.positions.extent[0]);
    state_->sums.prepare(exec, particles.positions.extent[0]);
    state_->waves.add_to(shared);
  });
  State& state = *state_;
  const Index modes = state.waves.size();
  for (int type = 0; type < std::max(state.types, 1); ++type) {
    state.sums.sum(exec, {state.rho.data() + 2 * modes * type, {}},
                   state.types > 1 ? state.select(exec, particles, type) : particles, state.waves);
  }
  if (state.communicator.size() > 1) {
    detail::sum_over_ranks(exec, state.rho, state.staging, state.communicator);
  }
  const auto count = static_cast<double>(state.communicator.sum(particles.positions.extent[0]));
  detail::for_each("lamina::fourier::add_frame", exec, modes,
                   detail::AddProducts{state.pending.data(), state.rho.data(), modes, state.types,
                                       count > 0 ? 1 / count : 0, state.pending_frames == 0});
  ++state.pending_frames;
}

template <class Real, class Space>
void StructureFactor<Real, Space>::reset() {
  state_->history.reset();
  state_->pending_frames = 0;
}

template <class Real, class Space>
Index StructureFactor<Real, Space>::frames() const {
  return state_->history.frames() + state_->pending_frames;
}

template <class Real, class Space>
std::vector<Vector> StructureFactor<Real, Space>::wave_vectors() const {
  return state_->waves.wave_vectors();
}

template <class Real, class Space>
Spectrum StructureFactor<Real, Space>::total(const Space& exec) {
  state_->collect(exec);
  return state_->history.means("lamina::fourier::StructureFactor::total", 0);
}

template <class Real, class Space>
Spectrum StructureFactor<Real, Space>::partial(const Space& exec, int a, int b) {
  const char* function = "lamina::fourier::StructureFactor::partial";
  for (const auto& [name, type] : {std::pair{"a", a}, {"b", b}}) {
    detail::require(type >= 0 && type < state_->types, function, name, type,
                    "must be a type below the partial_types that the constructor got, ",
                    state_->types);
  }
  state_->collect(exec);
  return state_->history.means(function, detail::pair_channel(std::max(a, b), std::min(a, b)));
}

LAMINA_CLASS_OF_REALS(StructureFactor);

}  // namespace lamina::fourier
