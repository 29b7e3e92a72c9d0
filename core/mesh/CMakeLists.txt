find_package(Eigen3 CONFIG REQUIRED)
find_package(embree 4 CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
gradina_layer(mesh PUBLIC gradina_scene PRIVATE Eigen3::Eigen embree meshoptimizer::meshoptimizer)
