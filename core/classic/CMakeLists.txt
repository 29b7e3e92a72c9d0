gradina_layer(classic PUBLIC gradina_train PRIVATE gradina_kernels gradina_torch)

# All but the kernels' loops only hands work to LibTorch.
target_compile_options(gradina_classic PRIVATE -O1)
set_source_files_properties(cpu_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-trapping-math")
