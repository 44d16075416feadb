// The shapes of the reductions' kernels on each backend.
#pragma once

#include "core/backend.hpp"

namespace lamina::detail {

template <class Space>
struct ReduceTuning {
  static constexpr bool is_device = Backend<Space>::is_device;

  static constexpr int team_size = is_device ? 256 : 1;
  /// Rows whose loads a thread issues before it adds any.
  static constexpr int vector_rows_in_flight = is_device ? 2 : 4;
  static constexpr int table_rows_in_flight = is_device ? 2 : 1;
  /// What one work item scales.
  static constexpr int scale_bytes = is_device ? 16 : 16384;
};

}  // namespace lamina::detail
