#include "shader/reflection.hpp"

#include "base/error.hpp"

#include <fmt/core.h>
#include <spirv_cross/spirv_cross.hpp>

#include <algorithm>
#include <set>

namespace smelt::shader {
namespace {

using spirv_cross::Compiler;
using spirv_cross::Resource;
using spirv_cross::SPIRType;
using Resources = spirv_cross::SmallVector<Resource>;

/// A few nested structs can stand for billions of members.
constexpr std::size_t most_members = 100'000;

/// A scalar's name, and what goes before "vec" or "sampler".
std::pair<std::string_view, std::string_view> spell_scalar(SPIRType::BaseType type) {
    switch (type) {
    case SPIRType::Boolean: return {"bool", "b"};
    case SPIRType::SByte: return {"int8_t", "i8"};
    case SPIRType::UByte: return {"uint8_t", "u8"};
    case SPIRType::Short: return {"int16_t", "i16"};
    case SPIRType::UShort: return {"uint16_t", "u16"};
    case SPIRType::Int: return {"int", "i"};
    case SPIRType::UInt: return {"uint", "u"};
    case SPIRType::Int64: return {"int64_t", "i64"};
    case SPIRType::UInt64: return {"uint64_t", "u64"};
    case SPIRType::Half: return {"float16_t", "f16"};
    case SPIRType::Float: return {"float", ""};
    case SPIRType::Double: return {"double", "d"};
    case SPIRType::Sampler: return {"sampler", ""};
    case SPIRType::AtomicCounter: return {"atomic_uint", ""};
    case SPIRType::AccelerationStructure: return {"accelerationStructureEXT", ""};
    default: return {"unknown", ""};
    }
}

std::string_view stage_name(spv::ExecutionModel model) {
    constexpr std::array models{spv::ExecutionModelVertex,
                                spv::ExecutionModelFragment,
                                spv::ExecutionModelGLCompute,
                                spv::ExecutionModelGeometry,
                                spv::ExecutionModelTessellationControl,
                                spv::ExecutionModelTessellationEvaluation};
    const auto index = static_cast<std::size_t>(std::ranges::find(models, model) - models.begin());
    return index < stage_names.size() ? stage_names.at(index) : "other";
}

/// Works out an expression of specialization constants at their defaults, which only a subclass may ask for.
struct Evaluator : Compiler {
    static std::uint32_t evaluate(const Compiler& module, std::uint32_t id) {
        return (module.*&Evaluator::evaluate_constant_u32)(id);
    }
};

class Describer {
public:
    explicit Describer(const Compiler& module) : module_(module) {}

    void add_bindings(std::vector<Binding>& bindings, std::string_view kind, const Resources& resources,
                      std::string_view texel_buffer_kind = {}) {
        for (const Resource& resource : resources) {
            const bool is_texel_buffer =
                !texel_buffer_kind.empty() && module_.get_type(resource.base_type_id).image.dim == spv::DimBuffer;
            bindings.push_back({std::string(is_texel_buffer ? texel_buffer_kind : kind),
                                decoration(resource.id, spv::DecorationDescriptorSet),
                                decoration(resource.id, spv::DecorationBinding), describe(resource)});
        }
    }

    std::vector<Variable> by_location(const Resources& resources) {
        std::vector<Variable> variables;
        for (const Resource& resource : resources) variables.push_back(describe(resource));
        std::ranges::stable_sort(variables, {}, &Variable::location);
        return variables;
    }

    std::vector<Variable> constants() {
        std::vector<Variable> variables;
        for (const auto& [id, constant_id] : module_.get_specialization_constants()) {
            variables.push_back(describe(module_.get_name(id), module_.get_constant(id).constant_type));
            variables.back().constant_id = constant_id;
        }
        std::ranges::stable_sort(variables, {}, &Variable::constant_id);
        return variables;
    }

    /// SPIRV-Cross has no list of these.
    Resources loose_uniforms() const {
        const auto active = module_.get_active_interface_variables();
        Resources found;
        for (const std::uint32_t id : std::set<std::uint32_t>(active.begin(), active.end())) {
            const SPIRType& type = module_.get_type_from_variable(id);
            const bool is_opaque = type.basetype == SPIRType::AtomicCounter || type.basetype > SPIRType::Struct;
            if (type.storage == spv::StorageClassUniformConstant && !is_opaque) {
                found.push_back({id, type.parent_type, type.self, module_.get_name(id)});
            }
        }
        return found;
    }

private:
    std::optional<unsigned> decoration(spirv_cross::ID id, spv::Decoration which) const {
        return module_.has_decoration(id, which) ? std::optional(module_.get_decoration(id, which)) : std::nullopt;
    }

    std::optional<unsigned> decoration(const SPIRType& parent, unsigned index, spv::Decoration which) const {
        if (!module_.has_member_decoration(parent.self, index, which)) return std::nullopt;
        return module_.get_member_decoration(parent.self, index, which);
    }

