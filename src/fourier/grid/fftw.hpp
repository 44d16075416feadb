// The transform on the host, an axis at a time. That skips the lines that hold no listed wave, and
// Kokkos shares out the others, so that the bits do not depend on the number of threads.
#pragma once

#include <memory>
#include <mutex>

#include <fftw3.h>

#include "fourier/grid/transform.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct Fftw {
  using Complex = fftwf_complex;
  using Plan = fftwf_plan_s;
  static constexpr auto plan_to_complex = fftwf_plan_many_dft_r2c;
  static constexpr auto plan_to_real = fftwf_plan_many_dft_c2r;
  static constexpr auto plan_complex = fftwf_plan_many_dft;
  static constexpr auto to_complex = fftwf_execute_dft_r2c;
  static constexpr auto to_real = fftwf_execute_dft_c2r;
  static constexpr auto complex = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan_s;
  static constexpr auto plan_to_complex = fftw_plan_many_dft_r2c;
  static constexpr auto plan_to_real = fftw_plan_many_dft_c2r;
  static constexpr auto plan_complex = fftw_plan_many_dft;
  static constexpr auto to_complex = fftw_execute_dft_r2c;
  static constexpr auto to_real = fftw_execute_dft_c2r;
  static constexpr auto complex = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// FFTW's planner serves one thread at a time.
inline std::mutex fftw_planner;

template <class Real>
class AxisByAxis {
  using Library = Fftw<Real>;
  using Complex = typename Library::Complex;
  using Plan = std::shared_ptr<typename Library::Plan>;

 public:
  /// Lines start on this many bytes, as a plan serves only arrays of one alignment.
  static constexpr int line_alignment = 16;
  static int pitch_for(int length) {
    constexpr int step = line_alignment / sizeof(Complex);
    return ceil_div(length / 2 + 1, step) * step;
  }

  AxisByAxis(const Extents& size, const Extents& largest, Direction direction)
      : size_(size),
        largest_y_(largest[1]),
        pitch_(pitch_for(size[0])),
        is_forward_(direction == Direction::to_spectrum) {
    // FFTW_ESTIMATE times nothing, so its choice repeats, and it never touches these arrays.
    alignas(line_alignment) Real nodes[2];
    alignas(line_alignment) Complex waves[2];
    along_x_ = is_forward_
                   ? planned(Library::plan_to_complex, 1, &size[0], size[1], nodes, nullptr, 1,
                             size[0], waves, nullptr, 1, pitch_, FFTW_ESTIMATE | FFTW_DESTROY_INPUT)
                   : planned(Library::plan_to_real, 1, &size[0], size[1], waves, nullptr, 1, pitch_,
                             nodes, nullptr, 1, size[0], FFTW_ESTIMATE);
    const auto along = [&](int axis, int stride) {
      return planned(Library::plan_complex, 1, &size[axis],
                     std::min(pitch_, (largest[0] + 4) / 4 * 4), waves, nullptr, stride, 1, waves,
                     nullptr, stride, 1, is_forward_ ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    };
    along_y_ = along(1, pitch_);
    along_z_ = along(2, pitch_ * size[1]);
  }

  template <class Space>
  void operator()(const Space& exec, Real* nodes, Real* spectrum, char* /*work*/) const {
    auto* waves = reinterpret_cast<Complex*>(spectrum);
    const auto each = [&](int count, const auto& body) {
      Kokkos::parallel_for("lamina::fourier::transform", Kokkos::RangePolicy<Space>(exec, 0, count),
                           body);
    };
    const auto transform_along_z = [&] {
      each(2 * largest_y_ + 1, [&](int i) {
        Complex* lines = waves + Index{pitch_} * ((i - largest_y_ + size_[1]) % size_[1]);
        Library::complex(along_z_.get(), lines, lines);
      });
    };
    if (!is_forward_) transform_along_z();
    each(size_[2], [&](int z) {
      Real* real_plane = nodes + Index{z} * size_[0] * size_[1];
      Complex* plane = waves + Index{z} * pitch_ * size_[1];
      if (is_forward_) Library::to_complex(along_x_.get(), real_plane, plane);
      Library::complex(along_y_.get(), plane, plane);
      if (!is_forward_) Library::to_real(along_x_.get(), plane, real_plane);
    });
    if (is_forward_) transform_along_z();
  }

 private:
  template <class Planner, class... Arguments>
  static Plan planned(Planner planner, Arguments... arguments) {
    std::unique_lock lock(fftw_planner);
    auto* plan = planner(arguments...);
    lock.unlock();
    require(plan != nullptr, "lamina::fourier", "FFTW's plan", "null",
            "it cannot transform this grid");
    return Plan(plan, [](auto* done) {
      const std::scoped_lock while_destroying(fftw_planner);
      Library::destroy(done);
    });
  }

  Extents size_;
  int largest_y_;
  int pitch_;
  bool is_forward_;
  Plan along_x_, along_y_, along_z_;
};

template <class Real, class Space>
requires runs_on_host<Space>
void plan_transform(Transform<Real, Space>& transform, const Extents& size, const Extents& largest,
                    Direction direction) {
  transform.pitch = AxisByAxis<Real>::pitch_for(size[0]);
  transform.run = AxisByAxis<Real>(size, largest, direction);
}

}  // namespace lamina::fourier::detail
