// Compiles a template whose last parameter is the execution space, for each space of the library.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define LAMINA_FOR_EACH_SPACE(EXPAND, ...)            \
  EXPAND(Kokkos::DefaultExecutionSpace, __VA_ARGS__); \
  EXPAND(Kokkos::DefaultHostExecutionSpace, __VA_ARGS__)
#else
#define LAMINA_FOR_EACH_SPACE(EXPAND, ...) EXPAND(Kokkos::DefaultExecutionSpace, __VA_ARGS__)
#endif

#define LAMINA_CLASS_ON(Space, Name, ...) template class Name<__VA_ARGS__ __VA_OPT__(, ) Space>
#define LAMINA_FUNCTION_ON(Space, name, ...) \
  template decltype(name<__VA_ARGS__, Space>) name<__VA_ARGS__, Space>

/// The template's name, then its arguments before the space.
#define LAMINA_CLASS(...) LAMINA_FOR_EACH_SPACE(LAMINA_CLASS_ON, __VA_ARGS__)
#define LAMINA_FUNCTION(...) LAMINA_FOR_EACH_SPACE(LAMINA_FUNCTION_ON, __VA_ARGS__)

/// For a template of <Real, Space>.
#define LAMINA_CLASS_OF_REALS(Name) \
  LAMINA_CLASS(Name, float);        \
  LAMINA_CLASS(Name, double)
#define LAMINA_FUNCTION_OF_REALS(name) \
  LAMINA_FUNCTION(name, float);        \
  LAMINA_FUNCTION(name, double)
