set(THREADS_PREFER_PTHREAD_FLAG ON)  # else a later package sets it, and the second build compiles everything again
find_package(Threads REQUIRED)
gradina_layer(base PUBLIC Threads::Threads)
