gradina_layer(cpu PUBLIC gradina_train PRIVATE gradina_kernels gradina_torch)

# The kernels are compiled once per instruction set, and one is chosen at run time.
set(fast -ffp-contract=fast -fno-trapping-math -fno-stack-protector -Wno-psabi -Wno-maybe-uninitialized -Wno-unknown-warning-option)
if(GRADINA_SANITIZE)
    list(APPEND fast -fno-sanitize=all)  # or a test would take hours
endif()
set_source_files_properties(loops_scalar.cpp PROPERTIES COMPILE_OPTIONS "${fast};-fno-tree-vectorize")
set_source_files_properties(loops_portable.cpp PROPERTIES COMPILE_OPTIONS "${fast}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    set_source_files_properties(loops_avx2.cpp PROPERTIES COMPILE_OPTIONS "${fast};-march=x86-64-v3;-mtune=generic")
    set_source_files_properties(loops_avx512.cpp PROPERTIES COMPILE_OPTIONS "${fast};-march=x86-64-v4;-mtune=generic")
endif()
