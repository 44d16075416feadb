#pragma once

#include <lamina/core.hpp>
#include <lamina/gauge/action.hpp>
#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/files.hpp>
#include <lamina/gauge/flow.hpp>
#include <lamina/gauge/force.hpp>
#include <lamina/gauge/hmc.hpp>
#include <lamina/gauge/lattice.hpp>
#include <lamina/gauge/links.hpp>
#include <lamina/gauge/momenta.hpp>
#include <lamina/gauge/observables.hpp>
#include <lamina/gauge/paths.hpp>
#include <lamina/gauge/site_order.hpp>
#include <lamina/gauge/su3.hpp>
