include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lamina)

install(TARGETS lamina EXPORT LaminaTargets)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/lamina)
install(FILES ${PROJECT_BINARY_DIR}/include/lamina/version.h DESTINATION ${header_dir})
foreach(component IN LISTS LAMINA_COMPONENTS)
  install(FILES include/lamina/${component}.hpp DESTINATION ${header_dir})
  install(DIRECTORY include/lamina/${component} DESTINATION ${header_dir} OPTIONAL)
endforeach()
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(EXPORT LaminaTargets NAMESPACE Lamina:: DESTINATION ${package_dir})

configure_package_config_file(cmake/LaminaConfig.cmake.in LaminaConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(LaminaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/LaminaConfig.cmake ${PROJECT_BINARY_DIR}/LaminaConfigVersion.cmake
  DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()

# What must be built before an install.
add_custom_target(lamina_libraries)
foreach(library lamina lamina_c lamina_c_mpi lamina_fortran lamina_lammps)
  if(TARGET ${library})
    add_dependencies(lamina_libraries ${library})
  endif()
endforeach()
