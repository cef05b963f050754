#pragma once

#include "edit/transaction.hpp"

namespace smelt::edit {

/// Rewrites the references that a transaction's moves would break. Paths start at the project's root.
class Mender {
public:
    Mender(Transaction& changes, std::string source_folder)
        : changes_(changes), source_folder_(std::move(source_folder)) {}

    /// Every text in a material, an asset file or a file of rules that names a file. Such a name starts at the folder
    /// of one of `bases`, the likeliest first, or else at the source folder.
    void mend_toml(const std::string& file, std::span<const std::string> bases);

    /// `"path"` in any text file, as an #include has it, where that leads to `target` from the file's own folder.
    /// Returns whether it stood there.
    bool mend_quoted(const std::string& file, const std::string& target);

    /// Has a model use a texture that it names by an old name.
    void redirect_texture(const std::string& asset_file, const std::string& model, const std::string& texture);

    /// Where a file or a folder's file will be.
    std::string moved(const std::string& path) const;

    bool is_rewritten(const std::string& file) const { return changes_.writes.contains(moved(file)); }

private:
    std::string text_of(const std::string& file) const;
    std::string mended(const std::string& name, bool is_skeleton, std::span<const std::string> bases) const;

    Transaction& changes_;
    std::string source_folder_;
};

} // namespace smelt::edit
