#pragma once

// One compiler run, written down. Nothing here names a path, a platform or a machine, so the same action and result
// serve a worker process, the cache and another checkout.

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/settings.hpp"
#include "engine/name_pattern.hpp"

#include <optional>

namespace smelt::engine {

struct Action {
    std::string type;
    Settings settings;
    /// The source's digest, or those of the blobs that a parent passed on.
    std::vector<Digest> inputs;
    /// What a script's rule worked out for this asset alone.
    std::string arguments;

    static auto fields(auto& self, auto& visit) { return visit(self.type, self.settings, self.inputs, self.arguments); }
};

/// Stands for the serialized names of an asset's products, and is no product's name.
constexpr std::string_view product_names = "/";

/// Something that a compiler asks for as it runs, in the words that it used.
struct Request {
    enum class Kind { File, Embed, OwnName, Program, Question };

    Kind kind = Kind::File;
    /// For a question, "topic:subject".
    std::string name;
    /// What to embed of the asset: a product by its name, `product_names`, or if empty its first product.
    std::string part;

    auto operator<=>(const Request&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.kind, self.name, self.part); }
};

/// Answers a request; nothing means that there is no such file. Whatever it throws ends the run.
using Supplier = std::function<std::optional<Bytes>(const Request&)>;

/// A request and the digest of its answer.
struct Read {
    Request request;
    std::optional<Digest> digest;

    bool operator==(const Read&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.request, self.digest); }
};

struct Emitted {
    NamePattern name;
    Digest digest;

    static auto fields(auto& self, auto& visit) { return visit(self.name, self.digest); }
};

/// Real assets derive two or three levels; this stops a compiler that derives itself for ever.
inline void refuse_deep_derivation(int depth) {
    constexpr int deepest = 32;
    if (depth > deepest) throw Error("actions derive from each other more than " + std::to_string(deepest) + " deep");
}

struct Derived {
    NamePattern name;
    /// Its settings are only those that the parent gave.
    Action action;

    static auto fields(auto& self, auto& visit) { return visit(self.name, self.action); }
};

/// What a successful run gave.
struct Result {
    std::vector<Emitted> products;
    std::vector<Derived> children;
    std::vector<std::string> requirements;
    /// A warning's file is as the compiler asked for it, or empty for the source.
    std::vector<Diagnostic> warnings;
    std::vector<std::string> notes;

    static auto fields(auto& self, auto& visit) {
        return visit(self.products, self.children, self.requirements, self.warnings, self.notes);
    }
};

using Blobs = std::map<Digest, Bytes>;

/// A result with the bytes that it refers to.
struct Outcome {
    Result result;
    Blobs blobs;
};

} // namespace smelt::engine
