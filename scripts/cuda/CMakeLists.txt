# Lamina's own build, with nvcc as its compiler and a stand-in for a CUDA Kokkos.
# scripts/compile-cuda runs it.
cmake_minimum_required(VERSION 4.4)
project(LaminaCudaCheck LANGUAGES CXX)

string(REPLACE "sm_" "" capability "${ARCHITECTURE}")
include(CudaHeaders.cmake)
find_package(Kokkos REQUIRED)
copy_headers_with_cuda(${PROJECT_BINARY_DIR}/kokkos ${capability})
set_target_properties(Kokkos::kokkos PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/kokkos INTERFACE_LINK_LIBRARIES "")

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CUDA_ARCHITECTURES ${capability}-real)
enable_language(CUDA)
# Nothing is run, and optimising would take most of the time.
set(CMAKE_CUDA_FLAGS_RELEASE "-O0 -DNDEBUG --Ofast-compile=max")
set(CMAKE_CUDA_STANDARD 20)
add_compile_options(--extended-lambda -Werror=all-warnings -Xcompiler=-fopenmp,-Wall,-Wextra,-Werror)

set(CMAKE_REQUIRE_FIND_PACKAGE_MPI ON)
set(Kokkos_ENABLE_CUDA ON)
add_subdirectory(../.. lamina)
get_target_property(sources lamina SOURCES)
set_source_files_properties(${sources} TARGET_DIRECTORY lamina PROPERTIES LANGUAGE CUDA)
if(NOT JOINS_SOURCES)
  set_target_properties(lamina PROPERTIES UNITY_BUILD OFF)
endif()
