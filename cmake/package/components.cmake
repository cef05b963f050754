# Read by CPack when it runs, by which time it is known whether smelt-grpc was built.
if(NOT EXISTS "${CPACK_SMELT_PROGRAMS}/smelt-grpc")
    set(CPACK_COMPONENTS_ALL smelt)
endif()
