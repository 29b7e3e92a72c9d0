# gradina_vision: the modules of OpenCV that the import and the solve use. The CUDA build has OpenCV 4, which names them
# otherwise, so the code includes calib3d.hpp and features2d.hpp, which both versions have.

find_package(OpenCV CONFIG REQUIRED)

add_library(gradina_vision INTERFACE)
target_link_libraries(gradina_vision INTERFACE opencv_imgproc opencv_imgcodecs opencv_video opencv_flann)
if(OpenCV_VERSION VERSION_GREATER_EQUAL 5)
    target_link_libraries(gradina_vision INTERFACE opencv_features opencv_geometry opencv_stereo)
else()
    target_link_libraries(gradina_vision INTERFACE opencv_features2d opencv_calib3d)
endif()
