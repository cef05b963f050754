#include "script/plugin/run.hpp"

#include "base/text.hpp"
#include "engine/questions.hpp"
#include "script/plugin/foreign_call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <deque>

namespace smelt::script::plugin {
namespace {

constexpr SmeltValue no_value{.text = ""};

/// A setting as the plugin sees it. Its pointers lead into the action's settings.
struct LentValue {
    SmeltValue value = no_value;
    std::vector<const char*> texts;

    void operator()(bool flag) { value.flag = flag; }
    void operator()(std::int64_t integer) { value.integer = integer; }
    void operator()(double number) { value.number = number; }
    void operator()(const std::string& text) { value.text = text.c_str(); }
    void operator()(const std::vector<double>& numbers) {
        value.numbers = numbers.data();
        value.count = numbers.size();
    }
    void operator()(const std::vector<std::string>& list) {
        for (const std::string& text : list) texts.push_back(text.c_str());
        value.texts = texts.data();
        value.count = texts.size();
    }
    /// A plugin has no way to declare these.
    void operator()(const std::vector<Settings>&) {}
};

/// What stands behind the plugin's SmeltContext.
struct Run : SmeltContext {
    const Part& part;
    engine::Context& context;
    std::map<std::string, LentValue> own_settings;
    std::deque<std::string> lent_texts;
    std::optional<Bytes> handed_over;
    std::optional<std::string> last_absent;
    /// What ended the run.
    std::exception_ptr stop;

    bool is_importer() const { return !part.imports_for.empty(); }
    const char* lend(std::string text) { return lent_texts.emplace_back(std::move(text)).c_str(); }
    Error mistake(std::string_view what) const { return Error(fmt::format("the plugin's {} {}", part.name, what)); }

    template <typename T>
    T* given(T* argument) const {
        if (!argument) throw mistake("passed a null pointer to Smelt");
        return argument;
    }

