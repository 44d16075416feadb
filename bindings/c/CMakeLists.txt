set(sources context.cpp reduce.cpp)
foreach(module IN LISTS LAMINA_MODULES)
  file(GLOB module_sources CONFIGURE_DEPENDS ${module}*.cpp)
  list(APPEND sources ${module_sources})
endforeach()

function(lamina_add_c_library name)
  add_library(lamina_${name} SHARED ${ARGN})
  add_library(Lamina::${name} ALIAS lamina_${name})
  set_target_properties(lamina_${name} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(LAMINA_INSTALL)
    install(TARGETS lamina_${name} EXPORT LaminaTargets)
  endif()
endfunction()

lamina_add_c_library(c ${sources})
lamina_make_self_contained(lamina_c ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
lamina_precompile_kokkos(lamina_c)
target_include_directories(lamina_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(MPI_CXX_FOUND)
  lamina_add_c_library(c_mpi mpi.cpp)
  # From the archive it takes the transport and the Communicator, which need no Kokkos.
  target_link_libraries(lamina_c_mpi PUBLIC lamina_c PRIVATE $<BUILD_INTERFACE:lamina>)
  target_include_directories(lamina_c_mpi PRIVATE ${PROJECT_SOURCE_DIR}/bindings)
  target_link_options(lamina_c_mpi PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
  set_target_properties(lamina_c_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "$ORIGIN")
  set(mpi_library "-Wl,--push-state,--as-needed,-llamina_c_mpi,--pop-state")
endif()

if(LAMINA_INSTALL)
  install(FILES include/lamina/lamina.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lamina)
  foreach(module IN LISTS LAMINA_MODULES)
    install(FILES include/lamina/c/${module}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lamina/c)
  endforeach()
  file(RELATIVE_PATH includedir_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(lamina.pc.in lamina.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lamina.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
