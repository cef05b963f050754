smelt_test(blk smelt_blk)
