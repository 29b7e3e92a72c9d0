gradina_tests(warp gradina_cpu gradina_torch)
