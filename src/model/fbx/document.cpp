#include "model/fbx/document.hpp"

#include "base/error.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::fbx {
namespace {

using namespace std::string_view_literals;

constexpr std::int64_t oldest_version = 6000;
constexpr std::int64_t first_version_with_ids = 7000;

Container parse(ByteView file) {
    if (is_binary(file)) return parse_binary(file);
    if (is_text(file)) return parse_text(file);
    refuse_utf16(as_text(file));
    throw Error("this isn't an FBX file, or it is truncated", "export the file again");
}

/// Text has "Model::arm", and binary has "arm\0\1Model".
std::string name_of(const Record& record, std::string_view full) {
    if (record.values.syntax != Syntax::Text) return std::string(full.substr(0, full.find("\0\1"sv)));
    const std::size_t colons = full.find("::");
    return record.unescape(colons == std::string_view::npos ? full : full.substr(colons + 2));
}

bool is_part(const Link& link, std::string_view kind, std::string_view type) {
    return link.property.empty() && link.object->kind == kind && (type.empty() || link.object->type == type);
}

void link(Object& source, Object& target, std::string_view property = {}) {
    target.sources.push_back({&source, property});
    source.targets.push_back({&target, property});
}

} // namespace

std::vector<const Object*> Object::parts(std::string_view of_kind, std::string_view of_type) const {
    std::vector<const Object*> found;
    for (const Link& source : sources) {
        if (is_part(source, of_kind, of_type)) found.push_back(source.object);
    }
    return found;
}

const Object* Object::part(std::string_view of_kind, std::string_view of_type) const {
    const auto found = std::ranges::find_if(sources, [&](const Link& link) { return is_part(link, of_kind, of_type); });
    return found == sources.end() ? nullptr : found->object;
}

void Object::fail(const Record& where, std::string_view problem) const {
    (where ? where : *record).fail(fmt::format("'{}' {}", name.empty() ? kind : name, problem));
}

Document::Document(ByteView file) : container_(parse(file)) {
    if (container_.version == 0) container_.version = root()["Objects"]["Model"].value().is_number() ? 7400 : 6100;
    has_ids_ = version() >= first_version_with_ids;
    check_sections();
    const Record& modern_settings = root()["GlobalSettings"];
    settings_ = PropertyTable(modern_settings ? modern_settings : root()["Objects"]["GlobalSettings"]);
    read_templates();
    for (const Record& record : root()["Objects"]) add_object(record);
    for (const Record& connection : root()["Connections"]) connect(connection);
}

std::string_view Document::creator() const {
    const Record& in_header = root()["FBXHeaderExtension"]["Creator"];
    return (in_header ? in_header : root()["Creator"]).value().text;
}

/// Text that is cut between two sections still parses.
void Document::check_sections() const {
    if (version() < oldest_version) {
        throw Error(fmt::format("FBX version {} is too old", version()), "export it as FBX 2006 or later");
    }
    const auto require = [&](std::string_view section) {
        if (root()[section]) return;
        container_.records.back().fail(fmt::format("the file is truncated, or has no '{}' section", section));
    };
    require("Objects");
    if (root()["Objects"].values.syntax != Syntax::Text) return;
    require("Connections");
    if (!has_ids_ && creator().starts_with("FBX SDK") && !root()["Version5"]) require("Takes");
}

void Document::read_templates() {
    for (const Record& definition : root()["Definitions"]) {
        const Record& defaults = definition["PropertyTemplate"];
        if (defaults) templates_.try_emplace(definition.value().text, defaults);
    }
}

void Document::add_object(const Record& record) {
    Values values = record.values;
    const Value id = values.next();
    const std::string_view full_name = has_ids_ ? values.next().text : id.text;
    const auto defaults = templates_.find(record.name);
    Object& object = objects_.emplace_back(
        Object{.record = &record,
               .kind = record.name,
               .type = values.next().text,
               .name = name_of(record, full_name),
               .properties = PropertyTable(record, defaults == templates_.end() ? nullptr : &defaults->second)});
    if (has_ids_) {
        by_number_.try_emplace(id.integer, &object);
        return;
    }
    by_name_.try_emplace(full_name, &object);
    if (object.kind == "Model") add_inline_attribute(object);
}

void Document::add_inline_attribute(Object& model) {
    const bool is_mesh = static_cast<bool>(model["Vertices"]) && static_cast<bool>(model["PolygonVertexIndex"]);
    if (!is_mesh && model.type != "Light" && model.type != "Camera" && model.type != "LodGroup") return;
    Object& attribute = objects_.emplace_back(Object{.record = model.record,
                                                     .kind = is_mesh ? "Geometry" : "NodeAttribute",
                                                     .type = is_mesh ? "Mesh" : model.type,
                                                     .name = model.name,
                                                     .properties = model.properties});
    // Instances refer to it by this name.
    if (const Record& name = model["NodeAttributeName"]) by_name_.try_emplace(name.value().text, &attribute);
    if (is_mesh) inline_meshes_[&model] = &attribute;
    link(attribute, model);
}

void Document::connect(const Record& connection) {
    Values values = connection.values;
    const std::string_view ends = values.next().text;
    if (ends != "OO" && ends != "OP") return;
    Object* source = look_up(values.next());
    Object* target = look_up(values.next());
    if (!source || !target) return;
    if (const auto mesh = inline_meshes_.find(target); mesh != inline_meshes_.end() && source->kind == "Deformer") {
        target = mesh->second;
    }
    link(*source, *target, values.next().text);
}

Object* Document::look_up(const Value& id) const {
    const auto in = [](const auto& map, const auto& key) {
        const auto found = map.find(key);
        return found == map.end() ? nullptr : found->second;
    };
    if (!has_ids_) return in(by_name_, id.text);
    return id.integer == 0 ? nullptr : in(by_number_, id.integer);
}

} // namespace smelt::model::fbx
