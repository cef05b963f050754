// A plugin that needs helper.so beside it.

#include <smelt_plugin.h>

#include <string.h>

const char* helper_word(void);

static SmeltStatus run(SmeltContext* smelt) {
    return smelt->emit(smelt, SMELT_AFTER_STEM, ".out", helper_word(), strlen(helper_word()));
}

SMELT_EXPORT const SmeltPlugin* smelt_plugin(void) {
    static const SmeltPart part = {.name = "dependent", .extensions = ".in", .run = run};
    static const SmeltPlugin plugin = {SMELT_ABI, &part, 1};
    return &plugin;
}
