find_package(OpenCV CONFIG REQUIRED COMPONENTS core imgproc features2d flann calib3d)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

gradina_layer(solve
    PUBLIC gradina_io
    PRIVATE gradina_torch opencv_imgproc opencv_features2d opencv_flann opencv_calib3d nlohmann_json::nlohmann_json sqlite3)
set_source_files_properties(nearest_on_device.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # LibTorch's headers are slow
