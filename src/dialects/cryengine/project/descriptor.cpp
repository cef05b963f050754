#include "dialects/cryengine/project/descriptor.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/models/xml.hpp"
#include "dialects/cryengine/textures/dump.hpp"

#include <nlohmann/json.hpp>

namespace smelt::cryengine {

Descriptor read_descriptor(Bytes bytes, const std::string& file) {
    const XmlFile xml(std::move(bytes), file);
    const pugi::xml_node top =
        is_named(xml.root(), "AssetMetadata") ? xml.root() : child_named(xml.root(), "AssetMetadata");
    if (!top) throw Error(xml.place_of(xml.root()), "there is no AssetMetadata element");

    Descriptor descriptor{attribute_of(top, "type"), attribute_of(top, "guid"),
                          normal_path(attribute_of(top, "source"))};
    for (const pugi::xml_node node : child_named(top, "Files").children()) {
        if (!is_named(node, "File")) continue;
        descriptor.files.push_back(normal_path(attribute_of(node, "path")));
        if (!stays_inside(descriptor.files.back()))
            throw Error(xml.place_of(node), "a File's path must lead to a file in this folder, or below it");
    }
    if (descriptor.files.empty()) throw Error(xml.place_of(top), "it lists no files");
    return descriptor;
}

Bytes write_descriptor(const Descriptor& descriptor) {
    const XmlFile xml(to_bytes("<AssetMetadata version='0'/>"), "");
    pugi::xml_node top = xml.root();
    top.append_attribute("type") = descriptor.type.c_str();
    top.append_attribute("guid") = descriptor.guid.c_str();
    if (!descriptor.source.empty()) top.append_attribute("source") = descriptor.source.c_str();
    pugi::xml_node files = top.append_child("Files"), details = top.append_child("Details"),
                   dependencies = top.append_child("Dependencies");
    for (const std::string& file : descriptor.files) files.append_child("File").append_attribute("path") = file.c_str();
    for (const auto& [name, value] : descriptor.details) {
        pugi::xml_node detail = details.append_child("Detail");
        detail.append_attribute("name") = name.c_str();
        detail.text() = value.c_str();
    }
    for (const std::string& path : descriptor.dependencies) {
        pugi::xml_node dependency = dependencies.append_child("Path");
        dependency.append_attribute("usageCount") = 1;
        dependency.text() = path.c_str();
    }
    return xml.save();
}

Descriptor describe_data(const std::string& name, ByteView bytes) {
    static const std::map<std::string, std::string> types{
        {".dds", "Texture"},  {".cgf", "Mesh"},      {".skin", "SkinnedMesh"}, {".mtl", "Material"},
        {".chr", "Skeleton"}, {".caf", "Animation"}, {".cga", "AnimatedMesh"}, {".anm", "MeshAnimation"}};
    const std::string extension = fold_case(extension_of(name));
    Descriptor descriptor{.type = types.contains(extension) ? types.at(extension) : "",
                          .files = {std::string(file_name_of(name))}};
    auto& details = descriptor.details;
    if (extension == ".dds") {
        const auto facts = describe_extended_dds(bytes).value();
        details = {{"width", facts.at("width").dump()},
                   {"height", facts.at("height").dump()},
                   {"mipCount", facts.at("mips").dump()}};
    } else if (extension == ".mtl") {
        const MaterialFacts facts = read_material_facts(bytes);
        details = {{"subMaterialCount", std::to_string(facts.sub_materials)},
                   {"textureCount", std::to_string(facts.textures.size())}};
        descriptor.dependencies = facts.textures;
    } else if (extension == ".cgf" || extension == ".cga" || extension == ".skin") {
        const auto facts = describe_chunk_file(bytes).value();
        details = {{"materialCount", facts.at("materials").dump()},
                   {"triangleCount", facts.at("triangles").dump()},
                   {"vertexCount", facts.at("vertices").dump()},
                   {"16BitPrecision", "false"}};
        if (extension == ".skin") details.emplace_back("bonesCount", facts.at("bones").dump());
        if (const std::string library = facts.value("material_file", ""); !library.empty()) {
            descriptor.dependencies = {(library.find('/') == library.npos ? "./" : "") + library + ".mtl"};
        }
    }
    return descriptor;
}

} // namespace smelt::cryengine
