#include "model/mesh/unpack.hpp"

#include "model/mesh/buffer.hpp"
#include "model/mesh/vertex_format.hpp"

namespace smelt::model {
namespace {

/// Joints and weights come in up to two sets of four.
constexpr std::size_t most_skin_sets = 2;

float fetch(ByteReader& bytes, const VertexFormat& format) {
    if (format.is_float()) return bytes.read<float>();
    const auto one = static_cast<float>(format.one);
    if (format.component_size == 1) {
        return (format.is_signed ? bytes.read<std::int8_t>() : bytes.read<std::uint8_t>()) / one;
    }
    return (format.is_signed ? bytes.read<std::int16_t>() : bytes.read<std::uint16_t>()) / one;
}

struct Vertices {
    ByteView bytes;
    std::size_t size;

    template <std::size_t N>
    void read(const SmeltAttribute& attribute, std::vector<std::array<float, N>>& items) const {
        expect_intact(attribute.format < vertex_formats.size(), "a vertex format is unknown");
        const VertexFormat& format = vertex_formats[attribute.format];
        expect_intact(format.components >= N && std::uint64_t{attribute.offset} + format.size() <= size,
                      "an attribute doesn't fit its vertex");
        items.resize(bytes.size() / size);
        for (std::size_t vertex = 0; vertex < items.size(); ++vertex) {
            ByteReader place(bytes.subspan(vertex * size + attribute.offset));
            for (std::size_t i = 0; i < N; ++i) {
                items[vertex][i] = fetch(place, format);
                if (i < 3) items[vertex][i] = items[vertex][i] * attribute.scale[i] + attribute.bias[i];
            }
        }
    }

    template <typename T>
    void read_set(const SmeltAttribute& attribute, std::vector<std::vector<T>>& sets, std::size_t most) const {
        expect_intact(attribute.set < most, "an attribute's set is unknown");
        sets.resize(std::max<std::size_t>(sets.size(), attribute.set + 1));
        read(attribute, sets[attribute.set]);
    }
};

template <typename T>
std::vector<T> interleave(const std::vector<std::vector<Vec4>>& sets, std::size_t count) {
    std::vector<T> all;
    for (const auto& set : sets) expect_intact(set.size() == count, "a set of joints or weights is missing");
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        for (const auto& set : sets) {
            for (const float number : set[vertex]) {
                expect_intact(number >= 0 && number <= UINT16_MAX, "a joint or a weight is out of range");
                all.push_back(static_cast<T>(number));
            }
        }
    }
    return all;
}

} // namespace

Subset unpack_vertices(ByteView bytes, std::size_t vertex_size, std::span<const SmeltAttribute> attributes) {
    expect_intact(!bytes.empty() && !attributes.empty() && attributes.front().semantic == SMELT_POSITION,
                  "a subset has no positions");
    expect_intact(attributes.size() <= vertex_size / 4, "a vertex has too many attributes");
    const Vertices vertices{bytes, vertex_size};
    Subset subset;
    std::vector<std::vector<Vec4>> joints, weights;
    for (const SmeltAttribute& attribute : attributes) {
        switch (attribute.semantic) {
        case SMELT_POSITION: vertices.read(attribute, subset.positions); break;
        case SMELT_NORMAL: vertices.read(attribute, subset.normals); break;
        case SMELT_TANGENT: vertices.read(attribute, subset.tangents); break;
        case SMELT_UV: vertices.read_set(attribute, subset.uv_sets, most_uv_sets); break;
        case SMELT_COLOR: vertices.read_set(attribute, subset.color_sets, most_color_sets); break;
        case SMELT_JOINTS: vertices.read_set(attribute, joints, most_skin_sets); break;
        case SMELT_WEIGHTS: vertices.read_set(attribute, weights, most_skin_sets); break;
        default: expect_intact(false, "an attribute is unknown");
        }
    }
    subset.influences = static_cast<int>(4 * joints.size());
    subset.joints = interleave<std::uint16_t>(joints, subset.positions.size());
    subset.weights = interleave<float>(weights, subset.positions.size());
    return subset;
}

Morph unpack_morph(std::span<const SmeltMorphDelta> deltas) {
    Morph morph;
    for (const SmeltMorphDelta& delta : deltas) {
        morph.vertices.push_back(delta.vertex);
        morph.positions.push_back(std::to_array(delta.position));
        morph.normals.push_back(std::to_array(delta.normal));
    }
    if (std::ranges::count(morph.normals, Vec3{}) == std::ssize(deltas)) morph.normals.clear();
    return morph;
}

} // namespace smelt::model
