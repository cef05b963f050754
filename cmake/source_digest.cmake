# Run by smelt_source_digest. Only contents count, so every checkout of a commit agrees.
foreach(file IN LISTS FILES)
    file(SHA256 ${file} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "\"${digest}\"\n")
