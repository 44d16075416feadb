#pragma once

#include <string_view>

#include "lb/particles/sorting.hpp"
#include "lb/particles/spreading.hpp"

namespace lamina::lb::detail {

/// The calls that take points, with their scratch. All are collective; on one rank none waits.
template <class Real, class Space>
class Coupling {
 public:
  using Storage = FluidStorage<Real, Space>;

  void interpolate(std::string_view function, const Space& exec, Storage& storage,
                   const AnyArray<2>& velocities, const PointReader& points);
  void spread(std::string_view function, const Space& exec, Storage& storage,
              const PointReader& points);
  /// Writes the drags, and spreads their opposites.
  void drag(std::string_view function, const Space& exec, Storage& storage,
            const AnyArray<2>& drags, const PointReader& particles);

  Index bytes() const;

  Faults<Space> faults;

 private:
  struct Sampled {
    PointReader points;
    Interpolation<Real> fluid;
  };

  Sampled sample(std::string_view function, const Space& exec, Storage& storage,
                 const PointReader& given);
  void sample_block(const Space& exec, const Storage& storage);
  /// Fills in the samples that other ranks hold, and serves them likewise.
  void trade_samples(std::string_view function, const Space& exec, const Storage& storage,
                     const ByRank<Letter<Real>>& asked);
  void sample_nodes(const Space& exec, const Storage& storage, const PointReader& points,
                    std::span<const Letter<Real>> letters, const Outbox<Real>& outbox,
                    Sample<Real>* samples, bool skips_own = false) const;
  /// Calls launch(depositor), and takes what that sends to the ranks that it is for.
  template <class Launch>
  void deposit(std::string_view function, const Space& exec, Storage& storage, Index points,
               const Launch& launch);
  Depositor<Real> make_room(std::string_view function, const Space& exec, Storage& storage,
                            Index shares);

  PointSorter<Space> sorter_;
  Post<Real, Space> post_;
  DeviceArray<Sample<Real>, Space> samples_, block_samples_, samples_for_others_;
  DeviceArray<Reply<Real>, Space> replies_;
  DeviceArray<std::uint64_t, Space> crowd_cells_;
  std::uint64_t rounds_ = 0;
};

}  // namespace lamina::lb::detail
