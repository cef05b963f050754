#include "model/mesh/pack.hpp"

#include "model/mesh/vertex_format.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace smelt::model {
namespace {

/// One attribute, and how to store it for a vertex.
struct Field {
    SmeltAttribute attribute;
    std::function<void(std::size_t vertex, std::uint8_t* place)> store;
    bool is_octahedral = false;
};

SmeltAttribute describe(SmeltSemantic semantic, std::size_t set, SmeltVertexFormat format) {
    return {static_cast<std::uint8_t>(semantic),
            static_cast<std::uint8_t>(set),
            static_cast<std::uint16_t>(format),
            0,
            {1, 1, 1}};
}

/// `numbers_of` gives a vertex's numbers as they are stored, but for rounding.
Field make_field(const SmeltAttribute& attribute, auto numbers_of) {
    const VertexFormat format = vertex_formats[attribute.format];
    return {attribute, [=](std::size_t vertex, std::uint8_t* place) {
                const glm::dvec4 numbers = numbers_of(vertex);
                for (std::uint32_t i = 0; i < format.components; ++i) {
                    const auto word = format.is_float() ? std::bit_cast<std::int32_t>(static_cast<float>(numbers[i]))
                                                        : static_cast<std::int32_t>(std::floor(numbers[i] + 0.5));
                    std::memcpy(place + i * format.component_size, &word, format.component_size);
                }
            }};
}

template <std::size_t N>
glm::dvec4 widen(const std::array<float, N>& numbers) {
    glm::dvec4 wide(0);
    for (std::size_t i = 0; i < N; ++i) wide[i] = numbers[i];
    return wide;
}

SmeltVertexFormat by_bits(int bits, SmeltVertexFormat bytes, SmeltVertexFormat shorts, SmeltVertexFormat floats) {
    return bits <= 8 ? bytes : bits <= 16 ? shorts : floats;
}

template <std::size_t N>
Field grid_field(SmeltSemantic semantic, std::size_t set, const std::vector<std::array<float, N>>& points,
                 const Grid& grid) {
    if (!grid.fits_16_bits) {
        return make_field(describe(semantic, set, N == 2 ? SMELT_FLOAT32X2 : SMELT_FLOAT32X3),
                          [&](std::size_t vertex) { return glm::dvec4(grid.snap(widen(points[vertex])), 0); });
    }
    SmeltAttribute attribute = describe(semantic, set, N == 2 ? SMELT_UNORM16X2 : SMELT_UNORM16X4);
    for (std::size_t axis = 0; axis < N; ++axis) {
        attribute.scale[axis] = static_cast<float>(grid.step[axis] * UINT16_MAX);
        attribute.bias[axis] = static_cast<float>(grid.origin[axis]);
    }
    return make_field(attribute, [&](std::size_t vertex) {
        return glm::dvec4(glm::clamp(grid.steps_to(widen(points[vertex])), 0.0, double{UINT16_MAX}), UINT16_MAX);
    });
}

template <std::size_t N>
Field direction_field(SmeltSemantic semantic, const std::vector<std::array<float, N>>& directions,
                      const MeshOptions& options) {
    // Coarse normals show in reflections. A tangent's error only turns the bumps a little.
    const int automatic = semantic == SMELT_NORMAL && !options.compress ? 16 : 8;
    const int bits = options.normal_bits == automatic_bits ? automatic : std::max(options.normal_bits, 2);
    const SmeltAttribute attribute = describe(
        semantic, 0, by_bits(bits, SMELT_SNORM8X4, SMELT_SNORM16X4, N == 3 ? SMELT_FLOAT32X3 : SMELT_FLOAT32X4));
    const VertexFormat format = vertex_formats[attribute.format];
    if (!options.compress || format.is_float()) {
        return make_field(
            attribute, [&, one = double(format.one)](std::size_t vertex) { return widen(directions[vertex]) * one; });
    }
    const auto store = [&directions, format, bits](std::size_t vertex, std::uint8_t* place) {
        Vec4 four{};
        std::ranges::copy(directions[vertex], four.begin());
        meshopt_encodeFilterOct(place, 1, format.size(), bits, four.data());
    };
    return {attribute, store, true};
}

/// The fewest bits that lose nothing, or nothing that shows.
int bits_for_colors(const std::vector<Vec4>& colors) {
    constexpr float half_a_16_bit_step = 0.5F / 257;
    int bits = 8;
    for (const Vec4& color : colors) {
        for (const float channel : color) {
            if (channel < 0 || channel > 1) return float_bits;
            if (std::abs(channel * UINT8_MAX - std::round(channel * UINT8_MAX)) > half_a_16_bit_step) bits = 16;
        }
    }
    return bits;
}

Field color_field(std::size_t set, const std::vector<Vec4>& colors, const MeshOptions& options) {
    const int bits = options.color_bits == automatic_bits ? bits_for_colors(colors) : options.color_bits;
    const SmeltAttribute attribute =
        describe(SMELT_COLOR, set, by_bits(bits, SMELT_UNORM8X4, SMELT_UNORM16X4, SMELT_FLOAT32X4));
    return make_field(attribute, [&, format = vertex_formats[attribute.format]](std::size_t vertex) {
        return format.is_float() ? widen(colors[vertex])
                                 : glm::clamp(widen(colors[vertex]), 0.0, 1.0) * double(format.one);
    });
}

/// Whole numbers that sum to `total`. What rounding down leaves goes to the largest remainders, which keeps the order.
std::array<double, 8> share_out(std::span<const float> weights, std::uint32_t total) {
    std::array<double, 8> shares{}, remainders{};
    double left = total;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        remainders[i] = std::modf(double{weights[i]} * total, &shares[i]);
        left -= shares[i];
    }
    for (; left > 0; --left) {
        const auto neediest = std::ranges::max_element(remainders);
        ++shares[neediest - remainders.begin()];
        *neediest = 0;
    }
    return shares;
}

