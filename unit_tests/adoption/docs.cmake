# Every block of C++, C or Fortran in the manual must be a run of lines from code that the tests compile.
# So must every block of a tutorial be from a program that they run.
cmake_minimum_required(VERSION 4.4)

function(read_without_spacing path result)
  file(READ ${path} text)
  string(REGEX REPLACE "[ \n]+" " " text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources ${SOURCE}/examples/*.?pp ${SOURCE}/unit_tests/*.?pp
  ${SOURCE}/examples/*.c ${SOURCE}/examples/*.f90 ${SOURCE}/bindings/*.c ${SOURCE}/bindings/*.f90
  ${SOURCE}/examples/*.py ${SOURCE}/bindings/in.*)
set(code "")
foreach(source IN LISTS sources)
  read_without_spacing(${source} text)
  string(APPEND code " ${text}")
endforeach()

file(GLOB pages ${SOURCE}/README.md ${SOURCE}/docs/*.md ${SOURCE}/docs/tutorials/*.md)
set(blocks 0)
foreach(page IN LISTS pages)
  read_without_spacing(${page} text)
  set(languages "cpp|c|fortran")
  if(page MATCHES "/docs/tutorials/")
    set(languages "python|lammps")
  endif()
  while(text MATCHES "```(${languages})( [^`]*)```(.*)")
    set(text "${CMAKE_MATCH_3}")
    string(FIND "${code}" "${CMAKE_MATCH_2}" position)
    if(position EQUAL -1)
      message(SEND_ERROR "${page} has code that is in no example or test:${CMAKE_MATCH_2}")
    endif()
    math(EXPR blocks "${blocks} + 1")
  endwhile()
endforeach()
if(blocks EQUAL 0)
  message(SEND_ERROR "found no C++ block in the manual")
endif()
