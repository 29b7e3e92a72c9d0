gradina_layer(kernels PUBLIC gradina_scene)
