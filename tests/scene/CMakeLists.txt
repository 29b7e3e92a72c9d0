gradina_tests(scene gradina_scene)
