#include "model/gltf/document.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::model::gltf {
namespace {

using nlohmann::json;

/// tinygltf, and copying JSON, take a call for each level.
constexpr int deepest_nesting = 64;

Place place_of(std::string_view text, std::size_t position) {
    return {.line = 1 + static_cast<int>(std::ranges::count(text.substr(0, position), '\n'))};
}

void check_nesting(std::string_view text) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        if (c == '"') quoted = !quoted;
        if (quoted) continue;
        if (c == ']' || c == '}') --depth;
        if ((c == '[' || c == '{') && ++depth > deepest_nesting) {
            throw Error(place_of(text, i), fmt::format("the JSON is nested more than {} deep", deepest_nesting));
        }
    }
}

/// The library's message without its code, its place, and the last token, which may be megabytes of anything.
std::string_view reason_of(const json::exception& failure) {
    std::string_view message = failure.what();
    message = message.substr(0, std::min(message.find("; last read"), message.find(" parsing '")));
    const std::size_t dash = message.find(" - ");
    return message.substr(dash == std::string_view::npos ? message.find(' ') + 1 : dash + 3);
}

json parse_json(std::string_view text) {
    refuse_utf16(text);
    check_nesting(text);
    try {
        return json::parse(text);
    } catch (const json::parse_error& failure) {
        const Place place = place_of(text, failure.byte - 1);
        if (failure.byte > text.size()) throw Error(place, "the file is truncated: its JSON doesn't end");
        throw Error(place, fmt::format("the JSON is broken: {}", reason_of(failure)));
    } catch (const json::exception& failure) {
        throw Error(fmt::format("the JSON is broken: {}", reason_of(failure)));
    }
}

/// JSON doesn't tell 2.0 from 2, but tinygltf takes only the latter for an integer, and reads a null as a mistake.
/// It would also keep a bulky copy of all extras.
void simplify(json& value) {
    if (value.is_number_float()) {
        const auto number = value.get<double>();
        if (number > 0 ? number < 1e15 && number == std::floor(number) : number == 0 && !std::signbit(number)) {
            value = static_cast<std::uint64_t>(number);
        }
    }
    if (value.is_object()) {
        std::erase_if(value.get_ref<json::object_t&>(),
                      [](const auto& member) { return member.first == "extras" || member.second.is_null(); });
    }
    if (value.is_structured()) std::for_each(value.begin(), value.end(), simplify);
}

/// tinygltf demands two things that glTF doesn't. Every list that this walks has been checked to be one.
void fill_optional_indices(json& core) {
    for (json& skin : core["skins"]) {
        if (skin.is_object()) skin.emplace("inverseBindMatrices", none);
    }
    for (json& animation : core["animations"]) {
        if (!animation.contains("channels")) continue;
        for (json& channel : animation["channels"]) {
            if (channel.contains("target") && channel["target"].is_object()) channel["target"].emplace("node", none);
        }
    }
}

/// With no buffers or images to load, tinygltf opens no file.
tinygltf::Model parse_core(const json& whole) {
    json core;
    for (const char* key : {"accessors", "animations", "asset", "bufferViews", "cameras", "extensions", "meshes",
                            "nodes", "samplers", "scene", "scenes", "skins", "textures"}) {
        if (whole.contains(key)) core[key] = whole[key];
    }
    simplify(core);
    fill_optional_indices(core);
    const std::string text = core.dump();
    core.clear();

    tinygltf::Model model;
    std::string errors, warnings;
    const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, text.data(),
                                                                 static_cast<unsigned>(text.size()), "");
    // It may skip a broken part and still claim success.
    if (!loaded || !errors.empty()) {
        const std::string_view first = trim(std::string_view(errors).substr(0, errors.find('\n')), " .");
        throw Error(fmt::format("the file isn't valid glTF: {}", first.empty() ? "a required part is missing" : first));
    }
    return model;
}

} // namespace

Document parse_document(ByteView file, const ImportHost& host) {
    const Chunks chunks = is_glb(file) ? split_glb(file) : Chunks{.json = as_text(file)};
    Document document{.json = std::make_shared<const json>(parse_json(chunks.json)), .binary = chunks.binary};
    document.root = Field(*document.json);
    check_structure(document.root, host);
    document.model = parse_core(*document.json);
    document.is_from_smelt = document.model.asset.generator == generator;
    return document;
}

} // namespace smelt::model::gltf
