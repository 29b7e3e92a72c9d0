# gradina_torch: LibTorch's ATen, from the environment or from a PyTorch wheel named in CMAKE_PREFIX_PATH.
# Its own CMake package is not used: it overrides the CUDA architectures and compiler flags.

find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)

add_library(gradina_torch INTERFACE)
target_include_directories(gradina_torch SYSTEM INTERFACE ${TORCH_INCLUDE_DIR})
# With this, only the operators that a file names are declared, which makes it several times quicker to compile.
target_compile_definitions(gradina_torch INTERFACE AT_PER_OPERATOR_HEADERS)
target_link_libraries(gradina_torch INTERFACE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
