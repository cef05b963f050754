// A plugin with the fault that the variable FAULT names, or with none. Its structs are longer than the header's.

#include <smelt_plugin.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static SmeltStatus run(SmeltContext* smelt) {
    const char digit = (char)('0' + smelt->setting(smelt, "level")->integer);
    return smelt->emit(smelt, SMELT_AFTER_STEM, ".out", &digit, 1);
}

static struct {
    SmeltOption known;
    const char* unknown;
} options[] = {{{.name = "mode", .type = SMELT_TEXT, .fallback = "a", .choices = "a b"}, "?"},
               {{.name = "level", .type = SMELT_INTEGER, .fallback = "3", .minimum = 1, .maximum = 9}, "?"}};

static struct {
    SmeltPart known;
    const char* unknown;
} parts[] = {
    {{.name = "first", .extensions = ".one", .run = run}, "?"},
    {{.name = "second", .extensions = ".TWO", .options = &options[0].known, .option_count = 2, .run = run}, "?"}};

static SmeltPlugin plugin = {
    {SMELT_PLUGIN_VERSION, sizeof plugin, sizeof parts[0], sizeof options[0]}, &parts[0].known, 2};

static int fault(const char* name) {
    return getenv("FAULT") && strcmp(getenv("FAULT"), name) == 0;
}

__attribute__((constructor)) static void initialize(void) {
    if (fault("crash in an initialiser")) raise(SIGSEGV);
}

static void spoil_options(SmeltOption* mode, SmeltOption* level) {
    if (fault("null option name")) level->name = NULL;
    if (fault("repeated option")) level->name = "mode";
    if (fault("reserved option")) level->name = "match";
    if (fault("no type")) level->type = (SmeltType)0;
    if (fault("default out of range")) level->fallback = "10";
    if (fault("no default")) level->fallback = NULL;
    if (fault("default is no choice")) mode->fallback = "c";
    if (fault("default is a word")) level->choices = level->fallback = "auto";
    if (fault("empty range")) level->minimum = NAN;
    if (fault("list with choices")) mode->type = SMELT_TEXTS;
    if (fault("choices with bars")) mode->choices = "a|b";
    if (fault("alternatives alone")) level->alternatives = 1;
}

static void spoil_part(SmeltPart* part) {
    if (fault("null name")) part->name = NULL;
    if (fault("wild name")) part->name = (const char*)8;
    if (fault("odd name")) part->name = "My Type";
    if (fault("repeated name")) part->name = "first";
    if (fault("latin-1")) part->summary = "caf\xe9";
    if (fault("no run")) part->run = NULL;
    if (fault("odd extension")) part->extensions = "*.two";
    if (fault("repeated extension")) part->extensions = ".ONE";
    if (fault("null options")) part->options = NULL;
    if (fault("uncounted options")) part->option_count = 0;
    if (fault("huge count")) part->option_count = (size_t)-1;
    if (fault("importer without kinds")) part->imports_for = "texture";
    if (fault("importer without extensions")) *part = (SmeltPart){"second", .run = run, "texture", "texture"};
}

SMELT_EXPORT const SmeltPlugin* smelt_plugin(void) {
    if (fault("abort")) abort();
    if (fault("exit")) exit(0);
    while (fault("hang")) pause();
    if (fault("too new")) plugin.abi.version = SMELT_PLUGIN_VERSION + 1;
    if (fault("short structs")) plugin.abi.part_size = 8;
    if (fault("no parts")) plugin = (SmeltPlugin){SMELT_ABI, NULL, 0};
    spoil_options(&options[0].known, &options[1].known);
    spoil_part(&parts[1].known);
    return fault("null table") ? NULL : &plugin;
}
