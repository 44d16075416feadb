# Kokkos's headers take most of the time to compile a file. These read them less often, unless a
# tool has asked for the command of each file.

function(lamina_precompile_kokkos target)
  # nvcc has no precompiled headers, and a parent project decides for itself.
  if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_EXPORT_COMPILE_COMMANDS AND NOT Kokkos_ENABLE_CUDA
     AND NOT Kokkos_ENABLE_HIP AND NOT Kokkos_ENABLE_SYCL)
    target_precompile_headers(${target} PRIVATE <Kokkos_Core.hpp>)
  endif()
endfunction()

function(lamina_join_sources target)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# Joins each module's sources in batches, which takes a quarter off a first build. For quick rebuilds
# of one kernel, configure with -DCMAKE_UNITY_BUILD=OFF.
function(lamina_join_by_module target)
  if(CMAKE_EXPORT_COMPILE_COMMANDS OR (DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD))
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a joined source for a header, in which an unnamed namespace would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(batch_size 10)
  # The bindings take single objects of core and mpi.
  foreach(module reduce ${LAMINA_MODULES})
    file(GLOB_RECURSE sources ${module}/*.cpp)
    set(count 0)
    foreach(source IN LISTS sources)
      math(EXPR batch "${count} / ${batch_size}")
      math(EXPR count "${count} + 1")
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${module}_${batch})
    endforeach()
  endforeach()
endfunction()
