if(NOT GRADINA_ENGINE_ONLY)
    add_executable(export_benchmark export_benchmark.cpp)
    target_link_libraries(export_benchmark PRIVATE gradina_io gradina_synthetic)
endif()
