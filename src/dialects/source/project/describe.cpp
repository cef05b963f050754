#include "dialects/source/project/describe.hpp"

#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/qc.hpp"
#include "dialects/source/project/mca.hpp"
#include "dialects/source/project/vmt.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::source {
namespace {

using Json = nlohmann::ordered_json;

/// A list, since keys may repeat.
Json describe_keys(const KeyValue& block) {
    Json keys = Json::array();
    for (const KeyValue& entry : block.children) {
        Json& json = keys.emplace_back(Json{{"key", entry.key}});
        json[entry.is_block ? "keys" : "value"] = entry.is_block ? describe_keys(entry) : Json(entry.value);
        if (!entry.condition.empty()) json["condition"] = entry.condition;
    }
    return keys;
}

Json describe_vmt(const std::string& path, ByteView bytes) {
    const Vmt vmt = read_vmt(as_text(bytes), path);
    Json json{{"kind", "vmt"}, {"shader", vmt.shader}, {"textures", Json::array()}, {"materials", Json::array()}};
    if (vmt.is_patch()) json["include"] = fold_case(vmt.base.path);
    for (const auto& [key, file, line] : vmt.references()) {
        json[file.ends_with(".vtf") ? "textures" : "materials"].push_back(
            {{"key", key}, {"path", fold_case(file)}, {"line", line}});
    }
    json["keys"] = describe_keys(vmt.body);
    return json;
}

Json describe_qc(const std::string& path) {
    const Qc qc = read_qc_file(path);
    Json inputs = Json::array();
    for (const QcInput& input : qc.inputs) inputs.push_back(input.path);
    return {{"kind", "qc"},
            {"model", qc.model.empty() ? Json() : Json("models/" + qc.model)},
            {"includes", qc.includes},
            {"inputs", std::move(inputs)},
            {"material_folders", qc.material_folders},
            {"included_models", qc.included_models}};
}

Json describe_mca(const std::string& path, ByteView bytes) {
    const Mca mca = read_mca(as_text(bytes), path);
    return {{"kind", "mca"},
            {"id", mca.id},
            {"type", mca.type},
            {"display_name", mca.display_name},
            {"content_files", mca.content_files},
            {"game_files", mca.game_files},
            {"vtf_options", parse_mca(as_text(bytes), path).value("vtfOptions", Json::object())},
            {"problem", mca.problem ? Json(mca.problem->message) : Json()}};
}

/// Where a compiled file starts with `signature`, and has a 32-bit number.
struct HeaderLayout {
    std::string_view extension;
    std::string_view signature;
    std::vector<std::pair<const char*, std::size_t>> numbers;
};

std::optional<Json> describe_compiled(std::string_view extension, ByteView bytes) {
    using namespace std::string_view_literals;
    // As in the Source SDK's studio.h, optimize.h and phyfile.h. All of one model's files have the same checksum.
    const std::vector<HeaderLayout> layouts{
        {".mdl",
         "IDST",
         {{"version", 4},
          {"checksum", 8},
          {"bones", 156},
          {"sequences", 188},
          {"materials", 204},
          {"body_parts", 232}}},
        {".vvd", "IDSV", {{"version", 4}, {"checksum", 8}, {"lods", 12}, {"vertices", 16}}},
        {".vtx", "\7\0\0\0"sv, {{"version", 0}, {"checksum", 16}, {"lods", 20}, {"body_parts", 28}}},
        {".phy", "\x10\0\0\0"sv, {{"checksum", 12}, {"solids", 8}}},
        {".ani", "IDAG", {{"version", 4}}}};
    const auto layout = std::ranges::find(layouts, extension, &HeaderLayout::extension);
    if (layout == layouts.end()) return std::nullopt;
    if (!as_text(bytes).starts_with(layout->signature))
        throw Error(fmt::format("this is no {} of Source's", extension));

    ByteReader reader(bytes);
    Json json{{"kind", extension.substr(1)}};
    for (const auto& [name, offset] : layout->numbers) {
        reader.seek(offset);
        json[name] = reader.read<std::uint32_t>();
    }
    constexpr std::size_t name_offset = 12, name_size = 64;
    if (extension == ".mdl") json["name"] = split(as_text(bytes).substr(name_offset, name_size), '\0').front();
    return json;
}

} // namespace

std::optional<Json> describe_file(const std::string& path, ByteView bytes) {
    const std::string extension = fold_case(extension_of(path));
    if (extension == ".vmt") return describe_vmt(path, bytes);
    if (extension == ".qc" || extension == ".qci") return describe_qc(path);
    if (extension == mca_extension) return describe_mca(path, bytes);
    return describe_compiled(extension, bytes);
}

} // namespace smelt::source
