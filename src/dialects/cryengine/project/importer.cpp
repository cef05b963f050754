#include "dialects/cryengine/project/importer.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/uuid.hpp"
#include "dialects/cryengine/models/xml.hpp"
#include "dialects/cryengine/project/descriptor.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "dialects/cryengine/project/recipes.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "edit/relative_path.hpp"
#include "engine/lone_supplier.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::cryengine {
namespace {

using edit::as_on_disk;
using File = edit::ImportPlan::File;
using Products = std::vector<std::pair<std::string, Bytes>>;

/// As `--types` names it.
std::string kind_of(std::string_view name) {
    const std::string extension = fold_case(extension_of(name));
    if (extension == ".chr") return "skeleton";
    if (extension == ".mtl") return "material";
    if (extension == ".i_caf" || extension == ".caf" || extension == ".anm") return "animation";
    return extension == ".cgf" || extension == ".cga" || extension == ".skin" ? "mesh" : "texture";
}

std::string with_extension(std::string_view path, const char* extension) {
    return std::string(without_extension(path)) + extension;
}

class Importer {
public:
    Importer(const project::Config& config, const ProjectLayout& layout, engine::Executor& executor,
             const edit::ImportRequest& request)
        : config_(config), layout_(layout), executor_(executor), request_(request),
          place_(join_path(join_path(config.source, request.folder), file_name_of(request.file))) {
        layout.serve(catalog_);
    }

    Import run() && try {
        const std::string extension = fold_case(extension_of(place_));
        if (extension == ".fbx" || extension == ".dae") {
            add_model();
        } else if (std::ranges::count(split(".tif .tiff .png .tga .bmp .jpg .jpeg .jpe .psd .hdr .exr .webp", ' '),
                                      extension) > 0) {
            if (wants("texture")) add_image(place_, os::read_file(request_.file), true);
        } else {
            throw Error(fmt::format("importing files of type '{}' is not supported", trim(extension, ".")));
        }
        if (import_.plan.files.size() <= 1)
            throw Error("it holds no " + (request_.kinds.empty() ? "asset" : join(request_.kinds, " or ")));
        return std::move(import_);
    } catch (const Error& error) {
        throw error.at({request_.file});
    }

private:
    bool wants(const std::string& kind) const {
        return request_.kinds.empty() || std::ranges::count(request_.kinds, kind) > 0;
    }

    /// As if the files planned so far were there. Products are named after `place`.
    Products compile(const std::string& type, const std::string& place, Bytes source, const Settings& more = {}) {
        const engine::Recipe& recipe = layout_.recipes_for(type, std::string(folder_of(place)))->front();
        engine::Action action{type, recipe.settings, {digest_of(source)}};
        for (const auto& [key, value] : more.values) action.settings.values[key] = value;
        const bool is_model = type == "cry_model";
        const engine::Asset asset{std::string(file_name_of(place)), is_model ? request_.file : place};
        const engine::Oracle oracle("", catalog_, config_.compilers);
        const engine::Supplier from_disk = lone_supplier(oracle, asset, 0, is_model ? request_.confined_to : "");
        const auto supply = [&](const engine::Request& request) -> std::optional<Bytes> {
            const auto planned = request.kind == engine::Request::Kind::File
                                     ? import_.contents.find(as_on_disk(referenced_path(asset, request.name)))
                                     : import_.contents.end();
            return planned == import_.contents.end() ? from_disk(request) : planned->second;
        };
        const engine::Outcome outcome = executor_.run(*recipe.compiler, action, {std::move(source)}, supply);
        for (const Diagnostic& warning : outcome.result.warnings)
            import_.plan.warnings.push_back({warning.severity, {request_.file}, warning.message});
        notes_ = outcome.result.notes;
        Products products;
        for (const engine::Emitted& product : outcome.result.products) {
            products.emplace_back(join_path(folder_of(place), product.name.resolve(asset.name)),
                                  outcome.blobs.at(product.digest));
        }
        return products;
    }

    void add_file(const std::string& path, Bytes bytes, bool is_vital = false) {
        const std::string to = as_on_disk(path);
        const File::State state = !os::stamp_of(to)            ? File::State::New
                                  : os::read_file(to) == bytes ? File::State::Same
                                                               : File::State::Clashes;
        if (import_.contents.emplace(to, std::move(bytes)).second)
            import_.plan.files.push_back({request_.file, to, state, is_vital});
    }

    /// With its descriptor, if it is an asset. `parts` belong to it.
    void add_data(const std::string& path, const Bytes& bytes, const std::string& source, const Products& parts = {}) {
        add_file(path, bytes);
        Descriptor descriptor = describe_data(path, bytes);
        for (const auto& [name, part] : parts) {
            add_file(name, part);
            descriptor.files.emplace_back(file_name_of(name));
        }
        if (descriptor.type.empty()) return;
        const std::string data = as_on_disk(path), file = as_on_disk(data + std::string(descriptor_extension));
        const bool is_described = os::stamp_of(file) && os::stamp_of(data) && os::read_file(data) == bytes;
        if (os::stamp_of(file)) descriptor.guid = read_descriptor(os::read_file(file), file).guid;
        if (descriptor.guid.empty()) descriptor.guid = random_uuid();
        descriptor.source = edit::relative_path(folder_of(path), source);
        // People may have added to it.
        import_.contents[file] = is_described ? os::read_file(file) : write_descriptor(descriptor);
        import_.plan.assets.push_back({kind_of(path), edit::relative_path(config_.source, data), file});
    }

