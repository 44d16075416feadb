# Every installation of Kokkos has the headers of all backends; five generated ones choose among them.

function(copy_headers_with_cuda copy capability)
  get_target_property(folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
  find_path(original KokkosCore_config.h PATHS ${folders} NO_DEFAULT_PATH NO_CACHE REQUIRED)

  file(READ ${original}/impl/Kokkos_NvidiaGpuArchitectures.hpp known)
  if(NOT known MATCHES "defined\\((KOKKOS_ARCH_[A-Z]+${capability})\\)")
    message(FATAL_ERROR "Kokkos ${Kokkos_VERSION} does not know the architecture sm_${capability}")
  endif()

  set(add_to_KokkosCore_config.h
    "#define KOKKOS_ENABLE_CUDA\n#define KOKKOS_ENABLE_CUDA_LAMBDA\n#define ${CMAKE_MATCH_1}")
  set(add_to_KokkosCore_Config_DeclareBackend.hpp "#include <decl/Kokkos_Declare_CUDA.hpp>")
  set(add_to_KokkosCore_Config_FwdBackend.hpp "#include <fwd/Kokkos_Fwd_CUDA.hpp>")
  set(add_to_KokkosCore_Config_SetupBackend.hpp "#include <setup/Kokkos_Setup_Cuda.hpp>")
  set(add_to_desul/atomics/Config.hpp "#define DESUL_ATOMICS_ENABLE_CUDA")

  # Both ways of copying leave an unchanged file's date alone, so that nothing is compiled twice.
  file(GLOB_RECURSE headers RELATIVE ${original} ${original}/*)
  foreach(header IN LISTS headers)
    if(DEFINED add_to_${header})
      file(READ ${original}/${header} text)
      file(CONFIGURE OUTPUT ${copy}/${header} CONTENT "@text@\n${add_to_${header}}\n" @ONLY)
    else()
      cmake_path(GET header PARENT_PATH folder)
      file(COPY ${original}/${header} DESTINATION ${copy}/${folder})
    endif()
  endforeach()
endfunction()
