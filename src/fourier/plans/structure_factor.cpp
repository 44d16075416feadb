#include <lamina/fourier/structure_factor.hpp>

#include <algorithm>
#include <cmath>

#include "core/ranks/agreement.hpp"
#include "fourier/modes/mode_sums.hpp"

namespace lamina::fourier {
namespace detail {

/// Sums are kept in channels of K numbers: the total, then one for each pair of types a ≥ b.
KOKKOS_INLINE_FUNCTION Index pair_channel(Index a, Index b) { return 1 + a * (a + 1) / 2 + b; }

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

  KOKKOS_FUNCTION void operator()(Index j, Index& place, bool is_final) const {
    const std::uint32_t own = type_of(particles, j);
    if (own != type && own < particles.amplitudes.extent[0]) return;
    if (is_final) {
      for (int axis = 0; axis < 3; ++axis) rows[4 * place + axis] = particles.positions(j, axis);
      rows[4 * place + 3] = Kokkos::bit_cast<Real>(Wide<std::uint32_t, sizeof(Real) / 4>{{own}});
    }
    ++place;
  }

  Real* rows;
  ParticleData<Real> particles;
  std::uint32_t type;
};

/// The sums over all frames, on the host.
class FrameSums {
 public:
  FrameSums(Index modes, const StructureFactorOptions& options)
      : modes_(modes),
        channels_(pair_channel(options.partial_types, 0)),
        edges_(options.shell_edges),
        shells_(std::max<Index>(0, std::ssize(edges_) - 1)) {
    reset();
  }

  Index size() const { return channels_ * modes_; }
  Index frames() const { return frames_; }

  void reset() {
    frames_ = 0;
    by_mode_.assign(size(), 0);
    by_shell_.assign(channels_ * shells_, 0);
    lengths_.assign(shells_, 0);
    counts_.assign(shells_, 0);
  }

  /// Adds the channels of some frames that had the same box.
  void add(const std::vector<double>& channels, Index frames, const ModeList& list,
           const FollowedBox& box) {
    frames_ += frames;
    for (Index i = 0; i < size(); ++i) by_mode_[i] += channels[i];
    for (Index mode = 0; mode < modes_ && shells_ > 0; ++mode) {
      const Vector q = wave_vector(list, box, mode);
      const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
      // Vectors of equal length on an edge all go above it, however their lengths round.
      const auto above = std::upper_bound(edges_.begin(), edges_.end(), length * (1 + 1e-12));
      if (above == edges_.begin() || above == edges_.end()) continue;
      const Index shell = above - edges_.begin() - 1;
      counts_[shell] += frames;
      lengths_[shell] += static_cast<double>(frames) * length;
      for (Index channel = 0; channel < channels_; ++channel) {
        by_shell_[channel * shells_ + shell] += channels[channel * modes_ + mode];
      }
    }
  }

  Spectrum means(const char* function, Index channel) const {
    require(frames_ > 0, function, "frames", frames_, "add a frame first");
    Spectrum spectrum{std::vector<double>(modes_), {}};
    for (Index mode = 0; mode < modes_; ++mode) {
      spectrum.values[mode] = by_mode_[channel * modes_ + mode] / static_cast<double>(frames_);
    }
    for (Index i = 0; i < shells_; ++i) {
      Shell& shell = spectrum.shells.emplace_back(Shell{edges_[i], edges_[i + 1], counts_[i]});
      if (shell.count == 0) continue;
      shell.q = lengths_[i] / static_cast<double>(shell.count);
      shell.mean = by_shell_[channel * shells_ + i] / static_cast<double>(shell.count);
    }
    return spectrum;
  }

 private:
  Index modes_;
  Index channels_;
  std::vector<double> edges_;
  Index shells_;
  Index frames_ = 0;
  std::vector<double> by_mode_, by_shell_, lengths_;
  std::vector<Index> counts_;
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
      : modes(std::move(list)),
        box(first_box),
        frame(function, box, modes),
        types(options.partial_types),
        communicator(ranks),
        sums(exec, modes),
        history(std::ssize(modes.vectors), options),
        rho("modes", exec, 2 * std::ssize(modes.vectors) * std::max(types, 1)),
        pending("structure_factor", exec, history.size()) {
    if (communicator.size() > 1) staging.reserve(rho.size());
  }

