#include "gltf_file.hpp"

#include "base/error.hpp"
#include "model/gltf/format.hpp"
#include "model/validate.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <openssl/evp.h>

namespace smelt::model::test {

using nlohmann::json;

GltfFile::GltfFile() : json_(std::make_shared<json>()) {
    set("", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "thing", "mesh": 0}],
                "meshes": [{"name": "shape", "primitives": [{"attributes": {"POSITION": 0}}]}]})");
    add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3");
}

GltfFile::GltfFile(ByteView glb) {
    const gltf::Chunks chunks = gltf::split_glb(glb);
    json_ = std::make_shared<json>(json::parse(chunks.json));
    buffer_.assign(chunks.binary.begin(), chunks.binary.end());
}

GltfFile& GltfFile::set(const std::string& pointer, const std::string& value) {
    (*json_)[json::json_pointer(pointer)] = json::parse(value);
    return *this;
}

std::string GltfFile::get(const std::string& pointer) const {
    const json::json_pointer place(pointer);
    return json_->contains(place) ? json_->at(place).dump() : "";
}

GltfFile& GltfFile::remove(const std::string& pointer) {
    const json::json_pointer place(pointer);
    json_->at(place.parent_pointer()).erase(place.back());
    return *this;
}

std::string GltfFile::add_view(ByteView bytes) {
    json& views = (*json_)["bufferViews"];
    views.push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    set("/buffers/0/byteLength", std::to_string(buffer_.size()));
    return std::to_string(views.size() - 1);
}

std::string GltfFile::add_accessor(ByteView bytes, int component, std::size_t numbers, const std::string& type,
                                   bool normalized) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const int view = std::stoi(add_view(bytes));
    json& accessors = (*json_)["accessors"];
    accessors.push_back({{"bufferView", view},
                         {"componentType", component},
                         {"count", numbers / width},
                         {"type", type},
                         {"normalized", normalized}});
    return std::to_string(accessors.size() - 1);
}

Bytes GltfFile::glb() const {
    return gltf::join_glb({json_->dump(), buffer_});
}

std::string GltfFile::text(const std::string& uri) const {
    json copy = *json_;
    copy["buffers"][0]["uri"] = uri.empty() ? "data:application/gltf-buffer;base64," + base64(buffer_) : uri;
    return copy.dump(1);
}

std::string base64(ByteView bytes) {
    Bytes text(bytes.size() * 2 + 4);
    text.resize(EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size())));
    return std::string(as_text(text));
}

Scene read(ByteView file, std::vector<std::string>* warnings) {
    Scene scene = gltf_importer().read(file, {.warn = [&](const std::string& message) {
                                           if (!warnings) FAIL() << message;
                                           warnings->push_back(message);
                                       }});
    validate(scene);
    smelt::test::keep_seed("gltf", file);
    return scene;
}

Scene read(const GltfFile& file, std::vector<std::string>* warnings) {
    return read(file.glb(), warnings);
}

std::string refusal_of(ByteView file) {
    try {
        std::vector<std::string> warnings;
        read(file, &warnings);
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

std::string refusal_of(const GltfFile& file) {
    return refusal_of(file.glb());
}

std::string output_of(const std::string& command) {
    const smelt::test::TempFolder folder;
    const int status = std::system(fmt::format("{} >'{}' 2>&1", command, folder / "output").c_str());
    return folder.read("output") + (status == 0 ? "" : command + " failed");
}

std::string validator_errors(const std::map<std::string, Bytes>& files) {
    const smelt::test::TempFolder folder;
    for (const auto& [name, bytes] : files) folder.write(name, bytes);
    return output_of(fmt::format("node '{}' '{}' '{}'", VALIDATOR_SCRIPT, folder.path(), NPM_FOLDER));
}

} // namespace smelt::model::test
