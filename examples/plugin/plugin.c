// What the plugin offers. Smelt makes rules, checks settings and writes `smelt options` from these tables.

#include "parts.h"

static const SmeltOption strings_options[] = {
    {.name = "fuzzy", .type = SMELT_FLAG, .help = "Use translations that are marked fuzzy"},
    {.name = "untranslated",
     .type = SMELT_TEXT,
     .fallback = "warn",
     .help = "What to do about a message that has no translation. It is never in the table",
     .choices = "allow warn fail"},
};

static const SmeltPart parts[] = {
    {.name = "strings",
     .summary = "Compiles gettext translations into a hashed table",
     .extensions = ".po",
     .options = strings_options,
     .option_count = SMELT_COUNT(strings_options),
     .run = compile_strings},
    {.name = "qoi",
     .summary = "Reads QOI images as textures",
     .extensions = ".qoi",
     .run = import_qoi,
     .imports_for = "texture",
     .asset_kinds = "texture"},
    {.name = "boxes",
     .summary = "Reads lists of boxes as models",
     .extensions = ".boxes",
     .run = import_boxes,
     .imports_for = "model",
     .asset_kinds = "mesh"},
};

SMELT_EXPORT const SmeltPlugin* smelt_plugin(void) {
    static const SmeltPlugin plugin = {SMELT_ABI, parts, SMELT_COUNT(parts)};
    return &plugin;
}
