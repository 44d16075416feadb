#pragma once

#include <type_traits>

#include <lamina/fourier/particles.hpp>

namespace lamina::fourier {

/// Whether forces and virials replace what their Views hold, or add to it.
enum class Write { overwrite, accumulate };

namespace detail {

struct Omitted {};

template <class Real>
struct ForceData {
  Strided<Real, 2> forces;
  Strided<Real, 2> virial;
  Strided<Real, 3> full_virials;
  Strided<Real, 2> upper_virials;
  bool has_virial = false;
  bool has_full_virials = false;
  bool has_upper_virials = false;
};

}  // namespace detail

/// Where forces go. Pass `forces`, `{forces, virial}`, `{forces, virial, particle_virials}` or
/// `{forces, {}, particle_virials}`:
/// - forces: N × 3, or N × 4 with HOOMD's energy column, which gains nothing;
/// - virial: 3 × 3, the force index first;
/// - particle_virials: N × 3 × 3, or N × 6 for xx, xy, xz, yy, yz, zz.
template <class Real, class Space>
class ForceOutputs {
 public:
  template <class Forces, class Virial = detail::Omitted, class ParticleVirials = detail::Omitted>
  ForceOutputs(const Forces& forces, const Virial& virial = {},
               const ParticleVirials& particle_virials = {}) {
    data_.forces = detail::strided<Space, Real, 2>(forces);
    if constexpr (!std::is_same_v<Virial, detail::Omitted>) {
      data_.virial = detail::strided<Space, Real, 2>(virial);
      data_.has_virial = true;
    }
    if constexpr (!std::is_same_v<ParticleVirials, detail::Omitted>) {
      if constexpr (static_cast<int>(ParticleVirials::rank) == 3) {
        data_.full_virials = detail::strided<Space, Real, 3>(particle_virials);
        data_.has_full_virials = true;
      } else {
        data_.upper_virials = detail::strided<Space, Real, 2>(particle_virials);
        data_.has_upper_virials = true;
      }
    }
  }

 private:
  friend class Plan<Real, Space>;

  detail::ForceData<Real> data_;
};

/// b = dU/ds: a number, or a rank-0 View that is read when the kernel runs.
template <class Real, class Space>
class Bias {
 public:
  template <class Source>
  Bias(const Source& bias) {
    if constexpr (std::is_arithmetic_v<Source>) {
      number_ = static_cast<double>(bias);
    } else {
      view_ = detail::strided<Space, const Real, 0>(bias).data;
      is_view_ = true;
    }
  }

 private:
  friend class Plan<Real, Space>;

  double number_ = 1;
  const Real* view_ = nullptr;
  bool is_view_ = false;
};

}  // namespace lamina::fourier
