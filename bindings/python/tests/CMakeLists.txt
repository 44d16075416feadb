file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "test_(.*)\\.py" "python.\\1" name ${file})
  if(NOT LAMINA_BUILD_PYTHON)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo
      "${name} is skipped. It lacks the package: see docs/python.md")
    set_tests_properties(${name} PROPERTIES LABELS python SKIP_REGULAR_EXPRESSION "is skipped")
    continue()
  endif()
  add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${file}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # pytest gives 5 if it has skipped the whole file.
  set_tests_properties(${name} PROPERTIES LABELS python TIMEOUT 600 SKIP_RETURN_CODE 5 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;LAMINA_MPIEXEC=${MPIEXEC_EXECUTABLE}")
endforeach()
