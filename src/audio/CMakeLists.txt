pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libmpg123 ogg opus sndfile>=1.1 soxr vorbis vorbisenc)

smelt_library(audio FOLDERS read write PUBLIC smelt_base PRIVATE PkgConfig::codecs)
# Before 1.32, libmpg123 can't be asked for its version.
set_property(SOURCE read/mpg123.cpp PROPERTY COMPILE_DEFINITIONS SMELT_MPG123_VERSION="${codecs_libmpg123_VERSION}")