    Bytes copy(const void* data, std::size_t size) const {
        const auto* first = static_cast<const std::uint8_t*>(size == 0 ? data : given(data));
        return {first, first + size};
    }
};

/// The edge of every call from the plugin.
SmeltStatus serve(SmeltContext* smelt, const std::invocable<Run&> auto& call) noexcept {
    Run& run = static_cast<Run&>(*smelt);
    try {
        if (!run.stop) call(run);
    } catch (...) {
        run.stop = std::current_exception();
    }
    return run.stop ? SMELT_STOP : SMELT_OK;
}

SmeltBytes lend(ByteView bytes) {
    return {bytes.empty() ? as_bytes("").data() : bytes.data(), bytes.size()};
}

/// Gives a result that is safe to use whatever the call's status.
template <typename T>
void preset(T* result, T value) {
    if (result) *result = value;
}

const SmeltValue* setting(SmeltContext* smelt, const char* name) {
    const SmeltValue* value = &no_value;
    serve(smelt, [&](Run& run) {
        const auto found = run.own_settings.find(run.given(name));
        if (found == run.own_settings.end()) throw run.mistake(fmt::format("has no option '{}'", name));
        value = &found->second.value;
    });
    return value;
}

SmeltStatus read(SmeltContext* smelt, const char* path, SmeltBytes* bytes) {
    preset(bytes, lend({}));
    std::optional<ByteView> file;
    const SmeltStatus status = serve(smelt, [&](Run& run) {
        file = run.context.read(run.given(path));
        *run.given(bytes) = lend(file.value_or(ByteView()));
        if (!file) run.last_absent = path;
    });
    return status == SMELT_OK && !file ? SMELT_ABSENT : status;
}

SmeltStatus embed(SmeltContext* smelt, const char* asset, SmeltBytes* bytes) {
    preset(bytes, lend({}));
    return serve(smelt, [&](Run& run) { *run.given(bytes) = lend(run.context.embed(run.given(asset))); });
}

SmeltStatus own_name(SmeltContext* smelt, const char** name) {
    preset(name, "");
    return serve(smelt, [&](Run& run) { *run.given(name) = run.lend(std::string(run.context.name())); });
}

SmeltStatus environment(SmeltContext* smelt, const char* variable, const char** value) {
    preset(value, "");
    return serve(smelt, [&](Run& run) {
        *run.given(value) = run.lend(run.context.ask(engine::topic::environment, run.given(variable)));
    });
}

engine::NamePattern product_name(const Run& run, SmeltBase base, const char* suffix) {
    if (!is_utf8(suffix)) throw run.mistake("gave a product a name that isn't UTF-8");
    switch (base) {
    case SMELT_AFTER_STEM: return engine::NamePattern::after_stem(suffix);
    case SMELT_AFTER_NAME: return {engine::NamePattern::Base::Name, suffix};
    case SMELT_IN_FOLDER: return engine::NamePattern::in_folder(suffix);
    case SMELT_IN_OUTPUT: return engine::NamePattern::exactly(suffix);
    }
    throw run.mistake("called emit without a SmeltBase");
}

SmeltStatus emit(SmeltContext* smelt, SmeltBase base, const char* suffix, const void* data, std::size_t size) {
    return serve(smelt, [&](Run& run) {
        if (run.is_importer()) throw run.mistake("is an importer, and can't call emit");
        run.context.emit(product_name(run, base, run.given(suffix)), run.copy(data, size));
    });
}

SmeltStatus hand_over(SmeltContext* smelt, const void* data, std::size_t size) {
    return serve(smelt, [&](Run& run) {
        if (!run.is_importer()) throw run.mistake("is a compiler, and can't call hand_over");
        if (run.handed_over) throw run.mistake("called hand_over twice");
        run.handed_over = run.copy(data, size);
    });
}

SmeltStatus require(SmeltContext* smelt, const char* asset) {
    return serve(smelt, [&](Run& run) { run.context.require(run.given(asset)); });
}

std::string print(const char* format, std::va_list arguments) {
    std::va_list again;
    va_copy(again, arguments);
    const int size = std::vsnprintf(nullptr, 0, format, again);
    va_end(again);
    std::string text(std::max(size, 0), '\0');
    std::vsnprintf(text.data(), text.size() + 1, format, arguments);
    return text;
}

template <Severity Kind>
SmeltStatus report(SmeltContext* smelt, const char* file, int line, const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const SmeltStatus status = serve(smelt, [&](Run& run) {
        const Place place{file ? file : "", std::max(line, 0)};
        const std::string message = print(run.given(format), arguments);
        if (Kind == Severity::Error) throw Error(place, message);
        run.context.warn(message, place);
    });
    va_end(arguments);
    return status;
}

void derive_imported(Run& run) {
    if (!run.handed_over) throw run.mistake("returned without calling hand_over");
    Settings settings = run.context.settings();
    for (const Option& option : run.part.options) settings.values.erase(option.name);
    std::vector<Bytes> blobs;
    blobs.push_back(std::move(*run.handed_over));
    run.context.derive(run.part.imports_for, std::move(settings), std::move(blobs), engine::NamePattern::own_name());
}

} // namespace

void run_part(const Part& part, engine::Context& context) {
    Run run{{.version = SMELT_PLUGIN_VERSION,
             .source = lend(context.source()),
             .setting = setting,
             .read = read,
             .embed = embed,
             .name = own_name,
             .environment = environment,
             .emit = emit,
             .hand_over = hand_over,
             .require = require,
             .warn = report<Severity::Warning>,
             .fail = report<Severity::Error>},
            part,
            context};
    for (const Option& option : part.options) {
        std::visit(run.own_settings[option.name], context.settings().at(option.name));
    }

    SmeltStatus status = SMELT_OK;
    try {
        call_foreign([&] { status = part.run(&run); });
    } catch (const Error&) {
        // A plugin may throw to get out after SMELT_STOP, and the first cause is the real one.
        if (!run.stop) throw;
    }
    if (run.stop) std::rethrow_exception(run.stop);
    if (status == SMELT_ABSENT && run.last_absent) {
        throw Error(fmt::format("there is no file '{}'", *run.last_absent), "paths start at the source's folder");
    }
    if (status != SMELT_OK) throw run.mistake("failed without saying why");
    if (run.is_importer()) derive_imported(run);
}

} // namespace smelt::script::plugin
