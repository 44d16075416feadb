#pragma once

#include <lamina/core.hpp>
#include <lamina/fourier/box.hpp>
#include <lamina/fourier/forces.hpp>
#include <lamina/fourier/metadynamics.hpp>
#include <lamina/fourier/one_call.hpp>
#include <lamina/fourier/particles.hpp>
#include <lamina/fourier/phase.hpp>
#include <lamina/fourier/plan.hpp>
#include <lamina/fourier/potentials.hpp>
#include <lamina/fourier/structure_factor.hpp>
