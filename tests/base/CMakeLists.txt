gradina_tests(base gradina_base)
