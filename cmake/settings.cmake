# Compiler settings for the whole project.

# The engine alone must also build with a rented GPU machine's compiler, so it keeps to what GCC 13 has of C++23.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT GRADINA_ENGINE_ONLY)
    message(FATAL_ERROR "Gradina needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. ./run installs it.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Most of a small file's build and lint time goes on standard headers, so files are compiled in batches. Names in
# anonymous namespaces must therefore differ within a folder.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on: the hot kernels have none.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

add_library(gradina_settings INTERFACE)
target_include_directories(gradina_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gradina_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Werror;-Wno-missing-field-initializers;-Wno-subobject-linkage;-fno-math-errno>")

if(GRADINA_SANITIZE STREQUAL fuzz)
    set(sanitizer -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
elseif(GRADINA_SANITIZE STREQUAL threads)
    set(sanitizer -fsanitize=thread)
endif()
if(GRADINA_SANITIZE)
    # Clang's warnings are the linter's business.
    target_compile_options(gradina_settings INTERFACE ${sanitizer} -O1 -gline-tables-only -w)
    target_link_options(gradina_settings INTERFACE ${sanitizer})
endif()
