function(lamina_skip_fortran_test name label reason)
  add_test(NAME fortran.${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(fortran.${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

set(unit_tests core ${LAMINA_MODULES})

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  # Each compiler lays out its array descriptors in its own way, so the header must be its own.
  cmake_path(GET CMAKE_Fortran_COMPILER PARENT_PATH compiler_dir)
  find_file(LAMINA_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h
    PATHS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
      ${compiler_dir}/..
    PATH_SUFFIXES include include/flang NO_DEFAULT_PATH)
  set(missing "the Fortran compiler has no ISO_Fortran_binding.h")
else()
  set(missing "no Fortran compiler was found")
endif()

if(NOT CMAKE_Fortran_COMPILER OR NOT LAMINA_FORTRAN_BINDING_HEADER)
  message(STATUS "Lamina's Fortran module is left out: ${missing}")
  if(LAMINA_BUILD_TESTS)
    foreach(name IN LISTS unit_tests)
      lamina_skip_fortran_test(${name} unit "${missing}")
    endforeach()
    lamina_skip_fortran_test(ranks mpi "${missing}")
  endif()
  return()
endif()

# A copy, because the headers beside it would replace those of another C compiler.
configure_file(${LAMINA_FORTRAN_BINDING_HEADER} descriptor/ISO_Fortran_binding.h COPYONLY)

set(sources handles.f90 lamina.F90)
foreach(part core ${LAMINA_MODULES})
  file(GLOB part_sources CONFIGURE_DEPENDS ${part}*.f90 ${part}_arrays.c)
  list(APPEND sources ${part_sources})
endforeach()

# Not the include folder itself: pkg-config drops -I/usr/include, where Fortran does not look.
set(module_dir ${CMAKE_INSTALL_INCLUDEDIR}/lamina/fortran)
set(built_module_dir ${CMAKE_CURRENT_BINARY_DIR}/modules)

add_library(lamina_fortran STATIC ${sources})
add_library(Lamina::fortran ALIAS lamina_fortran)
set_target_properties(lamina_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
  Fortran_MODULE_DIRECTORY ${built_module_dir})
target_link_libraries(lamina_fortran PUBLIC Lamina::c)
target_include_directories(lamina_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/descriptor)
target_include_directories(lamina_fortran INTERFACE
  $<BUILD_INTERFACE:${built_module_dir}> $<INSTALL_INTERFACE:${module_dir}>)

if(LAMINA_INSTALL)
  install(TARGETS lamina_fortran EXPORT LaminaTargets)
  install(DIRECTORY ${built_module_dir}/ DESTINATION ${module_dir})
  file(RELATIVE_PATH moduledir_from_pc
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR}/lamina/fortran)
  configure_file(lamina-fortran.pc.in lamina-fortran.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lamina-fortran.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(LAMINA_BUILD_TESTS)
  add_subdirectory(tests)
endif()
