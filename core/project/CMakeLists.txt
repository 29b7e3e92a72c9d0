find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

gradina_layer(project
    PUBLIC gradina_classic gradina_mesh gradina_io gradina_solve
    PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::xxhash)
target_compile_options(gradina_project PRIVATE -O1)  # nothing here is hot, and it builds a quarter faster
