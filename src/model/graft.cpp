#include "model/graft.hpp"

#include "model/names.hpp"

#include <algorithm>

namespace smelt::model {
namespace {

/// The position of an equal item, which is added if there is none.
template <typename T>
int share(std::vector<T>& items, const T& item) {
    const auto found = std::ranges::find(items, item);
    if (found != items.end()) return static_cast<int>(found - items.begin());
    items.push_back(item);
    return static_cast<int>(items.size() - 1);
}

} // namespace

int Graft::add(int node, int parent, std::string name, const Transform& local) {
    const int position = static_cast<int>(whole_.nodes.size());
    Node copy = part_.nodes[node];
    copy.name = std::move(name);
    copy.parent = parent;
    copy.local = local;
    copy.is_joint = false;
    if (copy.mesh != none) copy.mesh = add_mesh(copy.mesh);
    if (copy.light != none) copy.light = share(whole_.lights, part_.lights[copy.light]);
    if (copy.camera != none) copy.camera = share(whole_.cameras, part_.cameras[copy.camera]);
    if (copy.skin != none) skinned_[copy.skin].push_back(position);
    whole_.nodes.push_back(std::move(copy));
    return position;
}

/// A part that is attached twice becomes two instances of one mesh.
int Graft::add_mesh(int mesh) {
    if (const auto known = meshes_.find(mesh); known != meshes_.end()) return known->second;
    Mesh copy = part_.meshes[mesh];
    for (Subset& subset : copy.subsets) {
        if (subset.material != none) subset.material = add_material(subset.material);
    }
    return meshes_[mesh] = share(whole_.meshes, copy);
}

int Graft::add_material(int material) {
    Material copy = part_.materials[material];
    const auto namesake = std::ranges::find(whole_.materials, copy.name, &Material::name);
    if (sameness_ == Sameness::Namesake && namesake != whole_.materials.end())
        return static_cast<int>(namesake - whole_.materials.begin());
    for (auto& slot : copy.body.textures) {
        std::string& image = slot.second.texture.name;
        image = add_image(whole_, *std::ranges::find(part_.images, image, &Image::name));
    }
    return share(whole_.materials, copy);
}

void Graft::bind_skins(const Anchor& anchor) {
    for (const auto& [index, users] : skinned_) {
        Skin skin = part_.skins[index];
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            const auto [node, offset] = anchor(skin.joints[i]);
            skin.joints[i] = node;
            skin.inverse_binds[i] = to_floats(offset * to_matrix(skin.inverse_binds[i]));
        }
        const int shared = share(whole_.skins, skin);
        for (const int user : users) whole_.nodes[user].skin = shared;
    }
}

} // namespace smelt::model
