// An ordinary library, which is no plugin.

const char* helper_word(void) {
    return "helped";
}
