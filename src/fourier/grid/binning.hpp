// Sorts the particles into bins of nodes, in three kernels: count, share out the room, and place.
// The order within a bin differs from run to run. Nothing that follows depends on it.
#pragma once

#include <cstdint>

#include "core/launch.hpp"
#include "core/simd/team_atomics.hpp"
#include "fourier/ladder/ladder.hpp"
#include "fourier/particles/particle_reader.hpp"
#include "reduce/column_sums.hpp"

namespace lamina::fourier::detail {

/// Its position in nodes from the corner of its bin, and its amplitude in `Census::unit`s.
template <class Real>
struct alignas(wide_bytes) Binned {
  Real position[3];
  Real amplitude;
};

/// Particles of one bin that one team takes.
struct alignas(wide_bytes) Chunk {
  int bin, first, count;
};

/// What the kernels learn of the particles.
struct Census {
  double unit;
  /// No amplitude is beyond 2^top_level units.
  int top_level;
  int chunks;
  bool is_finite;
  /// Whether the sum at a node may need more than 64 bits.
  bool is_crowded;
};

/// Counts that the kernels add to, and leave at 0.
struct Tally {
  std::uint64_t claimed;  ///< chunks in the upper half, particles in the lower
  unsigned most_in_bin;
  /// The upper half of the largest |amplitude| as a double. NaN counts as the largest.
  unsigned largest_bits;
  unsigned arrivals;
};

/// From positions to bins. In double, since float would lose digits to high indices and far images.
struct BinMap {
  template <class Real>
  struct Place {
    int bin;
    Real within[3];
    bool is_finite;
  };

  /// Two kernels must agree on the bin to the last bit, so no rounding is left to the compiler.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Place<Real> of(Real x, Real y, Real z) const {
    constexpr double rounding_shift = 0x1.8p52;
    Place<Real> place{0, {}, true};
    LAMINA_UNROLL
    for (int i = 2; i >= 0; --i) {
      const double(&row)[4] = to_fraction[i];
      const double turns =
          Kokkos::fma(row[0], double{x},
                      Kokkos::fma(row[1], double{y}, Kokkos::fma(row[2], double{z}, row[3])));
      const double wrapped = turns - ((turns + rounding_shift) - rounding_shift);
      place.is_finite &= wrapped == wrapped;
      const double centred = Kokkos::abs(wrapped) <= 0.5 ? wrapped : 0;
      const double node = Kokkos::fma(centred, size[i], size[i] / 2);
      const int bin = static_cast<int>(node * per_bin[i]);
      place.bin = place.bin * bins[i] + bin;
      place.within[i] = static_cast<Real>(node - bin * bin_size[i]);
    }
    return place;
  }

  /// A matrix, with the shift as its last column.
  double to_fraction[3][4];
  double size[3];
  double bin_size[3];
  /// Just under 1 / bin_size, so that the far face of the grid falls in the last bin.
  double per_bin[3];
  int bins[3];
};

/// What the kernels share. A team takes `span` particles. If there are few enough bins it counts
/// them in scratch, and claims its room in each bin at once.
template <class Real, class Space>
struct Binning {
  using V = Value<Real, Space>;
  static constexpr int lanes = width_v<V>;
  static constexpr int threads = Tuning<Real, Space>::pick(1, 256, 256);
  static constexpr int held = Tuning<Real, Space>::pick(1, 4, 2);
  static constexpr int batch_size = held * threads * lanes;

  static bool counts_in_scratch(Index bins) { return !Backend<Space>::is_device || bins <= 4096; }
  static Index span_for(Index bins) {
    const Index least = Tuning<Real, Space>::pick(8192, 2048, 2048);
    return ceil_div(counts_in_scratch(bins) ? std::max(least, bins) : least, batch_size) *
           batch_size;
  }

  /// One thread's particles. Those past the end have an amplitude of 0.
  struct Held {
    int bin[held * lanes];
    Real within[3][held * lanes];
    Real amplitude[held * lanes];  ///< NaN if the position is not finite
  };

