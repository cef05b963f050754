#pragma once

#include "engine/report.hpp"
#include "project/scan.hpp"
#include "project/shipping.hpp"

namespace smelt::engine {
class Workspace;
}

namespace smelt::project {

/// An asset's settings as another tool's files give them, under the names of its compiler's options.
struct ForeignSettings {
    struct Origin {
        /// For people: "rule, art/.folder.blk:12".
        std::string from;
        /// Whether `file` sets it.
        bool is_own = false;
    };

    /// What makes the asset, for people.
    std::string made_by;
    /// Where its own settings are, or would be, from the root. Empty if it can have none.
    std::string file;
    /// Of those that aren't defaults.
    std::map<std::string, Origin> origins;
};

/// What somebody wants changed. No value takes the key out.
struct SettingChanges {
    std::map<std::string, std::optional<Value>> values;
    /// A position in the catalog, if they are for one platform alone.
    std::optional<std::size_t> only_for;
};

/// An asset as changes would leave it.
struct EditedSettings {
    /// Of `ForeignSettings::file`.
    std::string text;
    /// For each platform.
    std::vector<engine::Recipe> recipes;
    std::vector<ForeignSettings> settings;
};

/// A project whose assets are described by another tool's files. Its root is the working folder. Assets and platforms
/// are positions in the catalog that `scan` gave, and any thread may call what is const.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// Called once. The catalog's answerers and recipes may point into this.
    virtual Inventory scan() = 0;

    /// Whether a change to this file among the sources calls for another scan, as any new or deleted file does.
    virtual bool holds_settings(std::string_view path) const = 0;

    /// Whether a file of this name in the output folder is one that people edit, and the scan lists.
    virtual bool is_source_among_products(std::string_view /*path*/) const { return false; }

    /// The other files that the scan read or looked for, from the root.
    virtual std::vector<std::string> project_files() const = 0;

    /// The assets that a file of rules, or one that is only included, bears on.
    virtual std::vector<std::size_t> assets_shaped_by(const std::string& /*file*/) const { return {}; }

    virtual ForeignSettings settings_of(const engine::Catalog& catalog, engine::Target target) const = 0;

    /// The compilers whose options the browser's form offers. Options with no help are left out.
    virtual std::vector<const engine::Compiler*> editable_types() const { return {}; }

    /// Writes nothing. Throws Error for a setting that the asset can't have.
    virtual EditedSettings edit(const engine::Catalog&, std::size_t /*asset*/, const SettingChanges&) const {
        throw Error("this asset takes its settings from what makes it");
    }

    /// Nothing leaves it to the project's own `pack` and `export`.
    virtual std::optional<Shipping> shipping_of(engine::Target) const { return std::nullopt; }

    /// Where packs go unless the command line says, from the root. Nothing is the usual place.
    virtual std::optional<std::string> pack_folder(std::size_t /*platform*/) const { return std::nullopt; }

    /// Before each build that may write and isn't confined to a few changed assets, with its lock held.
    virtual void before_build(engine::Workspace&, const engine::Catalog&, const engine::Selection&) const {}

    /// After each build that may write, and after a clean, with the lock still held. What goes wrong joins the
    /// report's diagnostics.
    virtual void after_build(engine::Workspace&, const engine::Catalog&, engine::Report&) const {}
};

} // namespace smelt::project
