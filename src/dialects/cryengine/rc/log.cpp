#include "dialects/cryengine/rc/log.hpp"

#include "base/text.hpp"
#include "os/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace smelt::cryengine::rc {

void Log::follow(const Options& options) {

    is_quiet_ = options.flag("quiet");
    is_verbose_ = options.level("verbose") > 0;
    shows_time_ = options.flag("logtime", true);
    stops_at_once_ = options.flag("wx");
    fails_on_warnings_ = stops_at_once_ || options.flag("failonwarnings");
}

void Log::open(const Options& options, const std::string& prefix) {
    follow(options);
    const auto start = [&](const char* name) {
        os::write_file(prefix + name, {});
        return prefix + name;
    };
    os::remove_file(prefix + "rc_log.log");
    if (!options.flag("logfiles")) everything_ = start("rc_log.log");
    warnings_.path = start("rc_log_warnings.log");
    errors_.path = start("rc_log_errors.log");
}

std::string Log::write(const char* mark, const std::string& text) {
    const auto seconds = (std::chrono::steady_clock::now() - start_) / std::chrono::seconds(1);
    std::string line = text;
    // A file's name mustn't drive the terminal, or pass for another entry.
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    line = fmt::format("{}{}{}\n", mark, shows_time_ ? fmt::format("{}:{:02} ", seconds / 60, seconds % 60) : "", line);
    if (!is_quiet_) std::fputs(line.c_str(), stdout);
    std::fflush(stdout);
    if (!everything_.empty()) os::append_to_file(everything_, as_bytes(line));
    return line;
}

void Log::say(const std::string& text) {
    const std::lock_guard lock(mutex_);
    write("     ", text);
}

void Log::detail(const std::string& text) {
    if (is_verbose_) say(text);
}

void Log::report(const Diagnostic& diagnostic, const std::string& source) {
    const std::lock_guard lock(mutex_);
    const bool is_error = diagnostic.severity == Severity::Error;
    const std::string place = diagnostic.place.file.empty() ? source : to_string(diagnostic.place);
    std::string lines =
        write(is_error ? "[E]: " : "[W]: ", place.empty() ? diagnostic.message : place + ": " + diagnostic.message);

    File& file = is_error ? errors_ : warnings_;
    ++file.count;
    if (is_error || fails_on_warnings_) has_failed_ = true;
    if (stops_at_once_) must_stop_ = true;
    if (std::exchange(file.last_source, source) != source && !source.empty())
        lines.insert(0, fmt::format("{:-<70}\n{}\n", "", source));
    if (!file.path.empty()) os::append_to_file(file.path, as_bytes(lines));
}

void Log::sum_up() {
    if (errors_.count + warnings_.count > 0)
        say(fmt::format("{} errors, {} warnings.", errors_.count, warnings_.count));
}

} // namespace smelt::cryengine::rc
