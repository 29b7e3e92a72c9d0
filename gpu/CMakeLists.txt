if(NOT CMAKE_CUDA_ARCHITECTURES)
    # Machine code runs on later minor versions too: 80 serves 8.6 and 8.9. The PTX serves what is newer than 12.0.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
endif()
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)  # the newest that nvcc knows, which holds for the headers of the kernels too

find_package(CUDAToolkit REQUIRED)
find_path(NCCL_INCLUDE_DIR nccl.h REQUIRED)
find_library(NCCL_LIBRARY NAMES nccl libnccl.so.2 REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda REQUIRED)

# Nothing names a symbol of torch_cuda: loading it is what gives ATen its CUDA operators.
gradina_layer(gpu
    PUBLIC gradina_train "-Wl,--push-state,--no-as-needed,${TORCH_CUDA_LIBRARY},--pop-state"
    PRIVATE gradina_kernels gradina_torch CUDA::cudart ${NCCL_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(gradina_gpu SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
set_target_properties(gradina_gpu PROPERTIES CUDA_RUNTIME_LIBRARY Shared UNITY_BUILD OFF)
target_compile_options(gradina_gpu PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;--expt-relaxed-constexpr;--prec-div=false;--prec-sqrt=false;--ftz=true>")
