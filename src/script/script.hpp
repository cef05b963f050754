#pragma once

#include "engine/catalog.hpp"

namespace smelt::script {

constexpr std::string_view script_file_name = "smelt.lua";

/// A text that a script gave, and where.
struct Stated {
    std::string text;
    Place place;
};

/// What running smelt.lua asked for, besides its rules.
struct Declarations {
    /// `env.input` and `env.output`.
    std::optional<Stated> input;
    std::optional<Stated> output;
    /// `env.time_limit`, in seconds.
    std::optional<double> time_limit;
    std::vector<Stated> starts;
    std::vector<Stated> plugins;
    /// The addresses given to `notify`.
    std::vector<Stated> listeners;
    bool run_again = false;
    /// The script, its modules and whatever else it read or looked for, from the project's root.
    std::vector<std::string> files;
    /// Programs that its rules run, as far as that is known without an asset.
    std::vector<std::string> programs;
};

/// What a script needs to know before it runs.
struct Setup {
    /// The source folder, unless it sets `env.input`.
    std::string input;
    /// The output folder, unless it sets `env.output`.
    std::string output;
    /// Other folders of Smelt's own, which hold no sources.
    std::vector<std::string> excluded_folders;
    /// `[limits] seconds`, if the project sets it.
    std::optional<double> time_limit;
};

/// What its rules need to know afterwards.
struct Surroundings {
    std::vector<std::string> platforms;
    /// Built-in ones and plugins'.
    engine::Compilers compilers;
    /// The effective settings of a `:compile` stage on one platform. `given` may name a `preset`. Throws Error.
    std::function<Settings(const engine::Compiler&, const Settings& given, const std::string& platform)> resolve;
};

/// A smelt.lua that has been run. Paths start at the working folder, which is the project's root.
class Script {
public:
    /// Throws Error, at the script's line, if it fails or runs past its time limit.
    Script(const std::string& path, Setup setup);
    ~Script();

    const Declarations& declarations() const;

    /// Turns its rules into recipes. Call it once, before what follows; from then on any thread may call.
    /// Throws Error at the line of a rule that is wrong.
    void prepare(const Surroundings& surroundings);

    /// The asset that the rules make under that name, or the one whose by-product it is; nothing if no rule matches.
    /// One that can't be built, for a missing input say, has a `problem`.
    std::optional<engine::Asset> make_asset(const std::string& name) const;

    /// Where an asset or a by-product of that name lands, below the output folder.
    std::string product_for(const std::string& name) const;

    /// The line of the rule that matches a name.
    Place rule_for(const std::string& name) const;

    /// Answers what its processors ask, by topic.
    engine::Answerers answerers() const;

    /// About rules rather than one asset, such as a tie between two. Complete once the build is over.
    std::vector<Diagnostic> warnings() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// In a worker: the `compile` for a definition whose loader is "script". `:compile` stages use `compilers` and `load`.
std::function<void(engine::Context&)> load_rule(const std::string& definition, engine::Compilers compilers,
                                                const engine::Loader& load);

} // namespace smelt::script
