#pragma once

#include "cli/interests.hpp"
#include "os/watcher.hpp"

namespace smelt::cli {

/// Tells the changes that call for another build from those that a build made itself, or that no build would see.
class ProjectWatch {
public:
    explicit ProjectWatch(const std::string& root) : watcher_(root) {}

    /// Call one of these after each pass, with the time that it began by `os::file_clock_ns`.
    void follow(Interests interests, bool some_failed, std::int64_t pass_ns);

    /// For a pass that couldn't open the project, and so can't say what it needed. `culprit` is its error's file.
    void follow_broken(const std::string& culprit, std::int64_t pass_ns);

    /// The changes that matter. The first call after a pass gives those that were made during it.
    os::Changes take();

    const os::Descriptor& descriptor() const { return watcher_.descriptor(); }
    const Interests& interests() const { return interests_; }

private:
    void add_file(const std::string& path, std::optional<bool> was_there);
    bool matters(const std::string& path, os::Change change) const;
    bool matters_among_products(const std::string& path) const;
    bool is_or_holds_a_file(const std::string& path) const;

    os::Watcher watcher_;
    Interests interests_;
    /// In folded case. It only grows, because an asset that fails may stop short of the file that will mend it.
    std::set<std::string> files_;
    /// Changes that came before their watches did.
    std::set<std::string> missed_;
    std::int64_t pass_ns_ = 0;
    bool during_pass_ = false;
    bool some_failed_ = false;
    bool broken_ = false;
};

} // namespace smelt::cli
