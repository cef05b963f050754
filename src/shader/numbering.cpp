#include "shader/numbering.hpp"

#include "shader/slots.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>

#include <map>

namespace smelt::shader {
namespace {

using glslang::TIntermediate;
using glslang::TIntermSymbol;
using glslang::TQualifier;
using glslang::TType;
using Symbols = std::vector<TIntermSymbol*>;

/// Resources of one family can share a Vulkan descriptor, as a texture and its sampler do.
enum class Family { None, UniformBuffer, StorageBuffer, Sampled, Image, Other };

Family family_of(const TType& type) {
    const TQualifier& qualifier = type.getQualifier();
    if (!qualifier.isUniformOrBuffer() || qualifier.isPushConstant()) return Family::None;
    switch (type.getBasicType()) {
    case glslang::EbtBlock:
        return qualifier.storage == glslang::EvqBuffer ? Family::StorageBuffer : Family::UniformBuffer;
    case glslang::EbtSampler: return type.getSampler().isImage() ? Family::Image : Family::Sampled;
    case glslang::EbtAccStruct: return Family::Other;
    default: return Family::None;
    }
}

TQualifier& qualifier_of(TIntermSymbol* symbol) {
    return symbol->getWritableType().getQualifier();
}

std::string name_of(const TIntermSymbol& symbol) {
    const auto& name = glslang::IsAnonymous(symbol.getName()) ? symbol.getType().getTypeName() : symbol.getName();
    return {name.begin(), name.end()};
}

bool takes_location(const TType& type) {
    if (type.isBuiltIn()) return false;
    if (!type.isStruct()) return true;
    const TType& first = *type.getStruct()->front().type;
    return !first.isBuiltIn() && !first.getQualifier().hasLocation();
}

unsigned location_count(const TType& type, EShLanguage stage) {
    if (type.getQualifier().isUniform()) return TIntermediate::computeTypeUniformLocationSize(type);
    const bool is_per_vertex = type.isArray() && type.getQualifier().isArrayedIo(stage);
    return is_per_vertex ? TIntermediate::computeTypeLocationSize(TType(type, 0), stage)
                         : TIntermediate::computeTypeLocationSize(type, stage);
}

void assign_locations(Symbols symbols, glslang::TStorageQualifier storage, EShLanguage stage) {
    std::erase_if(symbols, [&](const TIntermSymbol* symbol) {
        const TType& type = symbol->getType();
        const bool is_resource = family_of(type) != Family::None || type.isAtomic();
        return type.getQualifier().storage != storage || is_resource || !takes_location(type);
    });
    Slots slots;
    for (TIntermSymbol* symbol : symbols) {
        const TQualifier& qualifier = qualifier_of(symbol);
        if (qualifier.hasLocation()) slots.take(qualifier.layoutLocation, location_count(symbol->getType(), stage));
    }
    for (TIntermSymbol* symbol : symbols) {
        if (qualifier_of(symbol).hasLocation()) continue;
        const unsigned location = slots.take_lowest(location_count(symbol->getType(), stage));
        if (location >= TQualifier::layoutLocationEnd) throw Error("no location is left for " + name_of(*symbol));
        qualifier_of(symbol).layoutLocation = location;
    }
}

/// OpenGL and Direct3D count each family from zero, and Vulkan doesn't. Takes the binding from each latecomer.
Symbols unbind_clashes(const Symbols& resources) {
    std::map<std::pair<unsigned, unsigned>, Family> owners;
    Symbols unbound;
    for (TIntermSymbol* resource : resources) {
        TQualifier& qualifier = qualifier_of(resource);
        if (!qualifier.hasBinding()) continue;
        const Family family = family_of(resource->getType());
        const std::pair<unsigned, unsigned> slot(+qualifier.layoutSet, +qualifier.layoutBinding);
        if (owners.try_emplace(slot, family).first->second == family) continue;
        qualifier.layoutBinding = TQualifier::layoutBindingEnd;
        unbound.push_back(resource);
    }
    return unbound;
}

void fill_bindings(const Symbols& resources, const Recipe& recipe, bool is_for_vulkan) {
    const auto count_of = [&](const TType& type) {
        return !is_for_vulkan && type.isSizedArray() ? static_cast<unsigned>(type.getCumulativeArraySize()) : 1U;
    };
    std::map<unsigned, Slots> sets;
    for (TIntermSymbol* resource : resources) {
        const TQualifier& qualifier = qualifier_of(resource);
        if (qualifier.hasBinding())
            sets[qualifier.layoutSet].take(qualifier.layoutBinding, count_of(resource->getType()));
    }
    for (TIntermSymbol* resource : resources) {
        TQualifier& qualifier = qualifier_of(resource);
        if (qualifier.hasBinding()) continue;
        qualifier.layoutBinding = is_gl_source(recipe.target)
                                      ? bound_by_name
                                      : sets[qualifier.layoutSet].take_lowest(count_of(resource->getType()));
    }
}

std::vector<Diagnostic> assign_bindings(Symbols resources, const Recipe& recipe) {
    std::erase_if(resources, [](const TIntermSymbol* symbol) { return family_of(symbol->getType()) == Family::None; });
    const bool has_sets = recipe.environment != Environment::OpenGl;
    for (TIntermSymbol* resource : resources) {
        if (!qualifier_of(resource).hasSet()) qualifier_of(resource).layoutSet = has_sets ? recipe.default_set : 0;
    }
    const bool is_for_vulkan = recipe.target == Target::Spirv && has_sets;
    const Symbols moved = is_for_vulkan ? unbind_clashes(resources) : Symbols();
    fill_bindings(resources, recipe, is_for_vulkan);

    std::vector<Diagnostic> warnings;
    for (TIntermSymbol* resource : moved) {
        warnings.push_back(
            {.severity = Severity::Warning,
             .message = fmt::format("'{}' moved to binding {}, since Vulkan can't share one between kinds of resource; "
                                    "give it a number of its own with {}",
                                    name_of(*resource), +qualifier_of(resource).layoutBinding,
                                    recipe.language == Language::Hlsl ? "[[vk::binding(N)]]" : "layout(binding = N)")});
    }
    return warnings;
}

void refuse_samplers_in_structs(const Symbols& symbols) {
    for (const TIntermSymbol* symbol : symbols) {
        if (!symbol->getType().isStruct()) continue;
        // Usually glslang has put the struct in the block of loose uniforms by now.
        for (const glslang::TTypeLoc& member : *symbol->getType().getStruct()) {
            if (!member.type->containsOpaque()) continue;
            throw Error(fmt::format("the uniform '{}' involves a sampler inside a struct, which only OpenGL allows",
                                    member.type->getFieldName().c_str()),
                        "make the sampler a uniform of its own, or set target = \"glsl\"");
        }
    }
}

/// Each use of a variable holds a copy of its declaration's qualifier.
class NumberCopier : public glslang::TIntermTraverser {
public:
    explicit NumberCopier(const Symbols& declarations) {
        for (const TIntermSymbol* symbol : declarations) declared_[symbol->getId()] = &symbol->getQualifier();
    }

