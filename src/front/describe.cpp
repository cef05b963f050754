#include "front/describe.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "compilers/animation.hpp"
#include "compilers/material.hpp"
#include "compilers/mesh_dump.hpp"
#include "compilers/model.hpp"
#include "compilers/shader.hpp"
#include "compilers/sound.hpp"
#include "compilers/texture_dump.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/textures/dump.hpp"
#include "dialects/dagor/textures/dump.hpp"
#include "dialects/source/project/describe.hpp"
#include "front/describe_blk.hpp"
#include "os/files.hpp"
#include "pack/texture_reader.hpp"
#include "project/toml.hpp"

namespace smelt::front {
namespace {

Json to_json(const TomlNode& node) {
    using Kind = TomlNode::Kind;
    if (node.kind == Kind::Single) return front::to_json(node.held);
    Json json = node.kind == Kind::Table ? Json::object() : Json::array();
    for (const TomlNode& child : node.children) {
        if (node.kind == Kind::Table) json[child.key] = to_json(child);
        if (node.kind == Kind::Tables) json.push_back(to_json(child));
    }
    return json;
}

Json describe_pack(const std::string& path) {
    const pack::Reader reader(path);
    reader.verify();
    Json json{{"kind", "pack"}, {"is_patch", reader.is_patch()}, {"entries", Json::array()}};
    for (const pack::Record& record : reader.records()) {
        const SmeltEntry& entry = record.entry;
        if (record.is_removed()) {
            json["removed"].push_back(entry.name);
            continue;
        }
        Json& row = json["entries"].emplace_back(Json{{"name", entry.name},
                                                      {"size", entry.size},
                                                      {"stored_size", pack::stored_size_of(record)},
                                                      {"offset", record.offset},
                                                      {"type", entry.type}});
        if (*entry.id != 0) row["id"] = entry.id;
        if (entry.dependency_count > 0) row["dependencies"] = pack::dependencies_of(entry);
    }
    return json;
}

Json describe(const std::string& path, ByteView bytes, bool with_frames) {
    if (auto animation = compilers::describe_animation(bytes, with_frames)) return std::move(*animation);
    const std::string extension = fold_case(extension_of(path));
    if (with_frames) throw Error("--frames is for clips and animation sets, and this is neither");
    if (extension == ".blk") return describe_blk(path);
    if (extension == ".toml" || extension == ".asset") {
        return {{"kind", "settings"}, {"keys", to_json(project::read_toml("", path))}};
    }
    if (auto valves = source::describe_file(path, bytes)) return std::move(*valves);
    if (auto chunks = cryengine::describe_chunk_file(bytes)) {
        // Nothing inside tells a skeleton with a mesh from a skin.
        if (extension == ".chr" && (*chunks)["kind"] == "skin") (*chunks)["kind"] = "chr";
        return std::move(*chunks);
    }
    if (auto extended = cryengine::describe_extended_dds(bytes)) return std::move(*extended);
    if (auto material = compilers::describe_material(bytes, extension == ".material")) return std::move(*material);
    if (auto mesh = compilers::describe_mesh(bytes)) return std::move(*mesh);
    if (auto shader = compilers::describe_shader(bytes)) return std::move(*shader);
    if (auto texture = compilers::describe_texture(bytes)) {
        if (auto settings = dagor::describe_texture_settings(bytes)) (*texture)["dagor"] = std::move(*settings);
        return std::move(*texture);
    }
    if (auto sound = compilers::describe_sound(bytes)) return std::move(*sound);
    if (auto model = compilers::describe_model(path, bytes)) return std::move(*model);
    throw Error("this is no kind of file that Smelt reads or writes");
}

} // namespace

Json describe_file(const std::string& path, const os::InputFile& file, bool with_frames) {
    Json json{{"file", path}, {"size", file.size()}};
    try {
        json.update(pack::is_pack(path)           ? describe_pack(path)
                    : pack::is_texture_pack(path) ? dagor::describe_texture_pack(path)
                                                  : describe(path, file.read_all(), with_frames));
    } catch (const Error& error) {
        throw error.at({path});
    }
    return json;
}

} // namespace smelt::front
