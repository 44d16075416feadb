#pragma once

#include <lamina/core.hpp>
#include <lamina/gauge/action.hpp>
#include <lamina/gauge/force.hpp>
#include <lamina/gauge/lattice.hpp>
#include <lamina/gauge/links.hpp>
#include <lamina/gauge/momenta.hpp>
#include <lamina/gauge/paths.hpp>
#include <lamina/gauge/su3.hpp>
