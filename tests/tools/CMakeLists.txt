find_package(OpenCV CONFIG REQUIRED COMPONENTS videoio)
gradina_tests(tools gradina_tools opencv_videoio)
