smelt_test(watch cli_harness)
