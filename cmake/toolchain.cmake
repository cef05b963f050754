set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Assertions guard callers' mistakes and stay on in releases.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# A fused multiply-add rounds once instead of twice, so products would differ between CPUs.
add_compile_options(-ffp-contract=off -fno-math-errno)

# Designated initialisers leave members at their defaults on purpose. GCC 12's -Wrestrict misfires inside std::string.
add_compile_options(-Wall -Wextra -Wshadow $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor> -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(SMELT_WERROR)
    add_compile_options(-Werror)
endif()
add_link_options(LINKER:--as-needed)

# With a base folder, every checkout shares one ccache.
find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
