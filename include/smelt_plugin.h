// Smelt's plugin interface, for C99 and C++.
//
// A plugin is a shared library that adds compilers and importers. It links to nothing, and exports one function:
//
//     static SmeltStatus stamp(SmeltContext* smelt) {
//         return smelt->emit(smelt, SMELT_AFTER_STEM, ".stamp", "hello", 5);
//     }
//
//     static const SmeltPart parts[] = {{.name = "stamp", .summary = "Says hello", .run = stamp}};
//
//     SMELT_EXPORT const SmeltPlugin* smelt_plugin(void) {
//         static const SmeltPlugin plugin = {SMELT_ABI, parts, SMELT_COUNT(parts)};
//         return &plugin;
//     }
//
// Memory:   Neither side frees the other's. Smelt copies what you pass to a call. What it gives you is read-only, and
//           lasts until your `run` returns. Your tables must last as long as the library.
// Text:     UTF-8, ended by a zero. A list of words has spaces between them.
// Threads:  A process does one run at a time. A run may start threads, if one at a time calls Smelt.
// Versions: Structs only ever gain members at their end, where zero means "as before". So a plugin, once built, works
//           with every later Smelt.

#ifndef SMELT_PLUGIN_H
#define SMELT_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#define SMELT_PLUGIN_VERSION 1

#ifdef __GNUC__
#define SMELT_EXPORT __attribute__((visibility("default")))
#define SMELT_PRINTF __attribute__((format(printf, 4, 5)))
#else
#define SMELT_EXPORT __declspec(dllexport)
#define SMELT_PRINTF
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- What a run is given ----

typedef enum SmeltStatus {
    SMELT_OK = 0,
    /// From `read`: there is no such file. The run may go on.
    SMELT_ABSENT = 1,
    /// The run is over: it has failed, or Smelt will repeat it later. Further calls do nothing. Clean up and return.
    SMELT_STOP = 2
} SmeltStatus;

/// `data` is never null, and no zero follows it.
typedef struct SmeltBytes {
    const uint8_t* data;
    size_t size;
} SmeltBytes;

/// A setting, already checked against its option. Members that don't suit its type are zero or empty.
typedef struct SmeltValue {
    int flag;
    int64_t integer;
    double number;
    /// A text; or the choice that a flag or a number was given in place of a value. Never null.
    const char* text;
    const double* numbers;
    const char* const* texts;
    /// Of `numbers` or `texts`.
    size_t count;
} SmeltValue;

/// What a product's name starts with. For the asset "ui/menu.po":
typedef enum SmeltBase {
    SMELT_AFTER_STEM = 0, ///< "ui/menu"
    SMELT_AFTER_NAME = 1, ///< "ui/menu.po"
    SMELT_IN_FOLDER = 2,  ///< "ui/"
    SMELT_IN_OUTPUT = 3   ///< ""
} SmeltBase;

/// All that a run may know of the world. Smelt records each use, which is how it knows what to rebuild: a file or a
/// variable that you read by other means leaves stale products behind.
typedef struct SmeltContext SmeltContext;
struct SmeltContext {
    /// The SMELT_PLUGIN_VERSION of the running Smelt.
    uint32_t version;
    SmeltBytes source;

    /// Never null. Asking for a name that isn't in your options table fails the run.
    const SmeltValue* (*setting)(SmeltContext* smelt, const char* name);

    /// A file, from the source's folder or, after "//", from the project's root.
    SmeltStatus (*read)(SmeltContext* smelt, const char* path, SmeltBytes* bytes);

    /// The first product of another asset, whose changes rebuild this one. After "./" or "../", the name is relative to
    /// this asset's. If it isn't built yet, the answer is SMELT_STOP and the run is repeated: so ask early.
    SmeltStatus (*embed)(SmeltContext* smelt, const char* asset, SmeltBytes* bytes);

