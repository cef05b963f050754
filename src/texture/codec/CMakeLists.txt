pkg_check_modules(hwy REQUIRED libhwy)
find_package(astcenc REQUIRED)

smelt_library(codec FOLDERS bc bc6h etc kernels rdo PUBLIC smelt_base PRIVATE astcenc::astcenc)
set_property(SOURCE astc.cpp PROPERTY COMPILE_DEFINITIONS SMELT_ASTCENC_VERSION="${astcenc_VERSION}")

# Highway's headers alone: its library takes milliseconds to load, and instruction_set.cpp does what we need of it.
target_include_directories(smelt_codec SYSTEM PRIVATE ${hwy_INCLUDEDIR})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_definitions(smelt_codec PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
else()
    target_compile_definitions(smelt_codec PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()

# Vectors stay in registers only if loops over channels are unrolled and arrays of vectors are taken apart. Without
# optimisation the kernels are too slow even for a debug build.
target_compile_options(smelt_codec PRIVATE -O2)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(smelt_codec PRIVATE -fpeel-loops --param=max-completely-peel-times=6
                                               --param=sra-max-scalarization-size-Ospeed=1024)
endif()
