find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_library(lamina_test_support OBJECT support/activity.cpp support/main.cpp)
lamina_join_sources(lamina_test_support)
target_include_directories(lamina_test_support PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/examples)
target_include_directories(lamina_test_support SYSTEM PUBLIC ${LAMINA_RANDOM123_DIR})
target_link_libraries(lamina_test_support PUBLIC Lamina::lamina GTest::gmock GTest::gtest ZLIB::ZLIB)
target_compile_definitions(lamina_test_support PUBLIC RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released")
# Tests spend their time in the library or in the compiler, so optimise them lightly.
set(lightly $<IF:$<BOOL:${Kokkos_ENABLE_CUDA}>,-O1,-Og>)
target_compile_options(lamina_test_support PUBLIC -fopenmp-simd $<$<CONFIG:Release>:${lightly}>)

function(lamina_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lamina_test_support)
  lamina_join_sources(${name})
endfunction()

function(lamina_discover_tests name label)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    TEST_PREFIX ${label}. PROPERTIES LABELS ${label})
endfunction()

foreach(module core reduce ${LAMINA_MODULES})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  lamina_add_test_program(lamina_test_${module} ${sources})
  lamina_discover_tests(lamina_test_${module} unit)
endforeach()

lamina_add_test_program(lamina_test_fast_math adoption/fast_math.cpp)

set_source_files_properties(adoption/fast_math.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffast-math")
lamina_discover_tests(lamina_test_fast_math unit)

if(LAMINA_SIMULATED_DEVICE)
  target_sources(lamina_test_reduce PRIVATE simulated_device/launches.cpp)
endif()

if(TARGET lamina_kokkos_kernels)
  lamina_add_test_program(lamina_test_kokkos_kernels adoption/kokkos_kernels.cpp)
  target_link_libraries(lamina_test_kokkos_kernels PRIVATE lamina_kokkos_kernels)
  lamina_discover_tests(lamina_test_kokkos_kernels unit)
endif()

lamina_glob_modules(sources conformance)
lamina_add_test_program(lamina_test_conformance conformance/cases.cpp ${sources})
target_link_libraries(lamina_test_conformance PRIVATE nlohmann_json::nlohmann_json)
lamina_discover_tests(lamina_test_conformance conformance)

if(MPI_CXX_FOUND)
  lamina_glob_modules(sources mpi)
  lamina_add_test_program(lamina_test_mpi ${sources})
  foreach(ranks RANGE 1 4)
    lamina_add_mpi_test(mpi.ranks_${ranks} ${ranks} lamina_test_mpi)
  endforeach()
endif()
