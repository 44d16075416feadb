// D3Q19 lattice Boltzmann with Lees-Edwards shear; see docs/lb.md.
#pragma once

#include <lamina/core.hpp>
#include <lamina/lb/fields.hpp>
#include <lamina/lb/fluid.hpp>
#include <lamina/lb/ghost_exchange.hpp>
#include <lamina/lb/node.hpp>
#include <lamina/lb/noise.hpp>
