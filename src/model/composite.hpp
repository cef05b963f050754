#pragma once

// Joins several models under one skeleton, by the rules of the Dagor engine's composite skeletons.

#include "model/scene.hpp"

namespace smelt::model {

struct Attachment {
    /// For messages.
    std::string file;
    /// Valid, with its names as its file has them.
    const Scene* scene = nullptr;
    /// A node of the model above, without any prefix.
    std::string to;
    /// The part's node that takes the place of `to`. Its children hang from that, and the rest of the part is no joint.
    std::string node;
    /// Goes before the names of the part's nodes, after the prefixes of the attachments above.
    std::string prefix;
    std::vector<Attachment> attachments;
};

/// Whether two nodes of one file may have the same name.
enum class Namesakes {
    /// The later one gets a number.
    Rename,
    /// They are listed in one error, with the names that the parts repeat.
    Refuse,
};

/// Makes every node of a valid scene a joint, and adds the attachments in order, depth first, with their meshes.
/// Returns, for each `node` that made way, its prefixed name and the node that stands for it. Throws Error, naming the
/// attachment, for a node that is missing or a name that is repeated.
std::map<std::string, int> attach_parts(Scene& scene, std::span<const Attachment> attachments,
                                        Namesakes namesakes = Namesakes::Rename);

} // namespace smelt::model
