gradina_tests(train gradina_cpu gradina_synthetic gradina_torch)
target_compile_options(train_tests PRIVATE -O1)
