find_package(nlohmann_json CONFIG REQUIRED)
find_library(x11_library X11 REQUIRED)
find_library(xtest_library Xtst REQUIRED)

# Drives the real window, for tests and benchmarks.
add_library(gradina_robot STATIC ../support/robot.cpp ../support/virtual_screen.cpp)
target_link_libraries(gradina_robot PUBLIC gradina_app PRIVATE ${x11_library} ${xtest_library} ${CMAKE_DL_LIBS})
set_source_files_properties(../support/virtual_screen.cpp PROPERTIES
    COMPILE_DEFINITIONS GRADINA_DISPLAY_PREFIX="${PROJECT_SOURCE_DIR}/.pixi/envs/display")

gradina_tests(app gradina_robot gradina_tools nlohmann_json::nlohmann_json)
target_compile_options(app_tests PRIVATE -O0)

find_program(mpirun_program mpirun REQUIRED)
target_compile_definitions(app_tests PRIVATE GRADINA_MPIRUN="${mpirun_program}" GRADINA_PROGRAM="$<TARGET_FILE:gradina>")
add_dependencies(app_tests gradina)
