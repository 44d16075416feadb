find_package(benchmark REQUIRED)

# Looked up at every build, so that a run never carries a stale commit.
add_custom_target(lamina_bench_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake
  BYPRODUCTS commit.cpp)

lamina_glob_modules(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(lamina_bench main.cpp ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp ${sources})
target_include_directories(lamina_bench PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/unit_tests)
# The plain baselines get the library's own flags.
target_compile_options(lamina_bench PRIVATE $<TARGET_PROPERTY:lamina,COMPILE_OPTIONS>)
target_link_libraries(lamina_bench PRIVATE Lamina::lamina benchmark::benchmark)

list(LENGTH LAMINA_MODULES module_count)
if(TARGET Lamina::c AND module_count EQUAL 3)
  target_sources(lamina_bench PRIVATE c_interface.cpp)
  target_link_libraries(lamina_bench PRIVATE Lamina::c)
endif()

if(TARGET lamina_kokkos_kernels)
  target_sources(lamina_bench PRIVATE kokkos_kernels.cpp)
  target_link_libraries(lamina_bench PRIVATE lamina_kokkos_kernels)
endif()

add_test(NAME perf.every_benchmark_runs COMMAND lamina_bench --small)
set_tests_properties(perf.every_benchmark_runs PROPERTIES LABELS perf)
