smelt_test(import cli_harness smelt_gltf smelt_scene)
