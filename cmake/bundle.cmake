# Runs at install time, with the variables that install.cmake sets: copies the libraries that the programs need.
cmake_policy(VERSION 4.4)

# bundle(TO folder FROM folder PROGRAM file [OPENED files...]). OPENED are libraries that are loaded by name as it runs.
function(bundle)
    cmake_parse_arguments(ARG "" "TO;FROM;PROGRAM" "OPENED" ${ARGN})
    file(GET_RUNTIME_DEPENDENCIES
        EXECUTABLES ${ARG_PROGRAM} MODULES ${ARG_OPENED}
        RESOLVED_DEPENDENCIES_VAR needed
        UNRESOLVED_DEPENDENCIES_VAR missing
        CONFLICTING_DEPENDENCIES_PREFIX twice
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|mvec|dl|rt|util|resolv|pthread|cuda)\\.so.*)$")
    list(TRANSFORM twice_FILENAMES PREPEND ${ARG_FROM}/)
    list(TRANSFORM missing PREPEND ${ARG_FROM}/)
    file(MAKE_DIRECTORY ${ARG_TO})
    foreach(library ${needed} ${twice_FILENAMES} ${missing} ${ARG_OPENED})
        cmake_path(GET library FILENAME name)
        if(NOT library STREQUAL mpi_module)
            file(COPY_FILE ${library} ${ARG_TO}/${name})
        endif()
    endforeach()
endfunction()

# An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
function(look_in folder file)
    execute_process(COMMAND ${patchelf} --force-rpath --set-rpath "$ORIGIN/${folder}" ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(find_opened result folder)
    set(patterns mkl_core.so.* mkl_def.so.* mkl_mc3.so.* mkl_avx*.so.* mkl_vml_*.so.* mkl_intel_lp64.so.*
                 mkl_intel_thread.so.* mkl_gnu_thread.so.* mkl_sequential.so.* ${ARGN})
    list(TRANSFORM patterns PREPEND ${folder}/lib)
    file(GLOB found ${patterns})
    set(${result} ${found} PARENT_SCOPE)
endfunction()

message(STATUS "Copying libraries into ${home}")
find_opened(opened ${library_folder} SDL3.so.0 caffe2_nvrtc.so nvrtc-builtins.so.??.?)
bundle(TO ${home}/lib FROM ${library_folder} PROGRAM ${program} OPENED ${opened} ${mpi_module})
file(COPY ${library_folder}/ucx DESTINATION ${home}/lib)  # MPI's transports
find_opened(opened ${solver_prefix}/lib)
bundle(TO ${home}/resources/solver/lib FROM ${solver_prefix}/lib PROGRAM ${solver_prefix}/bin/colmap OPENED ${opened})

look_in(lib ${home}/gradina)
look_in(../lib ${home}/resources/libgradina_mpi.so)
look_in(../lib ${home}/resources/solver/bin/colmap)
file(MAKE_DIRECTORY ${home}/../../bin)
file(CREATE_LINK ../lib/gradina/gradina ${home}/../../bin/gradina SYMBOLIC)
