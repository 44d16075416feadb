#pragma once

#include <lamina/core.hpp>
#include <lamina/reduce/fixed_point.hpp>
#include <lamina/reduce/scale.hpp>
#include <lamina/reduce/sum.hpp>
