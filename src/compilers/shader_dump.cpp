#include "compilers/shader_dump.hpp"

#include "compilers/shader.hpp"
#include "shader/spirv.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;

template <typename T>
void add_if_known(Json& json, const char* key, const std::optional<T>& value) {
    if (value) json[key] = *value;
}

template <typename T>
Json list_of(const std::vector<T>& items);

Json describe(const shader::Variable& variable) {
    Json json = Json::object();
    add_if_known(json, "location", variable.location);
    add_if_known(json, "constant_id", variable.constant_id);
    json["name"] = variable.name;
    json["type"] = variable.type;
    add_if_known(json, "array_size", variable.array_size);
    add_if_known(json, "offset", variable.offset);
    add_if_known(json, "size", variable.size);
    add_if_known(json, "array_stride", variable.array_stride);
    add_if_known(json, "matrix_stride", variable.matrix_stride);
    if (variable.row_major) json["row_major"] = true;
    if (!variable.members.empty()) json["members"] = list_of(variable.members);
    return json;
}

Json describe(const shader::Binding& binding) {
    Json json = Json::object();
    add_if_known(json, "set", binding.set);
    add_if_known(json, "binding", binding.binding);
    json["name"] = binding.variable.name;
    json["kind"] = binding.kind;
    json.update(describe(binding.variable));
    return json;
}

template <typename T>
Json list_of(const std::vector<T>& items) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(describe(item));
    return list;
}

Json describe(const shader::Reflection& reflection) {
    Json json{{"stage", reflection.stage}, {"entry", reflection.entry}};
    add_if_known(json, "workgroup_size", reflection.workgroup_size);
    json["bindings"] = list_of(reflection.bindings);
    json["push_constants"] = list_of(reflection.push_constants);
    json["uniforms"] = list_of(reflection.uniforms);
    json["specialization_constants"] = list_of(reflection.constants);
    json["inputs"] = list_of(reflection.inputs);
    json["outputs"] = list_of(reflection.outputs);
    return json;
}

} // namespace

std::string reflection_json(const shader::Reflection& reflection) {
    return describe(reflection).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<Json> describe_shader(ByteView file) {
    if (!shader::is_spirv(file)) return std::nullopt;
    const shader::Words module = shader::read_module(file);
    const std::uint32_t version = module.at(1);
    Json json{{"kind", "shader"}, {"format", fmt::format("SPIR-V {}.{}", version >> 16, version >> 8 & 0xff)}};
    json.update(describe(shader::reflect(module)));
    return json;
}

} // namespace smelt::compilers
