clab_test(test_random_worlds test_simulation laws.c random_scene.c)
