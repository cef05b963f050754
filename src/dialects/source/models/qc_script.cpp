#include "dialects/source/models/qc_script.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace smelt::source {
namespace {

/// Continues a macro on the next line.
constexpr std::string_view continuation = "\\\\";

bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

bool ends_bare_word(char c) {
    return is_blank(c) || c == ';' || c == '{' || c == '}';
}

std::size_t line_size(std::string_view text) {
    return std::min(text.find_first_of("\r\n"), text.size());
}

} // namespace

QcScript::QcScript(const QcText& root, Includer includer) : includer_(std::move(includer)) {
    enter_file(root, {root.file});
}

std::optional<QcWord> QcScript::next() {
    if (ahead_) return std::exchange(ahead_, std::nullopt);
    for (;;) {
        auto word = next_raw();
        if (!word || !word->is_command() || !obey(*word)) return word;
    }
}

const QcWord* QcScript::peek() {
    ahead_ = next();
    return ahead_ ? &*ahead_ : nullptr;
}

void QcScript::spend(std::size_t size, const Place& place) {
    spent_ += size;
    if (spent_ > max_qc_size) throw Error(place, "the script comes to more than " + describe_size(max_qc_size));
}

void QcScript::enter(Frame frame, const Place& from) {
    const std::string name = fold_case(frame.name);
    const auto first = std::ranges::find_if(frames_, [&](const Frame& open) { return fold_case(open.name) == name; });
    if (first != frames_.end()) {
        std::vector<std::string> circle;
        std::transform(first, frames_.end(), std::back_inserter(circle), std::mem_fn(&Frame::name));
        throw Error(from, fmt::format("{} cycle: {} -> {}", frame.body ? "a macro" : "an include", join(circle, " -> "),
                                      frame.name));
    }
    if (frames_.size() == max_qc_depth) {
        throw Error(from, fmt::format("includes and macros nest more than {} deep", max_qc_depth));
    }
    if (++expansions_ > max_qc_expansions) {
        throw Error(from, fmt::format("includes and macros are used more than {} times", max_qc_expansions));
    }
    spend(frame.rest.size(), from);
    frames_.push_back(std::move(frame));
    at_line_start_ = true;
}

void QcScript::enter_file(const QcText& file, const Place& from) {
    enter({file.file, without_byte_order_mark(file.text), {file.file, 1}}, from);
    if (file.text.substr(0, file.text.find_last_not_of('\0') + 1).find('\0') != file.text.npos) {
        throw Error(Place{file.file, 1}, "the file is UTF-16, or no text at all", "save it as UTF-8");
    }
}

std::string_view QcScript::take(std::size_t count) {
    Frame& frame = frames_.back();
    const std::string_view taken = frame.rest.substr(0, count);
    for (std::size_t i = 0; i < taken.size(); ++i) {
        if (taken[i] != '\n' && (taken[i] != '\r' || frame.rest.substr(i).starts_with("\r\n"))) continue;
        ++frame.place.line;
        at_line_start_ = true;
    }
    frame.rest.remove_prefix(taken.size());
    return taken;
}

/// Returns whether the innermost frame has another word.
bool QcScript::skip_blanks() {
    for (const std::string_view& rest = frames_.back().rest;;) {
        take(std::ranges::find_if_not(rest, is_blank) - rest.begin());
        if (rest.starts_with("//") || rest.starts_with(';') || rest.starts_with('#')) {
            take(line_size(rest));
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            take(end == rest.npos ? end : end + 2);
        } else {
            return !rest.empty();
        }
    }
}

