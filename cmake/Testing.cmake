# Lists FOLDER/<module>*.cpp for the modules that are being built.
function(lamina_glob_modules result folder)
  set(patterns core reduce ${LAMINA_MODULES})
  list(TRANSFORM patterns REPLACE "(.+)" "${folder}/\\1*.cpp")
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds a test that runs TARGET on RANKS ranks of this host, however few cores it has.
function(lamina_add_mpi_test name ranks target)
  add_test(NAME ${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${target}> ${ARGN})
  set(environment OMP_NUM_THREADS=1 OMP_PROC_BIND=false
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  set_tests_properties(${name} PROPERTIES
    LABELS mpi PROCESSORS ${ranks} TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# The yardstick of the reductions. Trilinos and upstream name its target differently.
find_package(KokkosKernels QUIET)
if(KokkosKernels_FOUND)
  add_library(lamina_kokkos_kernels INTERFACE)
  target_link_libraries(lamina_kokkos_kernels INTERFACE
    $<TARGET_NAME_IF_EXISTS:KokkosKernels::all_libs> $<TARGET_NAME_IF_EXISTS:Kokkos::kokkoskernels>)
endif()
