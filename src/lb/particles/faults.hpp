// Kernels cannot throw. They leave word of a bad point, and the next call that sees it throws.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/device_array.hpp"
#include "lb/grid/numbering.hpp"

namespace lamina::lb::detail {

enum class Fault : std::uint8_t {
  none,
  position,
  velocity,
  force,
  mass,
  friction,
  too_strong,
  blown_up,
  crowd
};

struct FaultNote {
  std::uint64_t* word;

  KOKKOS_FORCEINLINE_FUNCTION void raise(Fault fault, std::uint32_t point) const {
    // The first fault is the cause of later ones, and a spoilt fluid matters most.
    if (fault != Fault::crowd && Kokkos::atomic_load(word) != 0) return;
    Kokkos::atomic_store(word, std::uint64_t{point} << 8 | static_cast<std::uint64_t>(fault));
  }
};

template <class Space>
class Faults {
 public:
  Faults() : word_(allocate_pinned<std::uint64_t, Space>("lamina::lb::faults", 1)) { word_(0) = 0; }

  FaultNote note() const { return FaultNote{word_.data()}; }

  /// Throws, once, if a kernel that has run by now met a fault. It waits only then.
  void report(std::string_view function, const Space& exec, bool is_own = false) const {
    if (Kokkos::atomic_load(word_.data()) == 0) return;
    exec.fence("lamina::lb::fault");
    const std::uint64_t word = std::exchange(word_(0), 0);
    const auto fault = static_cast<Fault>(word & 0xFF);
    constexpr std::array reasons{
        "",
        "its position is not finite, or beyond 2^31, so it was left out",
        "its velocity is not finite, so it was left out",
        "its force is not finite, so it was left out",
        "its mass is not positive, so it was left out",
        "its friction is negative or not finite, so it was left out",
        "its force on the fluid is over 4 times the density, so it was left out",
        "the fluid around it has blown up",
        "the particles there are too crowded for their friction, and the fluid is spoilt: n "
        "particles a node are stable "
        "only while friction * (n / density + 1 / mass) is below about 2"};
    fail_as(fault >= Fault::too_strong ? ErrorKind::blow_up : ErrorKind::bad_argument, function,
            is_own ? "the call is done, but for its point"
                   : "this call did nothing, because of an earlier call's point",
            word >> 8, reasons[static_cast<int>(fault)]);
  }

 private:
  PinnedView<std::uint64_t, Space> word_;
};

}  // namespace lamina::lb::detail
