# `cmake --install` and CPack. The program, the solver and every library but the C library go into lib/gradina, and
# find each other by relative paths, so the tree can be moved.

find_program(patchelf_program patchelf REQUIRED)
set(home lib/gradina)

install(TARGETS gradina DESTINATION ${home})
install(TARGETS gradina_mpi DESTINATION ${home}/resources)
install(DIRECTORY shaders DESTINATION ${home}/resources)
install(FILES assets/sample.mp4 DESTINATION ${home}/resources/assets)
install(FILES ${font_folder}/Ubuntu-R.ttf ${font_folder}/Ubuntu-M.ttf DESTINATION ${home}/resources/fonts)
install(PROGRAMS ${solver_prefix}/bin/colmap DESTINATION ${home}/resources/solver/bin)
install(FILES assets/gradina.desktop DESTINATION share/applications)
install(FILES assets/gradina.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/gradina)
install(DIRECTORY docs DESTINATION share/doc/gradina)

cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH library_folder)
install(CODE "
    set(home \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${home}\")
    set(program [[$<TARGET_FILE:gradina>]])
    set(mpi_module [[$<TARGET_FILE:gradina_mpi>]])
    set(library_folder [[${library_folder}]])
    set(solver_prefix [[${solver_prefix}]])
    set(patchelf [[${patchelf_program}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])")

set(CPACK_GENERATOR TZST)
set(CPACK_THREADS 0)
set(CPACK_PACKAGE_FILE_NAME gradina-${PROJECT_VERSION}-linux-x86_64-cpu)
if(GRADINA_CUDA)
    string(REPLACE -cpu -cuda CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_FILE_NAME})
endif()
include(CPack)
