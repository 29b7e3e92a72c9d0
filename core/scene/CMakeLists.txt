gradina_layer(scene PUBLIC gradina_base gradina_math)