std::optional<QcWord> QcScript::next_raw() {
    for (; !frames_.empty() && !skip_blanks(); at_line_start_ = true) frames_.pop_back();
    if (frames_.empty()) return std::nullopt;

    const std::string_view rest = frames_.back().rest;
    QcWord word{.place = frames_.back().place, .is_quoted = rest[0] == '"', .starts_line = at_line_start_};
    if (word.is_quoted) {
        const std::size_t end = rest.find('"', 1);
        if (end == rest.npos) throw Error(word.place, "this quote is never closed");
        word.text = substitute(take(end + 1).substr(1, end - 1));
    } else {
        const std::size_t size = std::ranges::find_if(rest, ends_bare_word) - rest.begin();
        word.text = substitute(take(std::max<std::size_t>(size, 1)));
    }
    at_line_start_ = false;
    return word;
}

/// Replaces each `$name$`. One that is unknown stays, since an included file may be read without what defines it.
std::string QcScript::substitute(std::string_view word) {
    const Frame& frame = frames_.back();
    const auto value_of = [&](const std::string& name) -> const std::string* {
        if (const auto found = frame.arguments.find(name); found != frame.arguments.end()) return &found->second;
        const auto found = variables_.find(name);
        return found == variables_.end() ? nullptr : &found->second;
    };
    std::string text;
    while (!word.empty()) {
        const std::size_t end = word[0] == '$' ? word.find('$', 1) : word.npos;
        const std::string* value = end == word.npos ? nullptr : value_of(fold_case(word.substr(1, end - 1)));
        if (value) spend(value->size(), frame.place);
        text += value ? std::string_view(*value) : word.substr(0, 1);
        word.remove_prefix(value ? end + 1 : 1);
        if (text.size() > max_qc_word_size) {
            throw Error(frame.place, fmt::format("a word is longer than {} bytes", max_qc_word_size));
        }
    }
    return text;
}

QcWord QcScript::argument_of(const QcWord& command) {
    auto word = next_raw();
    if (!word || word->starts_line) throw Error(command.place, fmt::format("{} lacks an argument", command.text));
    return std::move(*word);
}

/// Returns whether the command is one that shapes the script.
bool QcScript::obey(const QcWord& command) {
    const std::string name = fold_case(command.text.substr(1));
    if (name == "include") {
        enter_file(includer_(argument_of(command)), command.place);
    } else if (name == "definemacro") {
        define_macro(command);
    } else if (name == "definevariable" || name == "redefinevariable") {
        std::string variable = fold_case(argument_of(command).text), value = argument_of(command).text;
        if (name == "redefinevariable") variables_.erase(variable);
        // As in studiomdl, the first definition stands.
        variables_.emplace(std::move(variable), std::move(value));
    } else if (const auto macro = macros_.find(name); macro != macros_.end()) {
        call_macro(command, macro->second);
    } else {
        return false;
    }
    return true;
}

void QcScript::define_macro(const QcWord& command) {
    const std::string name = fold_case(argument_of(command).text);
    const std::string_view& rest = frames_.back().rest;
    Macro macro{.place = frames_.back().place};
    std::string body;
    for (bool is_head = true, goes_on = true; goes_on; is_head = false) {
        std::string_view line = take(line_size(rest));
        goes_on = line.find(continuation) != line.npos;
        line = line.substr(0, line.find(continuation));
        if (goes_on) take(rest.starts_with("\r\n") ? 2 : 1);
        if (!is_head) body += line;
        body += '\n';
        for (line = trim(line); is_head && !line.empty() && !line.starts_with("//");) {
            const std::string_view parameter = line.substr(0, line.find_first_of(" \t"));
            macro.parameters.push_back(fold_case(trim(parameter, "\"")));
            line = trim(line.substr(parameter.size()));
        }
    }
    macro.body = std::make_shared<const std::string>(std::move(body));
    macros_[name] = std::move(macro);
}

void QcScript::call_macro(const QcWord& command, const Macro& macro) {
    Frame frame{command.text, *macro.body, macro.place, {}, macro.body};
    for (const std::string& parameter : macro.parameters) frame.arguments[parameter] = argument_of(command).text;
    enter(std::move(frame), command.place);
}

} // namespace smelt::source
