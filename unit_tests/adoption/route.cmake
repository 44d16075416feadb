# Builds and runs an outside program that gets Lamina by one ROUTE.
cmake_minimum_required(VERSION 3.25)

set(work ${HERE}/${ROUTE})
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build_and_test project)
  cmake_path(GET project FILENAME name)
  run(${CMAKE_COMMAND} -S ${project} -B ${name} -G ${GENERATOR} -C ${HERE}/toolchain.cmake ${ARGN})
  run(${CMAKE_COMMAND} --build ${name} --parallel 2)
  run(${CMAKE_CTEST_COMMAND} --test-dir ${name} --output-on-failure --no-tests=error -R "demo|consumer")
endfunction()

set(consumer ${CMAKE_CURRENT_LIST_DIR}/consumer)
# The other routes link every module, so the two that compile Lamina again take only its core.
set(as_subproject -DROUTE=${ROUTE} -DKokkos_DIR=${KOKKOS} -DLAMINA_MODULES=)

if(ROUTE STREQUAL "moved_prefix")
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/installed)
  file(RENAME ${work}/installed ${work}/moved)
  build_and_test(${consumer} -DCMAKE_PREFIX_PATH=${work}/moved)
  build_and_test(${SOURCE}/examples -DCMAKE_PREFIX_PATH=${work}/moved)
elseif(ROUTE STREQUAL "cpack_archive")
  run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${work}/packed)
  file(GLOB archive ${work}/packed/*.tar.gz)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${work}/unpacked)
  file(REMOVE_RECURSE ${work}/packed)
  file(GLOB prefix ${work}/unpacked/*)
  build_and_test(${consumer} -DCMAKE_PREFIX_PATH=${prefix})
elseif(ROUTE STREQUAL "add_subdirectory")
  build_and_test(${consumer} ${as_subproject} -DLAMINA=${SOURCE})
else()
  # A repository of its own, so that the test sees uncommitted work and needs no history.
  file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/include ${SOURCE}/src
    DESTINATION ${work}/repository)
  set(git git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet -m Lamina)
  build_and_test(${consumer} ${as_subproject} -DLAMINA=file://${work}/repository)
endif()
