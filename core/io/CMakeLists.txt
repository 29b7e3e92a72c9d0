find_package(OpenCV CONFIG REQUIRED COMPONENTS core imgproc imgcodecs video calib3d)
find_package(assimp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(media REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale libheif libzip)

gradina_layer(io
    PUBLIC gradina_scene gradina_mesh opencv_core
    PRIVATE opencv_imgproc opencv_imgcodecs opencv_video opencv_calib3d
            assimp::assimp nlohmann_json::nlohmann_json PkgConfig::media)
