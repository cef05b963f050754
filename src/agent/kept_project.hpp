#pragma once

#include "agent/dependents.hpp"
#include "front/project.hpp"
#include "os/watcher.hpp"

namespace smelt::agent {

/// What changes on the disk call for.
struct Impact {
    /// The project must be read and scanned again.
    bool reshapes = false;
    /// The assets that read a changed file.
    std::set<std::size_t> edited;
    /// Those with a product that has gone, and with one that somebody else has written.
    std::set<std::size_t> robbed;
    std::set<std::size_t> overwritten;
};

/// One scan of the project, and what its records say of who depends on what. The catalog never changes; any thread may
/// read it, and call what is const.
class KeptProject : public front::Project {
public:
    /// The `pinned` assets are built even if no root reaches them. It returns with the project's lock held.
    /// `started_ns` is the time of the call, by `os::file_clock_ns`.
    KeptProject(const front::Opening& opening, const std::set<std::string>& pinned, std::int64_t started_ns);

    /// Takes in the latest records of the assets that a build reported. Returns whether one now makes, requires or
    /// embeds something else, which may concern any other.
    bool learn(const engine::Report& report);

    /// Paths are absolute. Changes among the products are only told from a build's own once it has ended.
    void judge_source(const std::string& path, os::Change change, Impact& impact) const;
    void judge_products(const std::map<std::string, os::Change>& changes, Impact& impact) const;
    bool is_output(std::string_view path) const;

    void add_embedders(std::set<std::size_t>& assets) const;

    /// The assets that may make a product, built or not.
    std::vector<std::size_t> makers_of(const std::string& product, std::size_t platform) const;

    /// Empty if there is none.
    engine::Record record_of(engine::Target target) const;
    std::string path_of(const std::string& product, std::size_t platform) const;

    const engine::Asset& asset(std::size_t position) const { return catalog().assets[position]; }
    std::string absolute(std::string_view path) const;

    /// What the script and the dialect read or looked for, to learn the project's shape.
    std::vector<std::string> included_files() const;

    /// Files outside the watched trees that have come to matter since the last call, each with whether it was there.
    std::map<std::string, bool> take_outside_files() { return std::exchange(outside_files_, {}); }

    /// Assets with an input that may change with no event: an outside file, a program, or a file of several names.
    const std::set<std::size_t>& unwatched() const { return unwatched_; }

    const std::string root;
    const engine::AssetIndex index{catalog()};
    Dependents dependents;

private:
    bool learn(std::size_t position, std::vector<Dependents::Entry>& entries);
    void learn_file(const engine::Input& input, std::size_t position, std::vector<Dependents::Entry>& entries);
    void learn_program(const engine::Input& input, std::size_t position, std::vector<Dependents::Entry>& entries);
    void add_project_file(const std::string& path, std::optional<bool> was_there = {});
    void judge_products_of(std::size_t position, Impact& impact) const;
    bool is_in_source_tree(std::string_view path) const;
    bool is_source_among_products(std::string_view path) const;
    bool has_lost_sources(const std::string& folder) const;
    bool has_new_sources(const std::string& folder) const;

    const std::string source_ = absolute(config.source);
    const std::string output_ = absolute(config.output);
    const std::string cache_ = absolute(front::cache_folder(started_in));
    /// In folded case.
    std::set<std::string> project_files_;
    /// Sorted hashes of the exact paths of the sources and the unmatched files.
    std::vector<std::size_t> scanned_;
    /// Sources that the scan may not have found, though an asset names them.
    std::set<std::string> doubtful_;
    std::set<std::string> sources_among_products_;

    // Only the building thread's.
    std::vector<std::size_t> link_hashes_;
    std::map<std::string, bool> outside_files_;
    std::set<std::size_t> unwatched_;
    /// For each, the absolute paths at which it is looked for.
    std::map<std::string, std::vector<std::string>> programs_;
};

} // namespace smelt::agent
