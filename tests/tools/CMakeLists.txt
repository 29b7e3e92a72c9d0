gradina_tests(tools gradina_tools)
