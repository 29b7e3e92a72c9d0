gradina_layer(math)
