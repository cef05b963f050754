smelt_test(model smelt_scene)
