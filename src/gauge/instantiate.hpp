#pragma once

#include "core/backend.hpp"

/// Expands to LAMINA_INSTANCE(Real, Space), which the file defines, for all that is compiled.
#define LAMINA_GAUGE_INSTANCES LAMINA_FOR_EACH_SPACE(LAMINA_GAUGE_INSTANCES_ON)
#define LAMINA_GAUGE_INSTANCES_ON(Space) \
  LAMINA_INSTANCE(float, Space) LAMINA_INSTANCE(double, Space)
