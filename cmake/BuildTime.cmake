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
