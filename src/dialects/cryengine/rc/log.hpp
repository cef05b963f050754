#pragma once

#include "base/error.hpp"
#include "dialects/cryengine/rc/command_line.hpp"

#include <atomic>
#include <chrono>
#include <mutex>

namespace smelt::cryengine::rc {

/// The console and RC's three logs. Any thread may call.
class Log {
public:
    /// Starts the logs anew. Until then there is only the console.
    void open(const Options& options, const std::string& prefix);

    /// Takes those options that a job may change.
    void follow(const Options& options);
    void set_quiet(bool quiet) { is_quiet_ = quiet; }

    void say(const std::string& text);
    void detail(const std::string& text);

    /// `source` is the file that was being compiled, if any.
    void report(const Diagnostic& diagnostic, const std::string& source = {});
    void warn(std::string message, const std::string& source = {}) {
        report({Severity::Warning, {source}, std::move(message)}, source);
    }

    /// Under /WX, after a warning or an error.
    bool must_stop() const { return must_stop_; }
    bool has_failed() const { return has_failed_; }
    void sum_up();

private:
    struct File {
        std::string path;
        std::string last_source;
        int count = 0;
    };

    std::string write(const char* mark, const std::string& text);

    mutable std::mutex mutex_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool is_quiet_ = false;
    bool is_verbose_ = false;
    bool shows_time_ = true;
    bool stops_at_once_ = false;
    bool fails_on_warnings_ = false;
    std::atomic<bool> has_failed_ = false;
    std::atomic<bool> must_stop_ = false;
    std::string everything_;
    File warnings_;
    File errors_;
};

} // namespace smelt::cryengine::rc