    /// This asset's name. Asking means that a moved source is compiled again.
    SmeltStatus (*name)(SmeltContext* smelt, const char** name);

    /// An environment variable; empty if it is unset.
    SmeltStatus (*environment)(SmeltContext* smelt, const char* variable, const char** value);

    /// For compilers: a product, named `base` and then `suffix`.
    SmeltStatus (*emit)(SmeltContext* smelt, SmeltBase base, const char* suffix, const void* data, size_t size);

    /// For importers, once a run: the source, as a file that the type `imports_for` reads.
    SmeltStatus (*hand_over)(SmeltContext* smelt, const void* data, size_t size);

    /// Says that the game needs another asset with this one. It gets built; its changes don't rebuild this one.
    SmeltStatus (*require)(SmeltContext* smelt, const char* asset);

    /// Both format like printf. `file` is named as for `read`, or null for the source; `line` is from 1, or 0 for none.
    /// `fail` returns SMELT_STOP, and nothing of the run is kept.
    SmeltStatus (*warn)(SmeltContext* smelt, const char* file, int line, const char* format, ...) SMELT_PRINTF;
    SmeltStatus (*fail)(SmeltContext* smelt, const char* file, int line, const char* format, ...) SMELT_PRINTF;
};

// ---- What a plugin declares. Leave out the members that you don't need. ----

typedef enum SmeltType {
    SMELT_FLAG = 1,
    SMELT_INTEGER = 2,
    SMELT_NUMBER = 3,
    SMELT_TEXT = 4,
    SMELT_NUMBERS = 5,
    SMELT_TEXTS = 6
} SmeltType;

/// A setting that rules, presets, asset files and --set may give, and that `smelt options` lists.
typedef struct SmeltOption {
    /// Lower-case letters, digits and underscores, starting with a letter.
    const char* name;
    SmeltType type;
    /// The default, as --set spells it: "true", "0.5", "fast", "1, 2, 3". Null is false, zero or empty.
    const char* fallback;
    const char* help;
    /// The words that a text may be. A flag or a number takes them besides its own values.
    const char* choices;
    /// Nonzero if several choices may be given at once, as in "bc1|bc3".
    int alternatives;
    /// The range of a number, or of each in a list. Two zeros allow any; HUGE_VAL leaves an end open.
    double minimum;
    double maximum;
} SmeltOption;

/// A compiler, which makes products; or an importer, which translates a source for one of Smelt's own types.
typedef struct SmeltPart {
    /// The `type` that rules give it. Spelt like an option's name.
    const char* name;
    /// One line, for `smelt options`.
    const char* summary;
    /// The files that it takes where no rule says otherwise: ".po .pot". An importer must have some.
    const char* extensions;
    const SmeltOption* options;
    size_t option_count;

    /// Builds one asset, as a pure function of what it gets from `smelt`. Any status but SMELT_OK fails the asset.
    SmeltStatus (*run)(SmeltContext* smelt);

    /// Makes this an importer: the type, such as "texture", that gets what it hands over.
    const char* imports_for;
    /// For an importer, the kinds of asset that its files may give: "texture", or "mesh skeleton".
    const char* asset_kinds;
} SmeltPart;

/// Tells Smelt which header the plugin was built with. Always SMELT_ABI.
typedef struct SmeltAbi {
    uint32_t version;
    uint32_t plugin_size;
    uint32_t part_size;
    uint32_t option_size;
} SmeltAbi;

typedef struct SmeltPlugin {
    SmeltAbi abi;
    const SmeltPart* parts;
    size_t part_count;
} SmeltPlugin;

#define SMELT_ABI {SMELT_PLUGIN_VERSION, sizeof(SmeltPlugin), sizeof(SmeltPart), sizeof(SmeltOption)}
#define SMELT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/// You define this. Each process that loads the plugin calls it once, and must get the same tables.
SMELT_EXPORT const SmeltPlugin* smelt_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
