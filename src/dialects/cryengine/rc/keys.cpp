#include "dialects/cryengine/rc/keys.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/textures/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cryengine::rc {
namespace {

struct Key {
    std::string_view name;
    std::string_view help;
};

constexpr Key keys[] = {
    {"refresh", "Compile and write even what is up to date"},
    {"recursive", "0 keeps masks out of subfolders"},
    {"p", "The platform, as rc.ini names it; PC by default"},
    {"sourceroot", "The folders that hold the sources, separated by ;"},
    {"targetroot", "Where products go, instead of beside their sources. It isn't scanned"},
    {"drives", "What drive letters stand for: c=/mnt/c;d=/data. SMELT_RC_DRIVES sets it too"},
    {"overwriteextension", "Treat every file as if it had this extension"},
    {"exclude", "Masks of files to pass over, separated by ;"},
    {"skipmissing", "A named file that is absent is no error"},
    {"copyonly", "Copy files to the target root as they are"},
    {"listfile", "Take the names from these files, one on each line"},
    {"listformat", "Rewrite listed names: {0} is the name, and {1} on what the wildcards matched"},
    {"job", "Run the jobs in this XML file"},
    {"jobtarget", "Run only the contents of this element of the job file"},
    {"dependencies", "Write input=output for each product to this file"},
    {"threads", "How many threads to use: a number, or cores, or cores+N or cores-N"},
    {"userdialog", "Show a TIF's settings in the browser. 0 never does"},
    {"preview", "0 starts the dialog with its preview off"},
    {"showsettings", "Print an image's own settings"},
    {"savesettings", "Replace an image's own settings with these"},
    {"savepreset", "Set the preset in an image's own settings"},
    {"preset", "Use this preset, whatever an image says"},
    {"streaming", "Split each DDS file by its mips"},
    {"debugdump", "Write FILE.dump, a report on a geometry file"},
    {"animConfigFolder",
     "The folder in the source root that has SkeletonList.xml and DBATable.json; Animations by default"},
    {"SkipDBA", "Build no animation databases"},
    {"wait", "Wait for Enter: 1 or 2 at the end, 3 at the start, 4 at both"},
    {"WX", "Stop at the first warning or error"},
    {"failonwarnings", "Finish, but with status 1 if there was a warning"},
    {"quiet", "Print nothing"},
    {"verbose", "1 also says what is up to date, and why the rest is compiled"},
    {"logfiles", "1 leaves out rc_log.log"},
    {"logtime", "0 leaves the time out of log lines"},
    {"logprefix", "What the logs' names start with; RC's folder by default"},
    {"statistics", "Write the four rc_stats files"},
    {"version", "Print the version"},
    {"help", "Print this list"},
};

bool is_general(std::string_view key) {
    return std::ranges::any_of(keys, [&](const Key& one) { return fold_case(one.name) == fold_case(key); });
}

} // namespace

bool is_known_key(std::string_view key) {
    return is_general(key) ||
           std::ranges::any_of(texture_keys(), [&](const TextureKey& one) { return fold_case(one.name) == key; });
}

std::string describe_keys() {
    std::string text = "Usage: smelt-rc FILESPEC [/key[=value]]...\n\n";
    for (const Key& key : keys) text += fmt::format("  /{:<20}{}\n", key.name, key.help);
    text += "\nFor textures, also in rc.ini and in an image's own settings:\n\n";
    for (const TextureKey& key : texture_keys()) {
        if (!is_general(key.name)) text += fmt::format("  /{:<20}{}\n", key.name, key.help);
    }
    return text;
}

} // namespace smelt::cryengine::rc
