#pragma once

#include "model/scene.hpp"

#include <unordered_map>

namespace smelt::model {

/// Hands out names that differ from each other: "arm", "arm_2", "arm_3".
class UniqueNames {
public:
    enum class Use {
        /// Any text will do, and letter case tells names apart.
        Label,
        /// It becomes a product's name, so it must suit every file system.
        File,
    };

    /// `fallback` stands in for an empty name.
    UniqueNames(Use use, std::string fallback) : use_(use), fallback_(std::move(fallback)) {}

    std::string take(std::string_view wanted);

    /// Renames all of them, and leaves the first of each name as it is.
    void make_unique(const std::vector<std::string*>& names);

private:
    std::string tidy(std::string_view wanted) const;
    std::string key_of(const std::string& name) const;

    Use use_;
    std::string fallback_;
    /// The last number that was put behind each name.
    std::unordered_map<std::string, int> taken_;
};

/// Returns the name by which slots refer to the image: its own, or else its file's, made unique. An image with the same
/// paths and bytes as an earlier one is that one.
std::string add_image(Scene& scene, Image image);

/// Makes the names of nodes, meshes, materials and clips unique and valid UTF-8.
void tidy_names(Scene& scene);

} // namespace smelt::model
