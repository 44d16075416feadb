# What pip installs. A shared Kokkos travels along, since its folder may be this checkout.
install(TARGETS ${libraries} DESTINATION lamina)
install(DIRECTORY ${package}/_core DESTINATION lamina)
install(DIRECTORY lamina DESTINATION . PATTERN __pycache__ EXCLUDE)

get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
if(kokkos_type STREQUAL SHARED_LIBRARY)
  install(CODE [[
    set(kokkos "$<TARGET_FILE_DIR:Kokkos::kokkoscore>")
    file(GET_RUNTIME_DEPENDENCIES MODULES "$<TARGET_FILE:_core>" DIRECTORIES ${kokkos}
      RESOLVED_DEPENDENCIES_VAR needed UNRESOLVED_DEPENDENCIES_VAR unresolved
      CONFLICTING_DEPENDENCIES_PREFIX conflicting PRE_INCLUDE_REGEXES kokkos PRE_EXCLUDE_REGEXES .)
    foreach(library IN LISTS needed)
      cmake_path(GET library FILENAME name)
      file(REAL_PATH ${library} file)
      file(INSTALL ${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/lamina TYPE PROGRAM RENAME ${name})
    endforeach()
  ]])
endif()
