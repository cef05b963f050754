#include "dialects/cryengine/rc/program.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/rc/batch.hpp"
#include "dialects/cryengine/rc/dispatch.hpp"
#include "dialects/cryengine/rc/job_file.hpp"
#include "dialects/cryengine/rc/keys.hpp"
#include "dialects/cryengine/rc/statistics.hpp"
#include "engine/worker.hpp"
#include "front/types.hpp"
#include "os/absolute.hpp"
#include "os/editing.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace smelt::cryengine::rc {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_fatal = 100;
constexpr int exit_crashed = 101;
constexpr const char* version = "smelt-rc " SMELT_VERSION ", a Resource Compiler for CRYENGINE's files";

std::string rc_folder() {
    if (const auto given = os::environment_variable("SMELT_RC_DIR")) return os::absolute_path(*given);
    const std::string own(folder_of(os::real_path(os::own_executable())));
    return os::can_write_in(own) ? own : os::working_folder();
}

void wait_for_enter(const Options& options, const char* purpose) {
    if (!options.flag("quiet")) fmt::print("Press Enter to {}.\n", purpose);
    std::fflush(stdout);
    for (int c = 0; c != '\n' && c != EOF;) c = std::getchar();
}

class Program {
public:
    /// Throws Error for what RC calls fatal.
    void set_up(std::span<const std::string> words) {
        session_.folder = rc_folder();
        for (const std::string& word : words) line_.add(word);
        log_.set_quiet(line_.options.flag("quiet"));
        if (const auto file = os::find_file("", join_path(session_.folder, "rc_options.txt"))) {
            try {
                line_.add_lines(as_text(os::read_file(*file)));
            } catch (const Error& error) {
                throw error.at({*file});
            }
        }
        options_ = line_.options;
        if (options_.flag("help") || options_.flag("version")) return;
        try {
            read_ini();
        } catch (const Error&) {
            log_.open(options_, log_prefix());
            throw;
        }
        log_.open(options_, log_prefix());
    }

    int run(bool has_arguments) {
        if (!has_arguments || options_.flag("help") || options_.flag("version")) return introduce(has_arguments);
        const int wait = options_.level("wait");
        if (wait >= 3) wait_for_enter(options_, "start");
        log_.say(fmt::format("{}; platform {}", version, session_.platform.names.front()));
        for (const std::string& word : line_.ignored)
            log_.warn(fmt::format("'{}' is ignored: there is one filespec; quote masks, and join them with ;", word));
        try {
            run_jobs();
        } catch (const Error& error) {
            log_.report(error.diagnostic());
        }
        write_lists();
        log_.sum_up();
        if (wait > 0 && wait != 3) wait_for_enter(options_, "end");
        return log_.has_failed() ? exit_failed : 0;
    }

    Log& log() { return log_; }

private:
    void read_ini() {
        if (const auto file = os::find_file("", join_path(session_.folder, "rc.ini"))) {
            session_.ini = Ini(as_text(os::read_file(*file)), *file);
            session_.ini_path = *file;
        }
        const Ini& ini = session_.ini;
        const Options given = Options{ini.globals(ini.platforms().front())}.with(line_.options.values);
        const Platform* platform = ini.find_platform(given.text("p", "PC"));
        if (!platform) {
            std::vector<std::string> names;
            for (const Platform& one : ini.platforms()) names.insert(names.end(), one.names.begin(), one.names.end());
            throw unknown_name("platform", given.text("p", "PC"), names);
        }
        session_.platform = *platform;
        options_ = Options{ini.globals(*platform)}.with(line_.options.values);
    }

    /// As the user spelled it, since "logs/" and "logs" differ.
    std::string log_prefix() const {
        return options_.has("logprefix")
                   ? join_path(os::working_folder(), options_.translate(options_.text("logprefix")))
                   : session_.folder + '/';
    }

    int introduce(bool has_arguments) const {
        fmt::print("{}\n", version);
        if (options_.flag("help")) fmt::print("\n{}", describe_keys());
        if (has_arguments) return 0;
        fmt::print(
            "RC folder:      {}\nWorking folder: {}\nPresets:        {}\nCache:          {}\n/help lists the options.\n",
            session_.folder, os::working_folder(), session_.ini_path.empty() ? "built in" : session_.ini_path,
            cache_folder(session_));
        return 0;
    }

    /// Returns whether to go on.
    bool run_one(const std::string& filespec, const Options& given, const Properties& own) {
        try {
            const Options all = options_.with(given.values);
            log_.follow(all);
            for (const auto& entry : own) {
                if (entry.first.starts_with("zip")) throw Error("writing .pak files is not supported");
                if (!is_known_key(entry.first)) log_.warn(fmt::format("unknown key '{}'", entry.first));
            }
            if (given.has("p") && !session_.platform.is_called(given.text("p")))
                throw Error("a job can't change the platform", "give /p on the command line");
            for (const char* key : {"statistics", "dependencies"}) {
                if (all.has(key)) options_.values[key] = all.text(key);
            }
            if (!log_.must_stop()) run_job({session_, filespec, given.values, all});
        } catch (const Error& error) {
            log_.report(error.diagnostic());
        }
        log_.follow(options_);
        return !log_.must_stop();
    }

    void run_jobs() {
        if (options_.has("job")) {
            // Any key is then a property, and none is unknown.
            Options properties = line_.options;
            properties.values.emplace("job", options_.text("job"));
            properties.values.emplace("p", session_.platform.names.front());
            return run_job_file(properties, std::bind_front(&Program::run_one, this));
        }
        if (!line_.filespec && !options_.has("listfile")) throw Error("no files are given", "/help lists the options");
        run_one(line_.filespec.value_or(""), line_.options, line_.options.values);
    }

    void write_lists() {
        std::ranges::sort(session_.outcomes, {}, &Outcome::source);
        std::string created, dependencies;
        for (const std::string& path : std::set(session_.created.begin(), session_.created.end()))
            created.append(path).push_back('\n');
        for (const Outcome& outcome : session_.outcomes) {
            for (const std::string& product : outcome.products)
                dependencies += fmt::format("{}={}\n", outcome.source, product);
        }
        os::write_file(log_prefix() + "rc_createdfiles.txt", as_bytes(created));
        if (options_.has("dependencies"))
            os::write_file(options_.locate(options_.text("dependencies")), as_bytes(dependencies));
        if (options_.flag("statistics")) write_statistics(session_, log_prefix());
    }

    Session session_;
    Log& log_ = session_.log;
    CommandLine line_;
    /// With rc.ini's below them.
    Options options_;
};

} // namespace

int run(std::span<const std::string> words) {
    os::reuse_freed_memory();
    if (words.size() == 1 && words.front() == front::worker_word)
        engine::serve_as_worker(front::built_in_types(), front::load_definition);

    Program program;
    int status_on_error = exit_fatal;
    const auto fail = [&](int status) {
        const Diagnostic failure = current_failure();
        try {
            program.log().report(failure);
        } catch (const Error&) {
            return status; // The console has had it, though the logs couldn't.
        }
        return status;
    };
    try {
        program.set_up(words);
        status_on_error = exit_failed;
        return program.run(!words.empty());
    } catch (const Error&) {
        return fail(status_on_error);
    } catch (const os::Interrupted&) {
        return exit_failed;
    } catch (const std::exception&) {
        return fail(exit_crashed);
    }
}

} // namespace smelt::cryengine::rc
