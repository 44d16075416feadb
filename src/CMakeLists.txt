list(TRANSFORM LAMINA_COMPONENTS APPEND "/*.cpp" OUTPUT_VARIABLE folders)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})

foreach(module IN LISTS LAMINA_MODULES)
  string(TOUPPER ${module} name)
  set(LAMINA_HAS_${name} ON)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/cmake/version.h.in ${PROJECT_BINARY_DIR}/include/lamina/version.h)

add_library(lamina ${sources})
add_library(Lamina::lamina ALIAS lamina)
set_target_properties(lamina PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
lamina_precompile_kokkos(lamina)
lamina_join_by_module(lamina)
target_compile_features(lamina PUBLIC cxx_std_20)
target_include_directories(lamina
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(lamina SYSTEM PRIVATE ${LAMINA_RANDOM123_DIR})
target_link_libraries(lamina PUBLIC Kokkos::kokkos PRIVATE ${LAMINA_KERNEL_LIBRARIES})
if(FFTW3_FOUND)
  target_include_directories(lamina SYSTEM PRIVATE ${FFTW3_INCLUDE_DIR})
  target_compile_definitions(lamina PRIVATE LAMINA_HAS_FFTW)
endif()
if(LAMINA_HAS_CUFFT)
  target_compile_definitions(lamina PRIVATE LAMINA_HAS_CUFFT)
endif()
# A parent's fast-math would remove the checks for NaN and reorder the sums.
target_compile_options(lamina PRIVATE -fno-fast-math)
# None of these changes a result; they let the compiler inline and vectorise the host loops.
target_compile_options(lamina PRIVATE -fopenmp-simd -fno-math-errno -fno-semantic-interposition)

if(MPI_CXX_FOUND)
  target_link_libraries(lamina PUBLIC MPI::MPI_CXX)
  target_compile_definitions(lamina PUBLIC LAMINA_HAS_MPI)
endif()
