gradina_tests(math gradina_math)