    void add_image(const std::string& place, Bytes image, bool is_vital) {
        const std::string path = as_on_disk(with_extension(place, ".tif"));
        Bytes tiff = std::move(compile("cry_tiff", place, std::move(image)).at(0).second);
        // What an artist chose for the last version goes for this one.
        if (!read_crytif_settings(tiff) && os::stamp_of(path))
            tiff = with_crytif_settings(tiff, read_crytif_settings(os::read_file(path)).value_or(""));
        Products products = compile("cry_texture", path, tiff);
        const bool is_in_place = os::real_path(path) == os::real_path(request_.file);
        if (!read_crytif_settings(tiff) && !is_in_place) {
            tiff = with_crytif_settings(
                tiff, spell_file_settings({{"autooptimizefile", "0"}, {"preset", facts_in(notes_).value().preset}}));
        }
        add_file(path, std::move(tiff), is_vital);
        add_data(products.at(0).first, products.at(0).second, path, {products.begin() + 1, products.end()});
    }

    void add_model() {
        const Bytes source = os::read_file(request_.file);
        add_file(place_, source, true);
        const Products products = compile("cry_model", place_, source, {{{"embedded_images", true}}});
        std::string skeleton;
        for (const auto& [path, bytes] : products) {
            const std::string kind = kind_of(path);
            if (!wants(kind)) continue;
            if (kind == "skeleton") skeleton = path;
            if (kind == "texture") add_image(path, bytes, false);
            if (kind != "texture") add_data(path, bytes, place_);
        }
        for (const auto& [path, bytes] : products) {
            if (wants("animation") && path.ends_with(".i_caf")) add_clip(path, bytes, skeleton);
        }
    }

    void add_clip(const std::string& path, const Bytes& clip, const std::string& skeleton) {
        const std::string settings = as_on_disk(with_extension(path, ".animsettings"));
        if (!os::stamp_of(settings) && skeleton.empty()) {
            import_.plan.warnings.push_back(
                {Severity::Warning,
                 {request_.file},
                 fmt::format("'{}' stays uncompressed, and no asset, until an .animsettings file names its skeleton",
                             file_name_of(path))});
            return;
        }
        if (!os::stamp_of(settings))
            add_file(settings,
                     to_bytes(nlohmann::json{{"build", {{"skeletonAlias", alias_of(skeleton)}}}}.dump(2) + '\n'));
        const Products products = compile("cry_animation", path, clip);
        add_data(products.at(0).first, products.at(0).second, place_);
    }

    /// Adds the skeleton to the list, unless it is there.
    std::string alias_of(const std::string& skeleton) {
        const std::string path = as_on_disk(join_path(layout_.animation_config_folder(), "SkeletonList.xml"));
        const std::string file = edit::relative_path(config_.source, as_on_disk(skeleton));
        const XmlFile list(import_.contents.contains(path) ? import_.contents[path]
                           : os::stamp_of(path)            ? os::read_file(path)
                                                           : to_bytes("<SkeletonList/>"),
                           path);
        std::string alias(without_extension(file_name_of(file)));
        for (const pugi::xml_node entry : list.root().children()) {
            if (fold_case(normal_path(attribute_of(entry, "file"))) == fold_case(file))
                return attribute_of(entry, "name");
            if (fold_case(attribute_of(entry, "name")) == fold_case(alias)) alias = file;
        }
        pugi::xml_node entry = list.root().append_child("Skeleton");
        entry.append_attribute("name") = alias.c_str();
        entry.append_attribute("file") = file.c_str();
        import_.skeleton_list = path;
        import_.contents[path] = list.save();
        return alias;
    }

    const project::Config& config_;
    const ProjectLayout& layout_;
    engine::Executor& executor_;
    const edit::ImportRequest& request_;
    /// Of the source, once it is in the project.
    const std::string place_;
    engine::Catalog catalog_{{"pc"}};
    /// Of the last run.
    std::vector<std::string> notes_;
    Import import_;
};

} // namespace

edit::Transaction Import::changes() const {
    edit::Transaction changes;
    const auto write = [&](const std::string& path) {
        if (!os::stamp_of(path) || os::read_file(path) != contents.at(path)) changes.writes[path] = contents.at(path);
    };
    for (const File& file : plan.files) write(file.to);
    for (const edit::ImportPlan::Asset& asset : plan.assets) {
        const auto is_its_data = [&](const File& file) {
            return fold_case(file.to) == fold_case(without_extension(asset.asset_file));
        };
        if (std::ranges::any_of(plan.files, is_its_data) || !os::stamp_of(asset.asset_file)) write(asset.asset_file);
    }
    if (!skeleton_list.empty() && !plan.files.empty()) write(skeleton_list);
    return changes;
}

Import plan_import(const project::Config& config, const ProjectLayout& layout, engine::Executor& executor,
                   const edit::ImportRequest& request) {
    return Importer(config, layout, executor, request).run();
}

} // namespace smelt::cryengine