  void make_room_to_select(const Space& exec, Index count) {
    // Room to spare, so that a count that drifts upwards soon stops allocating.
    if (selected.size() < 4 * count) selected = {"selected", exec, 4 * (count + count / 4)};
  }

  detail::ParticleData<Real> select(const Space& exec, const detail::ParticleData<Real>& particles,
                                    std::uint32_t type) {
    const Index count = particles.positions.extent[0];
    Index found = 0;
    Kokkos::parallel_scan("lamina::fourier::select_type",
                          Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(exec, 0, count),
                          detail::SelectType<Real>{selected.data(), particles, type}, found);
    return {{selected.data(), {found, 4}, {4, 1}}, {}, particles.amplitudes, true};
  }

  /// Moves the frames since the last change of box from the device into the history.
  void collect(const Space& exec) {
    if (pending_frames == 0) return;
    pending.read(exec, staging);
    history.add(staging, pending_frames, modes, box);
    pending_frames = 0;
  }

  void move_to(const char* function, const Space& exec, const detail::FollowedBox& next) {
    if (next == box) return;
    frame = {function, next, modes};
    collect(exec);
    box = next;
  }

  detail::ModeList modes;
  detail::FollowedBox box;
  detail::Frame<Real> frame;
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
    add_to(shared, state_->modes);
    state_->box.add_to(shared);
    shared.add("partial_types", options.partial_types);
    shared.add_digest("shell_edges",
                      [&](detail::Digest& digest) { digest.add(options.shell_edges); });
  });
}

template <class Real, class Space>
StructureFactor<Real, Space>::StructureFactor(StructureFactor&&) noexcept = default;
template <class Real, class Space>
auto StructureFactor<Real, Space>::operator=(StructureFactor&&) noexcept
    -> StructureFactor& = default;
template <class Real, class Space>
StructureFactor<Real, Space>::~StructureFactor() = default;

template <class Real, class Space>
void StructureFactor<Real, Space>::set_box(const Space& exec, const Box& box) {
  state_->move_to("lamina::fourier::StructureFactor::set_box", exec, detail::FollowedBox(box));
}

template <class Real, class Space>
void StructureFactor<Real, Space>::follow_box(const Space& exec, const Box& box) {
  const char* function = "lamina::fourier::StructureFactor::follow_box";
  state_->move_to(function, exec, follow(function, state_->modes, state_->box, box));
}

template <class Real, class Space>
void StructureFactor<Real, Space>::add(const Space& exec,
                                       const detail::ParticleData<Real>& particles) {
  const char* function = "lamina::fourier::StructureFactor::add_frame";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    const Index amplitudes = particles.amplitudes.extent[0];
    const int types = state_->types;
    detail::check_particles(function, particles);
    detail::require(types == 0 || amplitudes == types, function, "amplitudes.extent(0)", amplitudes,
                    "must equal partial_types, ", types);
    if (types > 1) state_->make_room_to_select(exec, particles.positions.extent[0]);
    state_->box.add_to(shared);
  });
  State& state = *state_;
  const Index modes = std::ssize(state.modes.vectors);
  for (int type = 0; type < std::max(state.types, 1); ++type) {
    state.sums.sum(exec, {state.rho.data() + 2 * modes * type, {}},
                   state.types > 1 ? state.select(exec, particles, type) : particles, state.frame);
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
  return detail::wave_vectors(state_->modes, state_->box);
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
                    "must be a type below partial_types, ", state_->types);
  }
  state_->collect(exec);
  return state_->history.means(function, detail::pair_channel(std::max(a, b), std::min(a, b)));
}

#define LAMINA_INSTANTIATE(Space)               \
  template class StructureFactor<float, Space>; \
  template class StructureFactor<double, Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::fourier
