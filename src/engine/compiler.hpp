#pragma once

#include "base/bytes.hpp"
#include "base/options.hpp"
#include "engine/name_pattern.hpp"

#include <functional>
#include <span>

namespace smelt::engine {

class Context;

/// What a run is likely to take. It orders jobs and keeps them within the memory budget; it never shapes a product.
struct Cost {
    double seconds = 0;
    std::uint64_t memory = 0;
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

    /// Optional: the products that these settings always give. Knowing them without a run finds clashes with assets
    /// that were never built, and lets a dry run list them.
    std::function<std::vector<NamePattern>(const Settings&)> declare_products;

    /// Optional: a guess from a few bytes of the source. It runs in the main process, so it calls no decoder.
    std::function<Cost(const Settings&, std::uint64_t source_size, const ReadAt& source)> estimate;

    /// For compilers that are quicker than a trip to a worker, and can neither crash nor hang.
    bool runs_in_engine = false;
};

using Compilers = std::span<const Compiler>;

/// Null if there is none of that type.
const Compiler* find_compiler(Compilers compilers, std::string_view type);

/// Throws Error, with the nearest spelling, if there is none of that type.
const Compiler& compiler_for(Compilers compilers, std::string_view type);

} // namespace smelt::engine
