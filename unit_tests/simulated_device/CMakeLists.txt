# Gives the library a GPU's lanes, teams and staging on the host. It is for tests alone.
find_package(Boost REQUIRED COMPONENTS context)
add_library(lamina_simulated_device INTERFACE)
target_include_directories(lamina_simulated_device INTERFACE ${PROJECT_SOURCE_DIR}/unit_tests)
target_compile_definitions(lamina_simulated_device INTERFACE LAMINA_SIMULATED_DEVICE)
target_link_libraries(lamina_simulated_device INTERFACE Boost::context)
target_sources(lamina PRIVATE teams.cpp)
target_link_libraries(lamina PUBLIC lamina_simulated_device)
