# Bundles the browser, and writes its files as C++ string literals: cmake -DFROM=web -DTO=folder -P bundle_page.cmake
# It works on a copy, so that a build leaves the source tree as it is.
find_program(NPM npm REQUIRED)
file(SHA256 ${FROM}/package-lock.json wanted)
file(COPY ${FROM}/package.json ${FROM}/package-lock.json ${FROM}/tsconfig.json DESTINATION ${TO})
if(NOT EXISTS ${TO}/node_modules/${wanted})
    execute_process(COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
                    WORKING_DIRECTORY ${TO} COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH ${TO}/node_modules/${wanted})
endif()
file(REMOVE_RECURSE ${TO}/src)
file(COPY ${FROM}/src DESTINATION ${TO})
execute_process(COMMAND ${NPM} run --silent bundle -- --outdir=out WORKING_DIRECTORY ${TO} COMMAND_ERROR_IS_FATAL ANY)

foreach(name index.html main.js main.css)
    file(READ ${TO}/out/${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    file(WRITE ${TO}/${name}.inc "\"${escaped}\"\n")
endforeach()
