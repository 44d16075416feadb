#pragma once

#include <functional>

#include <lamina/lamina.h>

#include <lamina/core/communicator.hpp>

/// For the library that holds the MPI: gives the context the ranks that `make` returns.
extern "C" lamina_status lamina_detail_use_ranks(const char* function, lamina_context* context,
                                                 const std::function<lamina::Communicator()>& make);
