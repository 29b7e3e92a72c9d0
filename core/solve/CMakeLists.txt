find_package(nlohmann_json CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

gradina_layer(solve
    PUBLIC gradina_io
    PRIVATE gradina_torch gradina_vision nlohmann_json::nlohmann_json sqlite3)
set_source_files_properties(nearest_on_device.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # LibTorch's headers are slow
