# `cmake --install` gives the program, the header for plugins, and the package that find_package(Smelt) finds.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(smelt_plugin_header INTERFACE)
target_include_directories(smelt_plugin_header INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(smelt_plugin_header PROPERTIES EXPORT_NAME plugin)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Smelt)
write_basic_package_version_file(SmeltConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS smelt smelt_plugin_header EXPORT Smelt)
install(TARGETS smelt-rc)
if(TARGET smelt-grpc)
    install(TARGETS smelt-grpc OPTIONAL)
endif()
install(FILES include/smelt_plugin.h TYPE INCLUDE)
install(EXPORT Smelt NAMESPACE Smelt:: FILE SmeltConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/SmeltConfigVersion.cmake DESTINATION ${package_folder})