  /// Calls visit(j, particles, i) for the team's particles j.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_particle(const Team<Space>& team,
                                                     const Visit& visit) const {
    const Index end = Kokkos::min(reader.count(), (team.league_rank() + 1) * span);
    for (Index first = team.league_rank() * span + team.team_rank(); first < end;
         first += batch_size) {
      const auto batch = reader.template read<V, held>(first, threads * lanes);
      Held own;
      LAMINA_UNROLL
      for (int p = 0; p < held; ++p) {
        Real r[4][lanes];
        for (int axis = 0; axis < 3; ++axis) store_pack(r[axis], batch.position[p][axis]);
        store_pack(r[3], batch.amplitude[p]);
        for (int lane = 0; lane < lanes; ++lane) {
          const auto place = map.of(r[0][lane], r[1][lane], r[2][lane]);
          own.bin[p * lanes + lane] = place.bin;
          for (int axis = 0; axis < 3; ++axis)
            own.within[axis][p * lanes + lane] = place.within[axis];
          own.amplitude[p * lanes + lane] =
              place.is_finite ? r[3][lane] : Kokkos::Experimental::quiet_NaN_v<Real>;
        }
      }
      LAMINA_UNROLL
      for (int i = 0; i < held * lanes; ++i) {
        const Index j = first + i / lanes * threads * lanes + i % lanes;
        if (j < end) visit(j, own, i);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int* offsets_of(const Team<Space>& team) const {
    return team_offsets + Index{team.league_rank()} * scratch_bins;
  }

  ParticleReader<Real> reader;
  BinMap map;
  Index span;
  int teams;
  int bins;
  /// `bins`, or 0 if they are counted in place.
  int scratch_bins;
  int* counts;  ///< left at 0
  int* starts;
  /// Where each team's particles start within each bin.
  int* team_offsets;
  /// Σ amplitude² of each team.
  double* squares;
  Tally* tally;
  Census* census;
};

template <class Real, class Space>
struct CountParticles : Binning<Real, Space> {
  using Base = Binning<Real, Space>;
  using Columns = ColumnSums<Space, Base::threads, 1>;

  std::size_t scratch() const {
    return Columns::scratch + scratch_bytes<double>(Base::threads) + scratch_bytes<unsigned>(1) +
           scratch_bytes<int>(this->scratch_bins);
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    const Columns column_sums(team);
    auto* squares = team_scratch<double>(team, Base::threads);
    auto* team_largest = team_scratch<unsigned>(team, 1);
    int* own_counts = team_scratch<int>(team, this->scratch_bins);
    for (int bin = thread; bin < this->scratch_bins; bin += Base::threads) own_counts[bin] = 0;
    if (thread == 0) *team_largest = 0;
    team.team_barrier();

    double square = 0;
    unsigned largest = 0;
    this->for_each_particle(team, [&](Index /*j*/, const typename Base::Held& own, int i) {
      const double size = Kokkos::abs(double{own.amplitude[i]});
      square += size * size;
      largest =
          Kokkos::max(largest, static_cast<unsigned>(Kokkos::bit_cast<std::uint64_t>(size) >> 32));
      if (this->scratch_bins > 0) {
        add_in_team<Space>(own_counts + own.bin[i], 1);
      } else {
        Kokkos::atomic_add(this->counts + own.bin[i], 1);
      }
    });
    squares[thread] = square;
    max_in_team<Space>(team_largest, largest);
    const double* total = column_sums(squares, Base::threads, 1, 1);
    if (thread == 0) {
      this->squares[team.league_rank()] = *total;
      Kokkos::atomic_max(&this->tally->largest_bits, *team_largest);
    }
    for (int bin = thread; bin < this->scratch_bins; bin += Base::threads) {
      const int count = own_counts[bin];
      this->offsets_of(team)[bin] =
          count > 0 ? Kokkos::atomic_fetch_add(this->counts + bin, count) : 0;
    }
  }
};

/// Gives each bin its room and cuts it into chunks. The last team takes the census.
template <class Real, class Space>
struct ShareOutRoom : Binning<Real, Space> {
  using Base = Binning<Real, Space>;
  using Columns = ColumnSums<Space, Base::threads, 1>;
  static constexpr int bins_per_team = Tuning<Real, Space>::pick(1024, 256, 256);

  struct Claim {
    int particles, chunks, most_in_bin;
  };
  static constexpr std::size_t scratch = Columns::scratch + scratch_bytes<Claim>(1);

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Columns column_sums(team);
    Claim& claim = *team_scratch<Claim>(team, 1);
    const int first = team.league_rank() * bins_per_team + team.team_rank();
    const int end = Kokkos::min(this->bins, (team.league_rank() + 1) * bins_per_team);
    if (team.team_rank() == 0) claim = {};
    team.team_barrier();
    for (int bin = first; bin < end; bin += Base::threads) {
      const int count = this->counts[bin];
      add_in_team<Space>(&claim.particles, count);
      add_in_team<Space>(&claim.chunks, chunks_of(count));
      max_in_team<Space>(&claim.most_in_bin, count);
    }
    team.team_barrier();
    if (team.team_rank() == 0) {
      const std::uint64_t before = Kokkos::atomic_fetch_add(
          &this->tally->claimed, static_cast<std::uint64_t>(claim.chunks) << 32 | claim.particles);
      Kokkos::atomic_max(&this->tally->most_in_bin, static_cast<unsigned>(claim.most_in_bin));
      claim = {static_cast<int>(before), static_cast<int>(before >> 32), 0};
    }
    team.team_barrier();
    for (int bin = first; bin < end; bin += Base::threads) cut(bin, claim);

    if (!is_last_team(team, &this->tally->arrivals, ceil_div(this->bins, bins_per_team))) return;
    const double squares = *column_sums(this->squares, this->teams, 1, 1);
    if (team.team_rank() == 0) take_census(squares);
  }

  KOKKOS_FORCEINLINE_FUNCTION int chunks_of(int count) const {
    return count > 0 ? (count - 1) / chunk + 1 : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void cut(int bin, Claim& claim) const {
    int left = this->counts[bin];
    this->counts[bin] = 0;
    int first = this->starts[bin] = add_in_team<Space>(&claim.particles, left);
    Chunk* next = chunks + add_in_team<Space>(&claim.chunks, chunks_of(left));
    for (int parts = chunks_of(left); parts > 0; --parts) {
      const int count = left / parts;
      *next++ = {bin, first, count};
      first += count;
      left -= count;
    }
  }

  KOKKOS_FUNCTION void take_census(double squares) const {
    const auto count = static_cast<double>(this->reader.count());
    const std::uint64_t largest_bits = Kokkos::atomic_exchange(&this->tally->largest_bits, 0U);
    const double largest = Kokkos::bit_cast<double>((largest_bits + 1) << 32);
    const double most_in_bin = Kokkos::atomic_exchange(&this->tally->most_in_bin, 0U);
    Census found{};
    found.chunks =
        static_cast<int>(Kokkos::atomic_exchange(&this->tally->claimed, std::uint64_t{0}) >> 32);
    found.is_finite = largest_bits < 0x7FEFFFFF;
    // The bounds matter only if the squares have left the range of a double.
    found.unit =
        Kokkos::clamp(unit_over_rms * Kokkos::sqrt(squares / count), largest * 0x1p-16, largest);
    found.unit = found.is_finite ? Kokkos::max(found.unit, 0x1p-1000) : 1;
    found.top_level = found.is_finite && largest > found.unit
                          ? 1 + static_cast<int>(Kokkos::logb(largest / found.unit))
                          : 0;
    found.is_crowded =
        sizeof(Real) == 8 &&
        Kokkos::min(count, most_in_bin * bins_around_node) * (largest / found.unit) * 0x1p-62 >
            1.0 / (std::int64_t{1} << least_fraction_bits<Real>);
    *this->census = found;
  }

  Chunk* chunks;
  int chunk;
  double bins_around_node;
};

template <class Real, class Space>
struct PlaceParticles : Binning<Real, Space> {
  using Base = Binning<Real, Space>;

  std::size_t scratch() const { return scratch_bytes<int>(this->scratch_bins); }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    int* next = team_scratch<int>(team, this->scratch_bins);
    for (int bin = team.team_rank(); bin < this->scratch_bins; bin += Base::threads)
      next[bin] = this->starts[bin] + this->offsets_of(team)[bin];
    const bool is_finite = this->census->is_finite;
    const double per_unit = 1 / this->census->unit;
    team.team_barrier();
    this->for_each_particle(team, [&](Index j, const typename Base::Held& own, int i) {
      const int place = this->scratch_bins > 0
                            ? add_in_team<Space>(next + own.bin[i], 1)
                            : Kokkos::atomic_fetch_add(this->starts + own.bin[i], 1);
      binned[place] = {{own.within[0][i], own.within[1][i], own.within[2][i]},
                       is_finite ? static_cast<Real>(per_unit * own.amplitude[i]) : 0};
      if (places != nullptr) places[j] = place;
    });
  }

  Binned<Real>* binned;
  /// Where each particle went, if that is wanted.
  int* places;
};

}  // namespace lamina::fourier::detail
