find_package(CLI11 CONFIG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_library(gl_library GL REQUIRED)
# ImGui's own package would also link SDL and Vulkan.
find_library(imgui_library imgui REQUIRED)
find_library(implot_library implot REQUIRED)
find_path(font_folder Ubuntu-R.ttf PATHS $ENV{CONDA_PREFIX}/fonts REQUIRED)

gradina_layer(app
    PUBLIC gradina_project glfw ${gl_library} ${imgui_library}
    PRIVATE gradina_cpu CLI11::CLI11 ${implot_library} ${CMAKE_DL_LIBS})
target_compile_definitions(gradina_app PUBLIC GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLCOREARB IMGUI_DEFINE_MATH_OPERATORS)
target_compile_options(gradina_app PRIVATE -O1)  # nothing here is hot, and it builds a quarter faster
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS GRADINA_VERSION="${PROJECT_VERSION}")
if(GRADINA_CUDA)
    target_link_libraries(gradina_app PRIVATE gradina_gpu)
    set_source_files_properties(devices.cpp PROPERTIES COMPILE_DEFINITIONS GRADINA_CUDA)
endif()

add_executable(gradina main.cpp)
target_link_libraries(gradina PRIVATE gradina_app)

# MPI's libraries are loaded only under a launcher, as they hook into signals and memory on loading.
find_path(mpi_include_folder mpi.h REQUIRED)
find_library(mpi_library mpi REQUIRED)
add_library(gradina_mpi MODULE mpi/main.cpp)
target_include_directories(gradina_mpi SYSTEM PRIVATE ${mpi_include_folder})
target_link_libraries(gradina_mpi PRIVATE gradina_settings ${mpi_library})
set_target_properties(gradina_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/resources)
add_dependencies(gradina gradina_mpi)

# The program looks for its files in the folder "resources" beside it.
set(resources ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/resources)
file(MAKE_DIRECTORY ${resources})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${resources}/assets SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shaders ${resources}/shaders SYMBOLIC)
file(CREATE_LINK ${font_folder} ${resources}/fonts SYMBOLIC)
file(CREATE_LINK ${solver_prefix} ${resources}/solver SYMBOLIC)
