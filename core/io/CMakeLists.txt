find_package(assimp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(media REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libavutil libswscale libheif libzip icu-uc)

# Assimp exports a zip_open of its own, so libzip must be linked before it.
gradina_layer(io
    PUBLIC gradina_scene gradina_mesh opencv_core
    PRIVATE gradina_vision PkgConfig::media assimp::assimp nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
