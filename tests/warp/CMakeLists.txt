gradina_tests(warp gradina_cpu)
