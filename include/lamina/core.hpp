#pragma once

#include <lamina/version.h>
#include <lamina/core/communicator.hpp>
#include <lamina/core/decomposition.hpp>
#include <lamina/core/error.hpp>
#include <lamina/core/index.hpp>
#include <lamina/core/interruption.hpp>
#include <lamina/core/scalar.hpp>
