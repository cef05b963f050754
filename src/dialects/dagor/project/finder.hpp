#pragma once

#include "dialects/dagor/project/application.hpp"
#include "dialects/dagor/project/folder.hpp"

#include <deque>

namespace smelt::dagor {

/// An asset as Dagor's files describe it.
struct Description {
    std::string name;
    /// As application.blk spells it.
    std::string class_name;
    const Folder* folder = nullptr;
    /// Its BLK, or the file that a rule made it from.
    std::string file;
    /// Null unless it is virtual.
    const Rule* rule = nullptr;
    Parameters parameters = std::make_shared<const blk::Block>();
    std::shared_ptr<const Diagnostic> problem;

    bool is(std::string_view folded_class) const;
    bool is_model() const { return is("dynmodel") || is("rendinst"); }

    /// Its parameters, and for a virtual asset the file that they are about.
    blk::Block resolved() const;
};

struct Found {
    std::deque<Folder> folders;
    /// No two have one class and one name.
    std::vector<Description> assets;
    /// From the root.
    std::vector<std::string> unmatched;
    /// For each folder that couldn't be listed, why.
    std::vector<Diagnostic> unreadable;
};

/// Walks the bases, except for the `excluded` folders. Throws Error for a mistake in a .folder.blk.
Found find_assets(const Application& application, BlkFiles& files, std::vector<std::string> excluded);

} // namespace smelt::dagor