    std::string spell_image(const SPIRType& type) const {
        constexpr std::array shapes{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
        constexpr unsigned without_sampler = 2;
        const auto& image = type.image;
        const char* noun = image.sampled == without_sampler ? "image" : "texture";
        if (type.basetype == SPIRType::SampledImage) noun = "sampler";
        if (image.dim == spv::DimSubpassData) noun = "subpassInput";
        return fmt::format("{}{}{}{}{}{}", spell_scalar(module_.get_type(image.type).basetype).second, noun,
                           shapes.at(image.dim), image.ms ? "MS" : "", image.arrayed ? "Array" : "",
                           image.depth && type.basetype == SPIRType::SampledImage ? "Shadow" : "");
    }

    std::string spell(const SPIRType& type) const {
        if (type.basetype == SPIRType::Struct) return module_.get_name(type.self);
        if (type.basetype == SPIRType::Image || type.basetype == SPIRType::SampledImage) return spell_image(type);
        const auto [scalar, prefix] = spell_scalar(type.basetype);
        if (type.columns == 1)
            return type.vecsize == 1 ? std::string(scalar) : fmt::format("{}vec{}", prefix, type.vecsize);
        if (type.columns == type.vecsize) return fmt::format("{}mat{}", prefix, type.columns);
        return fmt::format("{}mat{}x{}", prefix, type.columns, type.vecsize);
    }

    std::optional<std::uint64_t> array_size(const SPIRType& type) const {
        if (type.array.empty()) return std::nullopt;
        std::uint64_t size = 1;
        for (std::size_t i = 0; i < type.array.size(); ++i) {
            size *= type.array_size_literal[i] ? type.array[i] : Evaluator::evaluate(module_, type.array[i]);
        }
        return size;
    }

    Variable describe(std::string name, spirv_cross::TypeID type_id) {
        if (++described_ > most_members) throw Error(fmt::format("the shader has more than {} members", most_members));
        const SPIRType& type = module_.get_type(type_id);
        Variable variable{.name = std::move(name), .type = spell(type), .array_size = array_size(type)};
        // A buffer reference may lead back to its own block.
        if (type.basetype != SPIRType::Struct || type.storage == spv::StorageClassPhysicalStorageBuffer)
            return variable;
        const SPIRType& structure = module_.get_type(type.self);
        for (unsigned i = 0; i < structure.member_types.size(); ++i) {
            variable.members.push_back(describe_member(structure, i));
        }
        return variable;
    }

    Variable describe_member(const SPIRType& parent, unsigned index) {
        Variable member = describe(module_.get_member_name(parent.self, index), parent.member_types[index]);
        member.location = decoration(parent, index, spv::DecorationLocation);
        member.offset = decoration(parent, index, spv::DecorationOffset);
        if (!member.offset) return member;
        member.size = module_.get_declared_struct_member_size(parent, index);
        if (member.array_size) member.array_stride = decoration(parent.member_types[index], spv::DecorationArrayStride);
        if (module_.has_member_decoration(parent.self, index, spv::DecorationMatrixStride)) {
            member.matrix_stride = module_.type_struct_member_matrix_stride(parent, index);
        }
        member.row_major = module_.has_member_decoration(parent.self, index, spv::DecorationRowMajor);
        return member;
    }

    Variable describe(const Resource& resource) {
        const bool is_named = !resource.name.empty();
        Variable variable =
            describe(is_named ? resource.name : module_.get_name(resource.base_type_id), resource.type_id);
        variable.location = decoration(resource.id, spv::DecorationLocation);
        if (!variable.members.empty() && variable.members.front().offset) {
            variable.size = module_.get_declared_struct_size(module_.get_type(resource.base_type_id));
        }
        return variable;
    }

    const Compiler& module_;
    std::size_t described_ = 0;
};

std::array<unsigned, 3> workgroup_size(const Compiler& module) {
    std::array<spirv_cross::SpecializationConstant, 3> constants{};
    module.get_work_group_size_specialization_constants(constants[0], constants[1], constants[2]);
    std::array<unsigned, 3> size{};
    for (unsigned axis = 0; axis < size.size(); ++axis) {
        const spirv_cross::ConstantID id = constants.at(axis).id;
        size.at(axis) = id != 0 ? module.get_constant(id).scalar()
                                : module.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    }
    return size;
}

} // namespace

Reflection reflect(const Compiler& module) {
    const auto entries = module.get_entry_points_and_stages();
    if (entries.empty()) throw Error("the module has no entry point");
    const spv::ExecutionModel model = module.get_execution_model();
    const auto entry =
        std::find_if(entries.begin(), entries.end(), [&](const auto& one) { return one.execution_model == model; });

    const spirv_cross::ShaderResources resources = module.get_shader_resources();
    Describer describer(module);
    Reflection reflection{.stage = std::string(stage_name(model)),
                          .entry = module.get_cleansed_entry_point_name(entry->name, model),
                          .uniforms = describer.by_location(describer.loose_uniforms()),
                          .inputs = describer.by_location(resources.stage_inputs),
                          .outputs = describer.by_location(resources.stage_outputs),
                          .constants = describer.constants()};
    if (model == spv::ExecutionModelGLCompute) reflection.workgroup_size = workgroup_size(module);

    std::vector<Binding>& bindings = reflection.bindings;
    describer.add_bindings(bindings, "uniform_buffer", resources.uniform_buffers);
    describer.add_bindings(bindings, "storage_buffer", resources.storage_buffers);
    describer.add_bindings(bindings, "combined_image_sampler", resources.sampled_images, "uniform_texel_buffer");
    describer.add_bindings(bindings, "sampled_image", resources.separate_images, "uniform_texel_buffer");
    describer.add_bindings(bindings, "sampler", resources.separate_samplers);
    describer.add_bindings(bindings, "storage_image", resources.storage_images, "storage_texel_buffer");
    describer.add_bindings(bindings, "input_attachment", resources.subpass_inputs);
    describer.add_bindings(bindings, "acceleration_structure", resources.acceleration_structures);
    describer.add_bindings(bindings, "atomic_counter", resources.atomic_counters);
    std::ranges::stable_sort(bindings, {}, [](const Binding& one) { return std::pair(one.set, one.binding); });
    describer.add_bindings(reflection.push_constants, "push_constants", resources.push_constant_buffers);
    return reflection;
}

Reflection reflect(const Words& module) {
    try {
        return reflect(Compiler(module));
    } catch (const spirv_cross::CompilerError& error) {
        throw Error(fmt::format("SPIRV-Cross can't read the module: {}", error.what()));
    }
}

} // namespace smelt::shader
