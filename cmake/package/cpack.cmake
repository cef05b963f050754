# `cpack` gives smelt's .deb, another for smelt-grpc if that is built, and one tarball with both.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME smelt)
set(CPACK_PACKAGE_CONTACT "Smelt's maintainers <smelt@example.invalid>" CACHE STRING "The .deb's Maintainer")
set(CPACK_PACKAGE_FILE_NAME smelt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SMELT_PACKAGE_NAME smelt)
set(CPACK_DEBIAN_SMELT_PACKAGE_SUGGESTS "smelt-grpc, libmeshoptimizer-dev, libzstd-dev")
set(CPACK_DEBIAN_SMELT_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_SMELT_DESCRIPTION
    "Smelt turns a folder of textures, models, animation, shaders and sound into\ngame-ready data for any engine.")
set(CPACK_DEBIAN_GRPC_PACKAGE_NAME smelt-grpc)
set(CPACK_DEBIAN_GRPC_PACKAGE_DEPENDS "smelt (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_GRPC_DESCRIPTION "This part lets Smelt use caches and build farms that speak gRPC.")

set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/components.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
set(CPACK_SMELT_PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
include(CPack)
