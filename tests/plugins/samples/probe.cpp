// A plugin in C++ that does what its sources say. Each line of a .probe file is a verb and an argument; what the calls
// return becomes the product NAME.out. A .ref file names the image that it imports.

#include <smelt_plugin.h>

#include <unistd.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <csignal>
#include <fstream>
#include <sstream>

namespace {

std::string text_of(SmeltBytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

/// Adds a line to the file that PROBE_LOG names.
void log(const std::string& line) {
    if (const char* path = std::getenv("PROBE_LOG")) std::ofstream(path, std::ios::app) << line << '\n';
}

void print(std::ostream& out, const SmeltValue& value) {
    out << value.flag << ' ' << value.integer << ' ' << value.number << " '" << value.text << "'";
    for (std::size_t i = 0; value.numbers && i < value.count; ++i) out << ' ' << value.numbers[i];
    for (std::size_t i = 0; value.texts && i < value.count; ++i) out << ' ' << value.texts[i];
}

/// Like C code, this can't be unwound: an exception from Smelt would end the process.
SmeltStatus call(SmeltContext* smelt, const std::string& verb, const char* argument, std::ostream& out) noexcept {
    SmeltBytes bytes{reinterpret_cast<const std::uint8_t*>(""), 0};
    const char* text = "";
    SmeltStatus status = SMELT_OK;
    if (verb == "read" || verb == "need") status = smelt->read(smelt, argument, &bytes);
    if (verb == "embed") status = smelt->embed(smelt, argument, &bytes);
    if (verb == "name") status = smelt->name(smelt, &text);
    if (verb == "variable") status = smelt->environment(smelt, argument, &text);
    if (verb == "require") status = smelt->require(smelt, argument);
    if (verb == "setting") print(out, *smelt->setting(smelt, argument));
    if (verb == "warn") status = smelt->warn(smelt, *argument ? argument : nullptr, 7, "%d%% %s", 50, "odd");
    if (verb == "fail") status = smelt->fail(smelt, *argument ? argument : nullptr, 9, "%s", "wrong");
    if (verb == "emit") status = smelt->emit(smelt, static_cast<SmeltBase>(*argument - '0'), argument + 1, nullptr, 0);
    if (verb == "hand_over") status = smelt->hand_over(smelt, "", 0);
    if (verb == "null") status = smelt->read(smelt, nullptr, &bytes);
    if (verb == "round") out << (std::fegetround() == FE_TONEAREST), std::fesetround(FE_UPWARD);
    if (verb == "grow") std::ofstream(argument, std::ios::app) << '\0';
    if (verb == "print") std::printf("%s", argument);
    if (verb == "crash") std::raise(SIGSEGV);
    if (verb == "exit") _exit(0);
    while (verb == "hang") pause();
    out << text << text_of(bytes) << (status == SMELT_ABSENT ? "absent" : "") << ';';
    if (status == SMELT_STOP) log("stopped at " + verb);
    return status;
}

SmeltStatus obey(SmeltContext* smelt, std::ostream& out) {
    std::istringstream source(text_of(smelt->source));
    for (std::string line; std::getline(source, line);) {
        const std::string verb = line.substr(0, line.find(' '));
        if (verb == "throw") throw std::runtime_error("thrown");
        if (verb == "throw_int") throw 1;
        if (verb == "give_up") return SMELT_STOP;
        // It goes on after SMELT_STOP, as careless plugins will.
        const SmeltStatus status = call(smelt, verb, line.c_str() + std::min(line.size(), verb.size() + 1), out);
        if (verb == "need" && status != SMELT_OK) return status;
    }
    return SMELT_OK;
}

SmeltStatus probe(SmeltContext* smelt) {
    std::ostringstream out;
    if (const SmeltStatus status = obey(smelt, out)) return status;
    smelt->emit(smelt, SMELT_AFTER_STEM, ".out", out.str().data(), out.str().size());
    return SMELT_OK;
}

SmeltStatus import_reference(SmeltContext* smelt) {
    const std::string path = smelt->setting(smelt, "folder")->text + text_of(smelt->source);
    SmeltBytes image;
    if (const SmeltStatus status = smelt->read(smelt, path.c_str(), &image)) return status;
    return smelt->hand_over(smelt, image.data, image.size);
}

SmeltStatus import_badly(SmeltContext* smelt) {
    std::ostringstream out;
    return obey(smelt, out);
}

constexpr std::array<SmeltOption, 7> probe_options{{
    {.name = "loud", .type = SMELT_FLAG, .fallback = "true", .help = "Whether to shout"},
    {.name = "count", .type = SMELT_INTEGER, .fallback = "2", .choices = "auto", .minimum = 1, .maximum = 8},
    {.name = "gain", .type = SMELT_NUMBER, .fallback = "0.5", .maximum = HUGE_VAL},
    {.name = "label", .type = SMELT_TEXT},
    {.name = "codec", .type = SMELT_TEXT, .fallback = "lz4", .choices = "lz4 zstd raw", .alternatives = 1},
    {.name = "weights", .type = SMELT_NUMBERS, .fallback = "1, 2.5"},
    {.name = "tags", .type = SMELT_TEXTS, .fallback = "a, b"},
}};

constexpr SmeltOption folder_option{.name = "folder", .type = SMELT_TEXT};

constexpr std::array<SmeltPart, 3> parts{{
    {"probe", "Does as it is told", ".probe", probe_options.data(), probe_options.size(), probe},
    {"reference", "", ".ref", &folder_option, 1, import_reference, "texture", "texture"},
    {"careless", "", ".careless", nullptr, 0, import_badly, "texture", "texture"},
}};

} // namespace

SMELT_EXPORT const SmeltPlugin* smelt_plugin() {
    std::ifstream command("/proc/self/cmdline");
    std::string word;
    std::getline(std::getline(command, word, '\0'), word, '\0');
    log("loaded by " + word);
    static const SmeltPlugin plugin = {SMELT_ABI, parts.data(), parts.size()};
    return &plugin;
}
