#pragma once

#include "base/digest.hpp"
#include "base/error.hpp"
#include "engine/compiler.hpp"

#include <mutex>
#include <unordered_map>

namespace smelt::engine {

/// A compiler with its effective settings.
struct Recipe {
    Recipe(const Compiler& chosen, Settings effective);

    const Compiler* compiler;
    Settings settings;
    /// Of the compiler's type and version, and the settings.
    Digest digest;
    std::vector<NamePattern> declared_products;
};

/// One recipe for each of the catalog's platforms. Assets made by the same rule share them.
using Recipes = std::shared_ptr<const std::vector<Recipe>>;

struct Asset {
    /// Unique in its catalog.
    std::string name;
    /// Relative to the workspace's root, or absolute.
    std::string source;
    Recipes recipes;
    /// What products are named after, where that isn't `name`.
    std::string product_name;
    /// Reach its action as they are.
    std::string arguments;
    /// Why it can't be built, where that is known from the start. The place is from the root.
    std::shared_ptr<const Diagnostic> problem;
    /// Built only while it is named, or something that is built asks for it.
    bool on_demand = false;
    /// It exists only because something asked for its name.
    bool requested = false;

    const std::string& base_name() const { return product_name.empty() ? name : product_name; }
};

/// The file or the asset that a name means when `from` refers to it.
std::string referenced_path(const Asset& from, const std::string& path);
std::string referenced_name(const Asset& from, const std::string& name);

/// Answers one topic of an asset's questions, from any thread. An Error that it throws is the answer.
using Answerer = std::function<std::string(const Asset&, std::size_t platform, std::string_view subject)>;
using Answerers = std::map<std::string, Answerer, std::less<>>;

/// Every asset that exists, whether or not it is to be built.
struct Catalog {
    std::vector<std::string> platforms;
    std::vector<Asset> assets;
    /// Folders that couldn't be listed. Their assets are unknown rather than gone, so they keep their products.
    std::vector<std::string> unreadable_folders;
    /// Optional: makes the asset of a name that isn't listed, if some rule can. Any thread may call it.
    std::function<std::optional<Asset>(const std::string&)> make_asset;
    Answerers answerers;
    /// Products go straight into the output folder, so there is only one platform.
    bool without_platform_folder = false;
    /// One for each platform, where those aren't named after them.
    std::vector<std::string> platform_folders;

    /// Below the output folder. The state files records under it too.
    const std::string& folder(std::size_t platform) const;
};

/// One asset on one platform, by their positions in the catalog.
struct Target {
    std::size_t asset = 0;
    std::size_t platform = 0;

    auto operator<=>(const Target&) const = default;
};

/// Finds assets by name, in any letter case. It is built at first use, from any thread.
class AssetIndex {
public:
    explicit AssetIndex(const Catalog& catalog) : catalog_(catalog) {}

    std::optional<std::size_t> find_exactly(std::string_view name) const;

    /// From here on, requested assets are passed over, since a clean build might not have them. Throws Error if several
    /// fit and none exactly.
    std::optional<std::size_t> find_if_any(const std::string& name) const;

    /// Throws Error, with the nearest name, if there is none.
    std::size_t find(const std::string& name) const;

    /// "did you mean 'x'?", or nothing.
    std::string suggest(const std::string& name) const;

private:
    const Catalog& catalog_;
    mutable std::once_flag exact_built_;
    /// Not by views of the names, which move when the catalog grows.
    mutable std::unordered_multimap<std::size_t, std::size_t> by_name_hash_;
    mutable std::once_flag folded_built_;
    mutable std::unordered_multimap<std::string, std::size_t> by_folded_name_;
};

/// The part of a catalog that a command is about. Without any paths it is everything.
struct Selection {
    /// Sources, or folders of them.
    std::vector<std::string> sources;
    /// Asset names, or folders of them.
    std::vector<std::string> names;

    bool is_everything() const { return sources.empty() && names.empty(); }
    bool includes(std::string_view name, std::string_view source) const;

    /// Whether a build makes the asset even if nothing asks for it. One on demand must be named, or else lie in a
    /// selected folder and have been `published` before.
    bool starts_from(const Asset& asset, bool published) const;
};

} // namespace smelt::engine
