#pragma once

#include "model/scene.hpp"

namespace smelt::model {

/// What an importer may use besides the file's own bytes.
struct ImportHost {
    /// A file that the model names, relative to it. The bytes outlive the import. Images aren't read this way.
    std::function<std::optional<ByteView>(const std::string& path)> read = [](const std::string&) {
        return std::nullopt;
    };
    /// About something that was left out or guessed.
    std::function<void(std::string message)> warn = [](const std::string&) {};
};

/// Reads one family of formats.
struct Importer {
    /// In lower case, with the dot.
    std::vector<std::string> extensions;
    /// Of "mesh", "skeleton", "animation", "material" and "texture".
    std::vector<std::string> asset_kinds;
    /// Whether a file looks like its own. This decides where the extension doesn't.
    std::function<bool(ByteView file)> recognizes;
    /// The scene has yet to be validated. Throws Error, with the line of a text file, if the file is broken.
    std::function<Scene(ByteView file, const ImportHost& host)> read;
    /// Of the libraries that shape its result.
    std::string version;
};

} // namespace smelt::model
