gradina_layer(train PUBLIC gradina_scene PRIVATE gradina_kernels gradina_torch ${CMAKE_DL_LIBS})
