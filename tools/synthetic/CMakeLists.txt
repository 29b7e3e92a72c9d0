gradina_layer(synthetic PUBLIC gradina_scene)
