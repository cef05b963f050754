#pragma once

#include "model/math.hpp"

namespace smelt::model {

/// Copies nodes from one valid scene into another, with the meshes, skins, materials and images that they use.
class Graft {
public:
    /// Where a joint of the part went: the node of the whole that it follows, and its offset from that.
    using Anchor = std::function<std::pair<int, glm::dmat4>(int joint)>;

    /// When a material of the part is one that the whole has already.
    enum class Sameness { Equal, Namesake };

    Graft(Scene& whole, const Scene& part, Sameness sameness) : whole_(whole), part_(part), sameness_(sameness) {}

    /// Returns the copy's position. Its skin waits for `bind_skins`.
    int add(int node, int parent, std::string name, const Transform& local);

    void bind_skins(const Anchor& anchor);

private:
    int add_mesh(int mesh);
    int add_material(int material);

    Scene& whole_;
    const Scene& part_;
    Sameness sameness_;
    std::map<int, int> meshes_;
    /// The copies that use each of the part's skins.
    std::map<int, std::vector<int>> skinned_;
};

} // namespace smelt::model
