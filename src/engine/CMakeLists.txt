find_package(SQLite3 REQUIRED)

smelt_library(engine PUBLIC smelt_base smelt_os PRIVATE SQLite::SQLite3)
