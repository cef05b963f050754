smelt_test(base smelt_base)
