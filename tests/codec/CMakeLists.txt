smelt_test(codec smelt_codec mesa_decoder)
