# Tests of Lamina as another project meets it.

# Outside builds use this build's compiler and flags, unoptimised, since only linking is in doubt.
file(CONFIGURE OUTPUT toolchain.cmake CONTENT [[
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE FILEPATH "")
set(CMAKE_CXX_FLAGS "@CMAKE_CXX_FLAGS@" CACHE STRING "")
set(CMAKE_DISABLE_FIND_PACKAGE_MPI "@CMAKE_DISABLE_FIND_PACKAGE_MPI@" CACHE BOOL "")
]] @ONLY)

set(routes add_subdirectory fetch_content)
if(LAMINA_INSTALL)
  list(APPEND routes moved_prefix cpack_archive one_module)
endif()
# The C and Fortran examples use every module.
list(LENGTH LAMINA_MODULES module_count)
if(LAMINA_INSTALL AND TARGET Lamina::c AND module_count EQUAL 3)
  list(APPEND routes pkg_config_c)
  set(pkg_config_c_options -DPACKAGE=lamina -DCOMPILER=${CMAKE_C_COMPILER} "-DFLAGS=${CMAKE_C_FLAGS}")
  if(TARGET Lamina::fortran)
    list(APPEND routes pkg_config_fortran)
    set(pkg_config_fortran_options -DPACKAGE=lamina-fortran -DCOMPILER=${CMAKE_Fortran_COMPILER}
      "-DFLAGS=${CMAKE_Fortran_FLAGS}")
  endif()
endif()
foreach(route IN LISTS routes)
  add_test(NAME install.${route} COMMAND ${CMAKE_COMMAND} -DROUTE=${route}
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DKOKKOS=${Kokkos_DIR}
    -DGENERATOR=${CMAKE_GENERATOR} -DHERE=${CMAKE_CURRENT_BINARY_DIR} ${${route}_options}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/route.cmake)
  set_tests_properties(install.${route} PROPERTIES LABELS install)
endforeach()

function(lamina_add_compile_test name)
  add_library(lamina_${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(lamina_${name} PRIVATE Lamina::lamina)
  target_compile_options(lamina_${name} PRIVATE -O0)
  set_target_properties(lamina_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME install.${name}
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target lamina_${name} --parallel 2)
  set_tests_properties(install.${name} PROPERTIES LABELS install RUN_SERIAL ON)
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX "/detail/")
if(NOT MPI_CXX_FOUND)
  list(REMOVE_ITEM headers lamina/mpi.hpp)
endif()
set(sources "")
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
lamina_add_compile_test(each_header_compiles_alone ${sources})

lamina_add_compile_test(misuse_gets_a_readable_error misuse.cpp)
set_tests_properties(install.misuse_gets_a_readable_error PROPERTIES PASS_REGULAR_EXPRESSION
  "error[^\n]*does not have the rank.*error[^\n]*element type is not.*error[^\n]*must not be const")

add_test(NAME unit.docs_quote_compiled_code
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/docs.cmake)
add_test(NAME unit.folders_are_small_and_layered
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layout.cmake)
set_tests_properties(unit.docs_quote_compiled_code unit.folders_are_small_and_layered PROPERTIES LABELS unit)

add_test(NAME example.options COMMAND ${CMAKE_COMMAND} -DPROGRAMS=${PROJECT_BINARY_DIR}/examples
  "-DMODULES=${LAMINA_MODULES}" -DWORK=${CMAKE_CURRENT_BINARY_DIR}/example_options
  -P ${CMAKE_CURRENT_SOURCE_DIR}/example_options.cmake)
set_tests_properties(example.options PROPERTIES LABELS example)

if(gauge IN_LIST LAMINA_MODULES)
  add_test(NAME example.hmc_chains COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hmc_chains
    $<TARGET_FILE:lamina_example_hmc> ${PROJECT_SOURCE_DIR}/unit_tests/released)
  set_tests_properties(example.hmc_chains PROPERTIES LABELS example TIMEOUT 300)
endif()

# A plug-in shares its program's Kokkos only if that is a shared library.
get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
if(kokkos_type STREQUAL "SHARED_LIBRARY")
  add_library(lamina_plugin MODULE plugin/plugin.cpp)
  target_link_libraries(lamina_plugin PRIVATE Lamina::lamina)
  # With exported symbols, GCC's unique ones would keep the plug-in loaded anyway.
  target_link_options(lamina_plugin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin/exports.map)
  add_executable(lamina_plugin_host plugin/main.cpp)
  target_link_libraries(lamina_plugin_host PRIVATE Kokkos::kokkos ${CMAKE_DL_LIBS})
  add_test(NAME unit.a_plugin_may_be_unloaded COMMAND lamina_plugin_host $<TARGET_FILE:lamina_plugin>)
  set_tests_properties(unit.a_plugin_may_be_unloaded PROPERTIES LABELS unit)
endif()

# The outside program is also compiled here, so that the linters see it.
add_library(lamina_consumer OBJECT consumer/main.cpp)
target_link_libraries(lamina_consumer PRIVATE Lamina::lamina)

add_test(NAME install.deps_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/deps_test.sh)
add_test(NAME install.adapt_libraries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/adapt_libraries_test.sh)
set_tests_properties(install.deps_script install.adapt_libraries PROPERTIES LABELS install SKIP_RETURN_CODE 77)
