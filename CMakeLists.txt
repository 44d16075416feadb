cmake_minimum_required(VERSION 4.4)
project(Lamina VERSION 0.2.0 DESCRIPTION "Simulation kernels on Kokkos" LANGUAGES CXX)

set(LAMINA_MODULES "fourier;lb;gauge" CACHE STRING "Physics modules to build")
option(LAMINA_BUILD_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(LAMINA_BUILD_EXAMPLES "Build the examples even without the tests" OFF)
option(LAMINA_BUILD_C "Build the C library, and on it the Fortran module and the LAMMPS plug-in" ${PROJECT_IS_TOP_LEVEL})
option(LAMINA_BUILD_PYTHON "Build the Python package; it needs nanobind and all modules" OFF)
option(LAMINA_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})

foreach(module IN LISTS LAMINA_MODULES)
  if(NOT module MATCHES "^(fourier|lb|gauge)$")
    message(FATAL_ERROR "LAMINA_MODULES names '${module}', but the modules are fourier, lb and gauge")
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The C++ is C++20, where nvcc stops, and has no modules.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 23)

# pip has no presets, so it gets here what the preset "host" gives.
if(SKBUILD)
  list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/build/deps/default/usr)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-m(arch|cpu)=")
    string(APPEND CMAKE_CXX_FLAGS " -march=native")
  endif()
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/BuildTime.cmake)

# nvcc takes only an older GCC as its host compiler.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT Kokkos_ENABLE_CUDA
   AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Lamina needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

# GCC 12, under nvcc, reports overlapping copies that are not there in std::string's operator+.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

# Each is a folder of src, and a header of include/lamina with its folder.
set(LAMINA_COMPONENTS core reduce ${LAMINA_MODULES})
if(MPI_CXX_FOUND)
  list(APPEND LAMINA_COMPONENTS mpi)
endif()
add_subdirectory(src)

if(LAMINA_SIMULATED_DEVICE)
  add_subdirectory(unit_tests/simulated_device)
endif()

if(LAMINA_BUILD_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
endif()

if(LAMINA_BUILD_C)
  enable_language(C)
endif()
if(LAMINA_BUILD_C OR LAMINA_BUILD_PYTHON)
  add_subdirectory(bindings)
endif()

if(LAMINA_INSTALL)
  include(cmake/Install.cmake)
endif()

if(LAMINA_BUILD_TESTS)
  add_subdirectory(unit_tests)
  if(LAMINA_BUILD_C)
    add_subdirectory(bindings/c/tests)
  endif()
  # A simulated device is far too slow for whole programs.
  if(NOT LAMINA_SIMULATED_DEVICE)
    add_subdirectory(examples)
    add_subdirectory(unit_tests/adoption)
    add_subdirectory(perf_tests)
    add_subdirectory(bindings/python/tests)
  endif()
elseif(LAMINA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
