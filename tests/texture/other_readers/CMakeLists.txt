# Readers that we didn't write check the files that write_samples leaves in this folder.
set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)

add_executable(write_samples write_samples.cpp)
target_link_libraries(write_samples PRIVATE smelt_texture mesa_decoder nlohmann_json::nlohmann_json)
target_compile_options(write_samples PRIVATE -O0)
set_target_properties(write_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME OtherReaders.SamplesAreWritten COMMAND write_samples ${samples})
set_tests_properties(OtherReaders.SamplesAreWritten PROPERTIES FIXTURES_SETUP texture_samples)

# Debian's Pillow belongs to Debian's Python, and ./dev installs ktx-parse and vtf-js.
add_test(NAME OtherReaders.PillowReadsDdsAndPng
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/pillow_test.py ${samples})
add_test(NAME OtherReaders.KtxParseReadsKtx2
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/ktx_parse_test.mjs ${samples} ${PROJECT_BINARY_DIR}/npm)
add_test(NAME OtherReaders.VtfJsReadsVtf
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/vtf_js_test.mjs ${samples} ${PROJECT_BINARY_DIR}/npm)
set_tests_properties(OtherReaders.PillowReadsDdsAndPng OtherReaders.KtxParseReadsKtx2 OtherReaders.VtfJsReadsVtf
                     PROPERTIES FIXTURES_REQUIRED texture_samples TIMEOUT 300)
