# Gives the library a GPU's lanes, teams and staging on the host. It is for tests alone.
find_package(Boost REQUIRED COMPONENTS context)
target_sources(lamina PRIVATE teams.cpp)
target_include_directories(lamina PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/unit_tests>)
target_compile_definitions(lamina PUBLIC LAMINA_SIMULATED_DEVICE)
target_link_libraries(lamina PRIVATE Boost::context)
