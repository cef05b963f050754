#include "pack/manifest.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "flat/flat.hpp"
#include "runtime/src/pack_coding.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::pack {
namespace {

/// The products that one of Smelt's own formats names; nothing for any other file.
std::optional<std::vector<std::string>> names_inside(const std::string& path) {
    const std::string_view extension = extension_of(path);
    if (extension != ".mesh" && extension != ".material" && extension != ".anim" && extension != ".animset") return {};
    const Bytes bytes = os::read_file(path);
    std::vector<SmeltText> texts;
    std::optional<flat::Reader> file;
    const auto is = [&](std::string_view magic, std::uint32_t version) {
        if (flat::has_magic(bytes, magic)) file.emplace(bytes, magic, version);
        return file.has_value();
    };
    if (is(SMELT_MESH_MAGIC, SMELT_MESH_VERSION)) {
        texts.push_back(file->root<SmeltMesh>().skeleton);
        for (const auto& one : file->items<SmeltMeshMaterial>(file->root<SmeltMesh>().materials))
            texts.push_back(one.product);
    } else if (is(SMELT_MATERIAL_MAGIC, SMELT_MATERIAL_VERSION)) {
        texts = file->items<SmeltText>(file->root<SmeltMaterial>().shaders);
        for (const auto& one : file->items<SmeltTextureSlot>(file->root<SmeltMaterial>().textures))
            texts.push_back(one.texture);
    } else if (is(SMELT_CLIP_MAGIC, SMELT_CLIP_VERSION)) {
        texts.push_back(file->root<SmeltClipFile>().clip.skeleton);
    } else if (is(SMELT_CLIP_SET_MAGIC, SMELT_CLIP_SET_VERSION)) {
        for (const auto& one : file->items<SmeltClipRecord>(file->root<SmeltClipSetFile>().clips))
            texts.push_back(one.skeleton);
    } else {
        return {};
    }
    std::vector<std::string> names(texts.size());
    std::ranges::transform(texts, names.begin(), [&](SmeltText text) { return file->text(text); });
    return names;
}

struct Built {
    std::size_t asset = 0;
    project::Shipping shipping;
    Digest digest;
};

class ManifestMaker {
public:
    ManifestMaker(const engine::Catalog& catalog, const project::ShippingRules& rules, engine::Workspace& workspace,
                  std::size_t platform)
        : catalog_(catalog), rules_(rules), index_(catalog), table_(workspace.state().table(catalog.folder(platform))),
          folder_(workspace.platform_folder(catalog.folder(platform))) {
        engine::Record record;
        for (std::size_t asset = 0; asset < catalog.assets.size(); ++asset) {
            if (!table_.find(catalog.assets[asset].name, record)) continue;
            std::vector<project::Shipping> shipping = rules.of_products(asset, platform, record.products);
            for (std::size_t i = 0; i < shipping.size(); ++i)
                built_[record.products[i].name] = {asset, std::move(shipping[i]), record.products[i].digest};
        }
    }

    Manifest run() {
        for (const auto& [name, product] : built_) {
            if (!product.shipping.is_exported) continue;
            const std::string path = join_path(folder_, name);
            const char* known_type = runtime::type_by_extension(name.c_str());
            manifest_.packs[product.shipping.pack].push_back(
                {name, known_type ? known_type : rules_.type_of(product.asset), product.shipping.id,
                 dependencies_of(name, product, path), path, product.digest});
        }
        return std::move(manifest_);
    }

private:
    std::vector<std::string> products_required_by(std::size_t asset) const {
        std::vector<std::string> names;
        engine::Record record, required;
        table_.find(catalog_.assets[asset].name, record);
        for (const std::string& name : record.requirements) {
            auto position = index_.find_exactly(name);
            if (!position) position = index_.find_if_any(name);
            // A script may require a by-product by its own name.
            if (!position || !table_.find(catalog_.assets[*position].name, required)) required.products = {{name}};
            for (const engine::Product& product : required.products) names.push_back(product.name);
        }
        return names;
    }

    std::vector<std::string> dependencies_of(const std::string& name, const Built& product, const std::string& path) {
        const std::string& type = rules_.type_of(product.asset);
        const bool is_ours = type == "model" || type == "material" || type == "animation_set";
        const auto named =
            is_ours ? names_inside(path).value_or(std::vector<std::string>()) : products_required_by(product.asset);
        std::set<std::string> needed;
        for (const std::string& other : named) {
            const auto found = built_.find(other);
            if (found == built_.end() || other == name || !needed.insert(other).second) continue;
            if (!found->second.shipping.is_exported) refuse(name, product, other, found->second);
        }
        return {needed.begin(), needed.end()};
    }

    void refuse(const std::string& name, const Built& product, const std::string& other, const Built& needed) {
        const engine::Asset& asset = catalog_.assets[product.asset];
        const std::string where = to_string(needed.shipping.export_place);
        const Error error({asset.source},
                          fmt::format("'{}' ships and requires '{}', but '{}' has export = false{}", name, other,
                                      catalog_.assets[needed.asset].name, where.empty() ? "" : " at " + where),
                          "export both, or neither");
        manifest_.errors.push_back(error.diagnostic());
    }

    const engine::Catalog& catalog_;
    const project::ShippingRules& rules_;
    engine::AssetIndex index_;
    const engine::RecordTable& table_;
    std::string folder_;
    std::map<std::string, Built> built_;
    Manifest manifest_;
};

} // namespace

Manifest make_manifest(const engine::Catalog& catalog, const project::ShippingRules& rules,
                       engine::Workspace& workspace, std::size_t platform) {
    return ManifestMaker(catalog, rules, workspace, platform).run();
}

} // namespace smelt::pack
