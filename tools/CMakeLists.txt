# The synthetic/ folder is a library of its own, which the engine uses too.

add_library(gradina_tools STATIC stump.cpp sample.cpp video.cpp)
target_link_libraries(gradina_tools PUBLIC gradina_synthetic PRIVATE gradina_mesh opencv_core opencv_videoio)

add_executable(make_video main.cpp)
target_link_libraries(make_video PRIVATE gradina_tools)
