gradina_tests(gpu gradina_gpu gradina_classic gradina_cpu gradina_synthetic)

# Stands in for the driver's library.
add_library(fake_nvml MODULE ../support/fake_nvml.cpp)
target_link_libraries(fake_nvml PRIVATE gradina_settings)
target_compile_definitions(gpu_tests PRIVATE GRADINA_FAKE_NVML="$<TARGET_FILE:fake_nvml>")
add_dependencies(gpu_tests fake_nvml)

add_executable(gpu_follower ../support/gpu_follower.cpp)
target_link_libraries(gpu_follower PRIVATE gradina_gpu gradina_classic)
target_compile_definitions(gpu_tests PRIVATE GRADINA_GPU_FOLLOWER="$<TARGET_FILE:gpu_follower>")
add_dependencies(gpu_tests gpu_follower)
