smelt_library(material PUBLIC smelt_base PRIVATE smelt_flat)
