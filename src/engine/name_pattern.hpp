#pragma once

#include <string>
#include <string_view>

namespace smelt::engine {

/// A name relative to the asset's own, which keeps a cached result valid when its source moves.
struct NamePattern {
    /// For the asset "props/crate.png", these are "props/crate.png", "props/crate", "props/" and "".
    enum class Base { Name, Stem, Folder, Output };

    Base base = Base::Name;
    std::string suffix;

    static NamePattern own_name() { return {}; }
    static NamePattern after_stem(std::string text) { return {Base::Stem, std::move(text)}; }
    static NamePattern in_folder(std::string text) { return {Base::Folder, std::move(text)}; }
    static NamePattern exactly(std::string name) { return {Base::Output, std::move(name)}; }

    /// Throws Error if the name would be empty or lead outside the output folder.
    std::string resolve(std::string_view asset_name) const;

    bool operator==(const NamePattern&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.base, self.suffix); }
};

} // namespace smelt::engine
