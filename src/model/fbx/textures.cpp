#include "model/fbx/textures.hpp"

#include "base/byte_io.hpp"
#include "base/portable_math.hpp"
#include "model/names.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <numbers>

namespace smelt::model::fbx {
namespace {

/// How many objects of a shading network are searched for its image.
constexpr std::size_t longest_search = 64;

std::string_view absolute_path(const Object& object) {
    return (object["FileName"] ? object["FileName"] : object["Filename"]).value().text;
}

std::vector<std::string> paths_of(const Object& texture) {
    std::vector<std::string> paths;
    for (const Object* object : {&texture, texture.part("Video")}) {
        if (!object) continue;
        for (const std::string_view stored : {(*object)["RelativeFilename"].value().text, absolute_path(*object)}) {
            std::string path = object->record->unescape(stored);
            if (!path.empty() && std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
        }
    }
    return paths;
}

/// Looks through layered textures, whose last layer is on top, and through nodes such as 3ds Max's "normal bump".
const Object* file_texture(const Object& start) {
    std::vector<const Object*> pending{&start};
    for (std::size_t tries = 0; tries < longest_search && !pending.empty(); ++tries) {
        const Object* object = pending.back();
        pending.pop_back();
        if (object->kind == "Texture" && !paths_of(*object).empty()) return object;
        for (const Link& source : object->sources) {
            if (source.object->kind.ends_with("Texture")) pending.push_back(source.object);
        }
    }
    return nullptr;
}

void append_base64(Bytes& out, std::string_view text, const Record& where) {
    const std::size_t start = out.size();
    out.resize(start + text.size() / 4 * 3 + 3);
    const int size = EVP_DecodeBlock(&out[start], as_bytes(text).data(), static_cast<int>(text.size()));
    const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
    if (size < padding) where.fail("an embedded image isn't valid base64");
    out.resize(start + size - padding);
}

/// Long contents come in several strings.
Bytes read_content(const Record& content) {
    Bytes bytes;
    std::string pending;
    Values values = content.values;
    while (const Value part = values.next()) {
        if (values.syntax != Syntax::Text) {
            append(bytes, as_bytes(part.text));
        } else if (pending += part.text; pending.size() % 4 == 0) {
            append_base64(bytes, pending, content);
            pending.clear();
        }
    }
    if (!pending.empty()) append_base64(bytes, pending, content);
    return bytes;
}

bool has_content(const Object& video) {
    return !video["Content"].value().text.empty();
}

/// FBX scales, turns and moves a UV whose v grows upwards.
void read_transform(const PropertyTable& properties, material::Slot& slot) {
    const glm::dvec3 scale = properties.vector("Scaling", 1), move = properties.vector("Translation");
    const double half_turns = properties.vector("Rotation").z / 180;
    slot.scale = {static_cast<float>(scale.x), static_cast<float>(scale.y)};
    slot.rotation = static_cast<float>(half_turns * std::numbers::pi);
    slot.offset = {static_cast<float>(move.x - portable_sin_pi(half_turns) * scale.y),
                   static_cast<float>(1 - move.y - portable_cos_pi(half_turns) * scale.y)};
}

} // namespace

Textures::Textures(const Document& document, Scene& scene) : scene_(scene) {
    for (const Object& object : document.objects()) {
        if (object.kind == "Video" && has_content(object))
            contents_.try_emplace(absolute_path(object), &object["Content"]);
    }
}

const std::string& Textures::image_of(const Object& texture) {
    const auto [entry, is_new] = images_.try_emplace(&texture);
    if (!is_new) return entry->second;
    Image image{.paths = paths_of(texture)};
    const Object* video = texture.part("Video");
    const std::string_view path = absolute_path(video ? *video : texture);
    if (video && has_content(*video)) {
        image.embedded = read_content((*video)["Content"]);
    } else if (const auto content = contents_.find(path); content != contents_.end() && !path.empty()) {
        image.embedded = read_content(*content->second);
    }
    return entry->second = add_image(scene_, std::move(image));
}

std::optional<material::Slot> Textures::slot_for(const Object& texture, std::span<const std::string> uv_sets) {
    const Object* file = file_texture(texture);
    if (!file) return std::nullopt;
    const PropertyTable& properties = file->properties;
    const auto wrap = [&](std::string_view name) {
        return properties.integer(name) == 0 ? material::Wrap::Repeat : material::Wrap::Clamp;
    };
    const auto set = std::ranges::find(uv_sets, file->record->unescape(properties.value("UVSet").text));
    material::Slot slot{.texture = {image_of(*file)},
                        .uv_set = set == uv_sets.end() ? 0 : static_cast<std::uint32_t>(set - uv_sets.begin()),
                        .wrap = {wrap("WrapModeU"), wrap("WrapModeV")}};
    read_transform(properties, slot);
    return slot;
}

} // namespace smelt::model::fbx
