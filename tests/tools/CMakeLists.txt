smelt_test(tools smelt_script cli_harness)
