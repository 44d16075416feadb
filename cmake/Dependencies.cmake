if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
  if(Kokkos_VERSION VERSION_LESS 4.5)
    message(FATAL_ERROR "Lamina needs Kokkos 4.5 or later, but ${Kokkos_DIR} holds ${Kokkos_VERSION}")
  endif()
endif()

find_package(ZLIB REQUIRED)
find_path(LAMINA_RANDOM123_DIR Random123/philox.h REQUIRED)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(LAMINA_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
endif()
