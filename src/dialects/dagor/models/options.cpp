#include "dialects/dagor/models/options.hpp"

namespace smelt::dagor {

using Tables = std::vector<Settings>;

std::vector<Option> model_options() {
    return {{.name = "lod",
             .fallback = Tables(),
             .help = "Levels of detail, the nearest first: the file `fname`, drawn up to `range` metres",
             .keys = {{.name = "range", .fallback = 0.0, .minimum = 0}, {"fname", ""}}},
            {"ref_skeleton", "", "The skeleton asset whose joints move the nodes of the same names"},
            {"joint_prefix", "", "For a part that `ref_skeleton` has twice: the whole prefix of the copy to follow"},
            {"texref_prefix", "", "Goes before the name of every texture that the model refers to"},
            {"all_animated", false, "Every node of a dynModel keeps its own mesh and matrix"},
            {"all_animated_nodes", false, "The same as `all_animated`"},
            {"dynamic", false},
            // Not where a platform has a first level of its own.
            {"starts_with_source", true}};
}

std::vector<Option> skeleton_options() {
    return {{.name = "attachSubSkel",
             .fallback = Tables(),
             .help = "Models to join: the children of `skel_node` in `skel_file` hang from `attach_to`",
             .keys = {{"attach_to", ""},
                      {"skel_file", ""},
                      {"skel_node", ""},
                      {"add_prefix", ""},
                      {"attachSubSkel", Tables()}}},
            {"reduceNodes", true, "Keeps only the nodes that are animated or helpers, and those above them"},
            {"addSkinNodes", false, "Keeps the bones of skins too"},
            {"all_animated_nodes", false, "Keeps every node"},
            {"animated_node_animates_parent", true, "Whether a node stays because one below it does"}};
}

} // namespace smelt::dagor
