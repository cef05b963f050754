smelt_test(lua cli_harness smelt_script)
