find_package(PkgConfig REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

# Assimp exports a zip_open of its own, so libzip must be linked before it.
add_library(gradina_parsers OBJECT ../support/parsers.cpp)
target_link_libraries(gradina_parsers PUBLIC PkgConfig::zip gradina_app gradina_cpu gradina_kernels gradina_torch)
target_compile_options(gradina_parsers PRIVATE -O0)

gradina_tests(fuzz gradina_parsers)

# Only a sanitized build can link it.
add_executable(fuzz_parser EXCLUDE_FROM_ALL ../support/fuzz_entry.cpp)
target_link_libraries(fuzz_parser PRIVATE gradina_parsers)
target_link_options(fuzz_parser PRIVATE -fsanitize=fuzzer)
