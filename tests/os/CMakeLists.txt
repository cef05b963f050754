smelt_test(os smelt_os)
