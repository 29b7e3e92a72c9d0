gradina_tests(io gradina_io gradina_synthetic PkgConfig::media)
