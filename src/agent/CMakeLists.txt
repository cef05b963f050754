find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

smelt_library(agent FOLDERS routes PUBLIC smelt_front PRIVATE PkgConfig::httplib OpenSSL::Crypto)

set(web ${PROJECT_SOURCE_DIR}/web)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(script ${PROJECT_SOURCE_DIR}/cmake/bundle_page.cmake)
set(literals ${page}/index.html.inc ${page}/main.js.inc ${page}/main.css.inc)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(OUTPUT ${literals} DEPENDS ${page_sources} ${web}/package.json ${web}/package-lock.json ${script}
                   COMMAND ${CMAKE_COMMAND} -DFROM=${web} -DTO=${page} -P ${script} VERBATIM)
add_custom_target(page DEPENDS ${literals})
add_dependencies(smelt_agent page)
add_dependencies(generated_sources page)
target_include_directories(smelt_agent PRIVATE ${page})
