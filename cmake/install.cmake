# `cmake --install` gives the programs, the headers, the package that find_package(Smelt) finds, and the manuals.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(smelt_plugin_header INTERFACE)
target_include_directories(smelt_plugin_header INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(smelt_plugin_header PROPERTIES EXPORT_NAME plugin)

install(TARGETS smelt smelt_plugin_header EXPORT Smelt)
install(TARGETS smelt-rc)
if(TARGET smelt-grpc)
    install(TARGETS smelt-grpc COMPONENT grpc OPTIONAL)
endif()
install(FILES include/smelt_plugin.h TYPE INCLUDE)

# A game for any machine can have its assets built by this one's program.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Smelt)
write_basic_package_version_file(SmeltConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT Smelt NAMESPACE Smelt:: FILE SmeltTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/package/SmeltConfig.cmake cmake/package/SmeltAssets.cmake
              ${PROJECT_BINARY_DIR}/SmeltConfigVersion.cmake DESTINATION ${package_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/smelt)
install(FILES README.md ARCHITECTURE.md DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
foreach(library preact three)
    install(FILES ${PROJECT_BINARY_DIR}/src/agent/page/node_modules/${library}/LICENSE
            DESTINATION ${doc_folder}/licenses RENAME ${library})
endforeach()

# smelt_install_generated(WHAT FILE) installs what `smelt generate WHAT` prints.
install(SCRIPT cmake/package/generate.cmake)
function(smelt_install_generated what file)
    install(CODE "smelt_generate([[$<TARGET_FILE:smelt>]] ${what} [[${file}]])")
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
    smelt_install_generated(manual ${CMAKE_INSTALL_MANDIR}/man1/smelt.1.gz)
    smelt_install_generated(bash ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions/smelt)
    smelt_install_generated(zsh ${CMAKE_INSTALL_DATAROOTDIR}/zsh/vendor-completions/_smelt)
    smelt_install_generated(fish ${CMAKE_INSTALL_DATAROOTDIR}/fish/vendor_completions.d/smelt.fish)
    foreach(kind project folder asset)
        smelt_install_generated(${kind}-schema ${CMAKE_INSTALL_DATADIR}/smelt/schemas/${kind}.schema.json)
    endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package/cpack.cmake)
endif()
