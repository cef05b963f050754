#pragma once

#include "base/digest.hpp"
#include "base/error.hpp"
#include "os/stamp.hpp"

#include <optional>
#include <vector>

namespace smelt::engine {

/// Something that an asset's products depend on, as it was when they were made.
struct Input {
    /// `Compiler` is that of a derived action, whose digest is of its version.
    enum class Kind { File, Embed, Compiler, Program, Question };

    Kind kind = Kind::File;
    /// A path from the workspace's root, an asset's name, a type, a program as it was named, or a question.
    std::string name;
    /// Nothing for a file that was absent, or an asset that couldn't be had.
    std::optional<Digest> digest;
    os::FileStamp stamp;
    /// Of an embedded asset, as in the request.
    std::string part;

    static auto fields(auto& self, auto& visit) {
        return visit(self.kind, self.name, self.digest, self.stamp, self.part);
    }
};

struct Product {
    /// Relative to the platform's output folder.
    std::string name;
    Digest digest;
    os::FileStamp stamp;

    static auto fields(auto& self, auto& visit) { return visit(self.name, self.digest, self.stamp); }
};

/// The digest of what embedding that part of an asset with these products gives; nothing if there is no such product.
std::optional<Digest> digest_of_part(std::span<const Product> products, std::string_view part);

Bytes serialize_names(std::span<const Product> products);

/// What the last attempt at one asset on one platform used and gave, derived actions included.
struct Record {
    Digest recipe;
    Input source;
    std::string product_name;
    std::string arguments;
    /// In the order that they were asked for.
    std::vector<Input> inputs;

    /// The files that Smelt owns for this asset. After a failure these, and the requirements, are the last good ones.
    std::vector<Product> products;
    /// Products that stay absent because another asset claims them too.
    std::vector<std::string> withheld;
    std::vector<std::string> requirements;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> notes;

    /// Of an on-demand asset that others only embed. It owns no files.
    bool embedded_only = false;
    std::vector<Product> unpublished;

    bool failed = false;
    std::string reason;
    /// How long compilers ran; zero if the cache had it all.
    double seconds = 0;

    /// What others can embed.
    const std::vector<Product>& offered() const { return products.empty() ? unpublished : products; }

    static auto fields(auto& self, auto& visit) {
        return visit(self.recipe, self.source, self.product_name, self.arguments, self.inputs, self.products,
                     self.withheld, self.requirements, self.diagnostics, self.notes, self.embedded_only,
                     self.unpublished, self.failed, self.reason, self.seconds);
    }
};

} // namespace smelt::engine