void add_skin_fields(std::vector<Field>& fields, const Subset& subset, const MeshOptions& options) {
    const int bits = options.weight_bits != automatic_bits ? options.weight_bits : options.compress ? 8 : 16;
    const SmeltVertexFormat weights = by_bits(bits, SMELT_UNORM8X4, SMELT_UNORM16X4, SMELT_FLOAT32X4);
    const SmeltVertexFormat joints = std::ranges::max(subset.joints) <= UINT8_MAX ? SMELT_UINT8X4 : SMELT_UINT16X4;
    const std::size_t width = subset.influences;
    const auto four_from = [](const auto* first) { return glm::dvec4(first[0], first[1], first[2], first[3]); };
    for (std::size_t set = 0; set < width / 4; ++set) {
        fields.push_back(make_field(describe(SMELT_JOINTS, set, joints), [=, &subset](std::size_t vertex) {
            return four_from(&subset.joints[vertex * width + 4 * set]);
        }));
        fields.push_back(make_field(describe(SMELT_WEIGHTS, set, weights), [=, &subset](std::size_t vertex) {
            const auto own = std::span(subset.weights).subspan(vertex * width, width);
            if (weights == SMELT_FLOAT32X4) return four_from(&own[4 * set]);
            return four_from(&share_out(own, vertex_formats[weights].one)[4 * set]);
        }));
    }
}

std::vector<Field> fields_of(const Subset& subset, const Grid& positions, const UvGrids& uvs,
                             const MeshOptions& options) {
    std::vector fields{grid_field(SMELT_POSITION, 0, subset.positions, positions)};
    if (!subset.normals.empty()) fields.push_back(direction_field(SMELT_NORMAL, subset.normals, options));
    if (!subset.tangents.empty()) fields.push_back(direction_field(SMELT_TANGENT, subset.tangents, options));
    for (std::size_t set = 0; set < subset.uv_sets.size(); ++set) {
        if (subset.uv_sets[set].empty()) continue;
        fields.push_back(grid_field(SMELT_UV, set, subset.uv_sets[set], uvs.at({subset.material, set})));
    }
    for (std::size_t set = 0; set < subset.color_sets.size(); ++set) {
        if (!subset.color_sets[set].empty()) fields.push_back(color_field(set, subset.color_sets[set], options));
    }
    if (subset.influences > 0) add_skin_fields(fields, subset, options);
    return fields;
}

} // namespace

PackedVertices pack_vertices(const Subset& subset, const Grid& positions, const UvGrids& uvs,
                             const MeshOptions& options) {
    std::vector<Field> fields = fields_of(subset, positions, uvs, options);
    PackedVertices packed;
    for (Field& field : fields) {
        field.attribute.offset = packed.vertex_size;
        packed.vertex_size += vertex_formats[field.attribute.format].size();
        packed.attributes.push_back(field.attribute);
        if (field.is_octahedral) packed.octahedral.push_back(field.attribute);
    }
    packed.bytes.resize(subset.positions.size() * packed.vertex_size);
    for (std::size_t vertex = 0; vertex < subset.positions.size(); ++vertex) {
        for (const Field& field : fields)
            field.store(vertex, &packed.bytes[vertex * packed.vertex_size + field.attribute.offset]);
    }
    return packed;
}

std::vector<SmeltMorphDelta> pack_morph(const Morph& morph, const Grid& positions, const MeshOptions& options) {
    constexpr double compressed_normal_step = 0x1p-8;
    const bool rounds_normals = options.compress && options.normal_bits <= 8;
    const Grid offsets{positions.step}, normals{glm::dvec3(rounds_normals ? compressed_normal_step : 0)};
    std::vector<SmeltMorphDelta> deltas(morph.vertices.size());
    for (std::size_t i = 0; i < deltas.size(); ++i) {
        deltas[i].vertex = morph.vertices[i];
        std::ranges::copy(to_floats(offsets.snap(to_vector(morph.positions[i]))), deltas[i].position);
        if (!morph.normals.empty())
            std::ranges::copy(to_floats(normals.snap(to_vector(morph.normals[i]))), deltas[i].normal);
    }
    return deltas;
}

} // namespace smelt::model
