#pragma once

#include "engine/compiler.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::compilers {

/// Its inputs are a serialized Take, its ClipLinks, and perhaps a Take to find a reference pose in.
constexpr const char* clip_type = "animation";

/// How a clip finds its skeleton's product.
struct ClipLinks {
    /// Another model's.
    std::string skeleton;
    bool has_own_skeleton = false;
    /// Whether it lies in a folder that is named after its model.
    bool is_in_folder = false;

    static auto fields(auto& self, auto& visit) {
        return visit(self.skeleton, self.has_own_skeleton, self.is_in_folder);
    }
};

/// `animation_set`, and the internal ones that models derive.
std::vector<engine::Compiler> animation_compilers();

/// Describes a clip or a set; nothing for other files. Throws Error if the file is broken.
std::optional<nlohmann::ordered_json> describe_animation(ByteView file, bool with_frames);

} // namespace smelt::compilers
