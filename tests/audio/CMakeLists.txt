smelt_test(audio smelt_audio cli_harness)
