cmake_minimum_required(VERSION 3.25)
project(Gradina VERSION 0.1.0 LANGUAGES CXX)

option(GRADINA_CUDA "Build the CUDA back end" OFF)
option(GRADINA_ENGINE_ONLY "Build only the engine, its tests and its benchmark: no OpenCV, no window" OFF)

include(cmake/settings.cmake)
include(cmake/layers.cmake)
include(cmake/torch.cmake)

# Each layer may use only those before it.
foreach(layer base math scene kernels train classic cpu)
    add_subdirectory(core/${layer})
endforeach()
add_subdirectory(tools/synthetic)
if(GRADINA_CUDA)
    add_subdirectory(gpu)
endif()
if(NOT GRADINA_ENGINE_ONLY)
    foreach(folder core/mesh core/io core/solve core/project tools app)
        add_subdirectory(${folder})
    endforeach()
endif()
add_subdirectory(benchmarks)

enable_testing()
add_subdirectory(tests)
