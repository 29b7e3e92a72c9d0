find_package(GTest CONFIG REQUIRED)

add_compile_definitions(GRADINA_SAVED_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/data/format-1")

# The folders mirror the source tree.
set(folders base math scene kernels train classic cpu warp)
if(GRADINA_CUDA)
    list(APPEND folders gpu)
endif()
if(NOT GRADINA_ENGINE_ONLY)
    list(APPEND folders mesh io solve project tools app fuzz)
endif()
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()
