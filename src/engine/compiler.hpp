#pragma once

#include "base/bytes.hpp"
#include "base/options.hpp"
#include "engine/name_pattern.hpp"

#include <functional>
#include <optional>
#include <span>

namespace smelt::engine {

class Context;

/// What a run is likely to take. It orders jobs and keeps them within the memory budget; it never shapes a product.
struct Cost {
    double seconds = 0;
    std::uint64_t memory = 0;
};

/// How a worker comes by a compiler that isn't built in. No key covers it: the version and the settings must.
struct Definition {
    /// Which loader understands the bytes: "script" or "plugin".
    std::string loader;
    std::string bytes;

    static auto fields(auto& self, auto& visit) { return visit(self.loader, self.bytes); }
};

/// Turns one asset into products.
struct Compiler {
    std::string type;
    std::string summary;
    /// Must change whenever the products might: it is part of every cache key.
    std::string version;
    std::vector<Option> options;

    /// Runs in a worker process. Must be a pure function of what it gets from the context. Throws Error to fail.
    std::function<void(Context&)> compile;

    /// In place of `compile`, for a compiler whose code only a worker may load.
    std::optional<Definition> definition;

    /// Optional: the products that these settings always give. Knowing them without a run finds clashes with assets
    /// that were never built, and lets a dry run list them.
    std::function<std::vector<NamePattern>(const Settings&)> declare_products;

    /// Optional: a guess from a few bytes of the source. It runs in the main process, so it calls no decoder.
    std::function<Cost(const Settings&, std::uint64_t source_size, const ReadAt& source)> estimate;

    /// For compilers that are quicker than a trip to a worker, and can neither crash nor hang. A dry run runs
    /// them too, so they must embed nothing.
    bool runs_in_engine = false;

    /// Only derived from other compilers, and no type that users see. If it also runs in the engine, it only fills in
    /// names, which doesn't count as compiling.
    bool internal = false;

    /// For an internal compiler that makes a dialect's assets: the type that people see, such as "texture".
    std::string shown_as;

    /// It only checks its source, which a game uses as it is. Its assets show as `not_convertible`.
    bool only_checks = false;

    /// Its settings say all that there is to say, so an asset file is its own source.
    bool needs_no_source = false;
};

using Compilers = std::span<const Compiler>;

/// Gives a worker the `compile` of a compiler that has a definition. Throws Error if it can't be loaded.
using Loader = std::function<std::function<void(Context&)>(const Definition&)>;

/// Null if there is none of that type.
const Compiler* find_compiler(Compilers compilers, std::string_view type);

/// Throws Error, with the nearest spelling, if there is none of that type.
const Compiler& compiler_for(Compilers compilers, std::string_view type);

} // namespace smelt::engine
