find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(plumed plumed HINTS ${lammps_deps}/conda/bin NO_CACHE)

# Adds lammps.ENGINE.CASE, which runs test_CASE.py. If LACKING says anything, the
# test is skipped with those words.
function(lamina_add_lammps_test engine case program lacking)
  set(name lammps.${engine}.${case})
  if(NOT TARGET lamina_lammps)
    set(lacking "a LAMMPS to build the plug-in for: set LAMINA_LAMMPS, or run scripts/setup/lammps")
  elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*address")
    set(lacking "a build without the address sanitizer, which LAMMPS cannot load")
  elseif(NOT Python3_FOUND)
    set(lacking "Python 3.10 or later")
  elseif(NOT EXISTS "${program}")
    set(lacking "the program lmp of this LAMMPS: see docs/lammps.md")
  endif()

  if(lacking)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "${name} is skipped. It lacks ${lacking}")
    set_tests_properties(${name} PROPERTIES LABELS lammps SKIP_REGULAR_EXPRESSION "is skipped")
    return()
  endif()
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v test_${case}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment LAMINA_LMP=${program} LAMINA_PLUGIN=$<TARGET_FILE:lamina_lammps>
    LAMINA_MPIEXEC=${lammps_mpiexec} LAMINA_PLUMED=${plumed} OMP_NUM_THREADS=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  set_tests_properties(${name} PROPERTIES LABELS lammps TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

set(short_cases forces boxes runs restart files bad_input)
set(long_cases melt free_energy)

# The wheel has MPI and conda-forge's build has none. The long cases run only once.
if(LAMINA_LAMMPS)
  set(parallel own)
  set(serial own)
  set(serial_program "${lammps_program}")
else()
  set(parallel wheel)
  set(serial conda)
  set(serial_program ${lammps_deps}/conda/bin/lmp)
  foreach(case IN LISTS short_cases)
    lamina_add_lammps_test(wheel ${case} "${lammps_program}" "")
  endforeach()
endif()

foreach(case IN LISTS short_cases long_cases)
  lamina_add_lammps_test(${serial} ${case} "${serial_program}" "")
endforeach()

if(NOT plumed)
  set(lacks_plumed "PLUMED: put it on PATH, or run scripts/setup/lammps")
endif()
lamina_add_lammps_test(${serial} plumed "${serial_program}" "${lacks_plumed}")

if(NOT lammps_mpiexec)
  set(lacks_mpi "the mpiexec of this LAMMPS")
endif()
lamina_add_lammps_test(${parallel} ranks "${lammps_program}" "${lacks_mpi}")
set_tests_properties(lammps.${parallel}.ranks PROPERTIES PROCESSORS 2)
