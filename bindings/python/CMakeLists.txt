# The package is put together in python/lamina of the build folder, and installed from there.
set(package ${PROJECT_BINARY_DIR}/python/lamina)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${package})

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE
  src/arrays.cpp src/call.cpp src/module.cpp src/reduce.cpp
  src/fourier.cpp src/potentials.cpp src/structure_factor.cpp
  src/gauge_dynamics.cpp src/gauge_ensembles.cpp  src/gauge_fields.cpp src/gauge_files.cpp
  src/lb_fields.cpp src/lb_fluid.cpp src/lb_suspension.cpp)
lamina_make_self_contained(_core ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
lamina_join_sources(_core)
add_library(cpu_check MODULE src/cpu_check.cpp)
set(libraries _core cpu_check)

set(mpi_vendor "")
if(MPI_CXX_FOUND)
  # Under the names that mpi4py gives them. With any other MPI, Lamina borrows mpi4py's collectives.
  include(CheckCXXSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_CXX)
  check_cxx_symbol_exists(OPEN_MPI mpi.h LAMINA_MPI_IS_OPEN_MPI)
  check_cxx_symbol_exists(MPICH_NAME mpi.h LAMINA_MPI_IS_MPICH)
  if(LAMINA_MPI_IS_OPEN_MPI)
    set(mpi_vendor "Open MPI")
  elseif(LAMINA_MPI_IS_MPICH)
    set(mpi_vendor MPICH)
  endif()
  nanobind_add_module(_mpi NB_SUPPRESS_WARNINGS NOMINSIZE src/mpi.cpp)
  target_link_libraries(_mpi PRIVATE lamina)
  target_link_options(_mpi PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
  set_target_properties(_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  list(APPEND libraries _mpi)
endif()
target_compile_definitions(_core PRIVATE LAMINA_MPI_VENDOR="${mpi_vendor}")

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lamina
  lamina/*.py lamina/py.typed)
foreach(module IN LISTS modules)
  add_custom_command(OUTPUT ${package}/${module} DEPENDS lamina/${module} COMMAND
    ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/lamina/${module} ${package}/${module})
endforeach()
list(TRANSFORM modules PREPEND ${package}/)

# Making the stubs loads the module. The toolkit's stand-in serves where there is no GPU driver.
if(TARGET CUDA::cuda_driver)
  set(driver LD_PRELOAD=$<TARGET_FILE:CUDA::cuda_driver>)
endif()
add_custom_command(OUTPUT ${package}/_core/__init__.pyi DEPENDS ${libraries} ${modules}
  COMMAND ${CMAKE_COMMAND} -E env ${driver} ${Python_EXECUTABLE} -B -m nanobind.stubgen --quiet
    --recursive --import ${PROJECT_BINARY_DIR}/python --module lamina._core --output-dir ${package})
add_custom_target(lamina_python ALL DEPENDS ${package}/_core/__init__.pyi)

if(SKBUILD)
  include(Wheel.cmake)
endif()
