#pragma once

// What the main process writes down for a worker: a plan for each rule, and particulars for each asset.

#include "base/error.hpp"
#include "engine/compiler.hpp"
#include "script/lua/rule_pattern.hpp"
#include "script/lua/snapshot.hpp"

namespace smelt::script::lua {

struct UsingStage {
    /// The function's position among the rule's processors.
    std::uint32_t processor = 0;

    static auto fields(auto& self, auto& visit) { return visit(self.processor); }
};

/// As in ToolRun.
struct RunStage {
    std::string program;
    std::vector<std::string> arguments;
    std::vector<std::string> outputs;
    std::string depfile;
    double time_limit = 0;
    bool check_status = true;
    bool capture_output = false;

    static auto fields(auto& self, auto& visit) {
        return visit(self.program, self.arguments, self.outputs, self.depfile, self.time_limit, self.check_status,
                     self.capture_output);
    }
};

struct CompileStage {
    std::string type;
    /// As the script wrote them.
    Settings given;
    /// Then the effective settings differ from asset to asset, and a worker asks for them. Otherwise they are among
    /// the recipe's, behind `setting_prefix`.
    bool uses_captures = false;
    /// For a plugin's compiler, which a worker doesn't know.
    std::optional<engine::Definition> definition;

    static auto fields(auto& self, auto& visit) {
        return visit(self.type, self.given, self.uses_captures, self.definition);
    }
};

struct Stage {
    /// Counts `from` too.
    int number = 0;
    Place place;
    std::variant<UsingStage, RunStage, CompileStage> work;

    std::string name() const { return "stage " + std::to_string(number); }
    std::string setting_prefix() const { return name() + ' '; }

    /// Those among a recipe's settings that belong to this stage's compiler.
    Settings own_settings(const Settings& all) const {
        const std::string prefix = setting_prefix();
        Settings own;
        for (const auto& [key, value] : all.values) {
            if (key.starts_with(prefix)) own.values.emplace(key.substr(prefix.size()), value);
        }
        return own;
    }

    static auto fields(auto& self, auto& visit) { return visit(self.number, self.place, self.work); }
};

/// A rule's `Definition::bytes`.
struct Plan {
    Place place;
    std::vector<Stage> stages;
    Snapshot processors;
    /// For all of one asset's Lua code, in seconds.
    double time_limit = 0;

    static auto fields(auto& self, auto& visit) {
        return visit(self.place, self.stages, self.processors, self.time_limit);
    }
};

/// An asset's `arguments`.
struct Particulars {
    Captures captures;
    /// From the project's root. The first is the asset's source.
    std::vector<std::string> inputs;
    /// Below the output folder: the asset's own, then its by-products.
    std::vector<std::string> products;

    const std::string& name() const { return captures.front(); }

    static auto fields(auto& self, auto& visit) { return visit(self.captures, self.inputs, self.products); }
};

/// What a worker asks the main process.
namespace topic {

/// The path from the root that the script's resolver gives a name; empty if it gives none.
constexpr std::string_view resolved_input = "input";
/// `InputTree::find`; empty if it finds nothing.
constexpr std::string_view flattened_input = "file named";
/// `InputTree::matching`, serialized.
constexpr std::string_view input_files = "files matching";
/// The serialized settings of the compile stage whose name is the subject.
constexpr std::string_view stage_settings = "settings of";

} // namespace topic

} // namespace smelt::script::lua
