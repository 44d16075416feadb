# Each binding is one shared library that holds its own copy of the kernels, and no MPI. It exports
# only its own names, which also hides a static Kokkos.
set(LAMINA_KERNEL_OBJECTS "$<FILTER:$<TARGET_OBJECTS:lamina>,EXCLUDE,/mpi/transport>")

add_library(lamina_bindings OBJECT
  common/arguments.cpp common/packing.cpp common/runtime.cpp common/staging.cpp)
set_target_properties(lamina_bindings PROPERTIES POSITION_INDEPENDENT_CODE ON)
lamina_join_sources(lamina_bindings)
target_compile_features(lamina_bindings PUBLIC cxx_std_20)
target_include_directories(lamina_bindings PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
target_link_libraries(lamina_bindings PUBLIC Kokkos::kokkos ${LAMINA_KERNEL_LIBRARIES})
if(LAMINA_SIMULATED_DEVICE)
  target_link_libraries(lamina_bindings PUBLIC lamina_simulated_device)
endif()

# Kokkos runs a hook of the kernels when it stops, so they must stay loaded.
function(lamina_make_self_contained target exports)
  target_sources(${target} PRIVATE ${LAMINA_KERNEL_OBJECTS})
  add_dependencies(${target} lamina)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:lamina_bindings>)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
    INSTALL_RPATH "$ORIGIN;$<TARGET_FILE_DIR:Kokkos::kokkoscore>")
endfunction()

if(LAMINA_BUILD_C)
  add_subdirectory(c)
  if(NOT LAMINA_SIMULATED_DEVICE)
    add_subdirectory(fortran)
  endif()
  if(fourier IN_LIST LAMINA_MODULES)
    add_subdirectory(lammps)
  endif()
endif()
if(LAMINA_BUILD_PYTHON)
  add_subdirectory(python)
endif()
