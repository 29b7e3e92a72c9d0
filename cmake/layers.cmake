# One library per source folder, and one test program per folder under tests/.

# gradina_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...]) makes gradina_NAME from the current folder.
function(gradina_layer name)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
    list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
    if(sources)
        add_library(gradina_${name} STATIC ${sources})
        target_link_libraries(gradina_${name} PUBLIC gradina_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    else()
        add_library(gradina_${name} INTERFACE)
        target_link_libraries(gradina_${name} INTERFACE gradina_settings ${ARG_PUBLIC})
    endif()
endfunction()

# gradina_tests(NAME libraries...) makes NAME_tests from the current folder.
function(gradina_tests name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()
