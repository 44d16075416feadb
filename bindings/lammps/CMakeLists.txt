# Builds alone against an installed Lamina, or as a part of Lamina.
cmake_minimum_required(VERSION 4.4)
if(NOT TARGET Lamina::c)
  project(LaminaLammps LANGUAGES CXX)
  find_package(Lamina REQUIRED COMPONENTS fourier)
  include(GNUInstallDirs)
  option(LAMINA_BUILD_TESTS "Add the plug-in's tests" ON)
  option(LAMINA_INSTALL "Generate install rules" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  enable_testing()
endif()

set(LAMINA_LAMMPS "" CACHE PATH
  "Build the plug-in for this LAMMPS: its prefix, Python environment, source tree or build folder")
set(LAMINA_LAMMPS_MPI "" CACHE PATH "The folder of that LAMMPS's mpi.h, if it cannot be told")
set(LAMINA_LAMMPS_SIZES smallbig CACHE STRING "That LAMMPS's integer sizes: smallbig or bigbig")

# Where scripts/setup/lammps installs.
cmake_path(SET lammps_deps NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../build/deps/lammps)
# A simulated device is far too slow for whole programs.
set(has_tests FALSE)
if(LAMINA_BUILD_TESTS AND NOT LAMINA_SIMULATED_DEVICE)
  set(has_tests TRUE)
endif()

set(lammps_root "${LAMINA_LAMMPS}")
if(NOT lammps_root AND has_tests AND EXISTS ${lammps_deps}/wheel/set-up)
  set(lammps_root ${lammps_deps}/wheel)
endif()

if(lammps_root)
  include(LocateLammps.cmake)
  lamina_locate_lammps("${lammps_root}")
  message(STATUS "Plug-in for LAMMPS ${lammps_version}: ${lammps_headers}, mpi.h in ${lammps_mpi}")

  add_library(lamina_lammps MODULE fix_lamellar.cpp metadynamics.cpp order_parameter.cpp
    output_file.cpp plugin.cpp ranks.cpp restart_record.cpp settings.cpp umbrella.cpp)
  # LAMMPS loads the files in LAMMPS_PLUGIN_PATH whose names end in plugin.so.
  set_target_properties(lamina_lammps PROPERTIES PREFIX "" OUTPUT_NAME laminaplugin
    INSTALL_RPATH "$ORIGIN/.." INSTALL_RPATH_USE_LINK_PATH ON)
  target_compile_features(lamina_lammps PRIVATE cxx_std_20)
  string(TOUPPER "${LAMINA_LAMMPS_SIZES}" sizes)
  target_compile_definitions(lamina_lammps PRIVATE LAMMPS_${sizes} OMPI_SKIP_MPICXX
    MPICH_SKIP_MPICXX LAMINA_LAMMPS_VERSION="${lammps_version}")
  target_include_directories(lamina_lammps SYSTEM PRIVATE ${lammps_headers} ${lammps_mpi})
  # LAMMPS and its MPI are not linked: their symbols come from the program that loads the plug-in.
  target_link_libraries(lamina_lammps PRIVATE Lamina::c)

  # A plug-in that was built only for the tests is not installed.
  if(LAMINA_INSTALL AND LAMINA_LAMMPS)
    install(TARGETS lamina_lammps DESTINATION ${CMAKE_INSTALL_LIBDIR}/lammps)
    install(DIRECTORY diblock DESTINATION ${CMAKE_INSTALL_DATADIR}/lamina/lammps)
  endif()
endif()

if(has_tests)
  add_subdirectory(tests)
endif()
