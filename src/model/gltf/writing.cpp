#include "model/gltf/writing.hpp"

#include "base/byte_io.hpp"
#include "model/gltf/gltf.hpp"

#include <cmath>

namespace smelt::model {
namespace gltf {
namespace {

/// Of a squared length.
constexpr double unit_tolerance = 1e-6;

Json to_json(const material::Parameter& parameter) {
    if (parameter.numbers.empty()) return parameter.text;
    return parameter.numbers.size() == 1 ? Json(parameter.numbers.front()) : Json(parameter.numbers);
}

} // namespace

int Output::add(const char* list, Json item) {
    root[list].push_back(std::move(item));
    return static_cast<int>(root[list].size()) - 1;
}

int Output::add_view(ByteView bytes, Target target) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    Json view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
    if (target != Target::None) view["target"] = target;
    append(binary_, bytes);
    return add("bufferViews", std::move(view));
}

int Output::add_accessor(ByteView bytes, Component component, std::size_t width, std::size_t count, Target target) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    Json accessor{{"componentType", component}, {"type", type}, {"count", count}};
    if (!bytes.empty()) accessor["bufferView"] = add_view(bytes, target);
    return add("accessors", std::move(accessor));
}

Json& Output::extend(Json& owner, const std::string& extension) {
    extensions_.insert(extension);
    return owner["extensions"].emplace(extension, Json::object()).first.value();
}

void Output::require(const std::string& extension) {
    extensions_.insert(extension);
    required_.insert(extension);
}

Bytes Output::finish() {
    root["asset"] = {{"version", "2.0"}, {"generator", generator}};
    if (!extensions_.empty()) root["extensionsUsed"] = extensions_;
    if (!required_.empty()) root["extensionsRequired"] = required_;
    if (!binary_.empty()) add("buffers", {{"byteLength", binary_.size()}});
    return join_glb({root.dump(-1, ' ', false, Json::error_handler_t::replace), binary_});
}

Json& notes_on(Json& object) {
    return object["extras"][notes_key];
}

void write_properties(const Properties& properties, Json& object) {
    for (const auto& [name, value] : properties) {
        (name == notes_key ? notes_on(object) : object["extras"])[name] = to_json(value);
    }
}

void make_unit(std::span<float> direction, std::span<const float> fallback) {
    double squared = 0;
    for (const double number : direction) squared += number * number;
    if (squared == 0) {
        std::ranges::copy(fallback, direction.begin());
    } else if (std::abs(squared - 1) > unit_tolerance) {
        for (float& number : direction) number = static_cast<float>(number / std::sqrt(squared));
    }
}

} // namespace gltf

Bytes write_glb(const Scene& scene) {
    gltf::Output output;
    const std::vector<int> meshes = write_meshes(scene, output);
    write_nodes(scene, meshes, output);
    write_clips(scene, meshes, output);
    write_materials(scene, output);
    return output.finish();
}

} // namespace smelt::model
