find_package(Threads REQUIRED)
gradina_layer(base PUBLIC Threads::Threads)