    void visitSymbol(TIntermSymbol* use) override {
        const auto found = declared_.find(use->getId());
        if (found == declared_.end()) return;
        qualifier_of(use).layoutSet = found->second->layoutSet;
        qualifier_of(use).layoutBinding = found->second->layoutBinding;
        qualifier_of(use).layoutLocation = found->second->layoutLocation;
    }

private:
    std::map<long long, const TQualifier*> declared_;
};

} // namespace

std::vector<Diagnostic> assign_numbers(TIntermediate& tree, const Recipe& recipe) {
    Symbols symbols;
    for (TIntermNode* node : tree.findLinkerObjects()->getSequence()) symbols.push_back(node->getAsSymbolNode());

    if (recipe.language == Language::Glsl && recipe.environment != Environment::OpenGl) {
        refuse_samplers_in_structs(symbols);
    }

    // An OpenGL program matches its stages by name, which made-up locations would override.
    const bool links_by_name = is_gl_source(recipe.target);
    if (!links_by_name) assign_locations(symbols, glslang::EvqVaryingIn, tree.getStage());
    if (!links_by_name || recipe.stage == Stage::Fragment) {
        assign_locations(symbols, glslang::EvqVaryingOut, tree.getStage());
    }
    if (!links_by_name && recipe.environment == Environment::OpenGl) {
        assign_locations(symbols, glslang::EvqUniform, tree.getStage());
    }
    std::vector<Diagnostic> warnings = assign_bindings(symbols, recipe);

    NumberCopier copier(symbols);
    tree.getTreeRoot()->traverse(&copier);
    return warnings;
}

} // namespace smelt::shader
