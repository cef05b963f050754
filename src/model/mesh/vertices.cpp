#include "model/mesh/vertices.hpp"

#include "base/error.hpp"
#include "model/math.hpp"

#include <bit>
#include <cstring>

namespace smelt::model {
namespace {

std::uint64_t hash_of(const VertexKeys& keys, std::size_t vertex) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::uint64_t hash = 0;
    for (const auto& [bytes, size] : keys.columns) {
        for (std::size_t at = vertex * size; at < (vertex + 1) * size; at += sizeof(std::uint32_t)) {
            std::uint32_t word = 0;
            std::memcpy(&word, bytes + at, sizeof word);
            hash = std::rotl((hash ^ word) * golden_ratio, 32);
        }
    }
    return hash;
}

bool are_equal(const VertexKeys& a, std::size_t in_a, const VertexKeys& b, std::size_t in_b) {
    return std::ranges::equal(a.columns, b.columns, [&](const auto& left, const auto& right) {
        const std::size_t size = left.item_size;
        return std::memcmp(left.bytes + in_a * size, right.bytes + in_b * size, size) == 0;
    });
}

/// By one kind of offset. Each target splits the classes that the earlier ones left.
Indices morph_classes(const Subset& subset, std::vector<Vec3> Morph::* kind) {
    Indices classes(subset.morphs.empty() ? 0 : subset.positions.size());
    std::uint32_t next = 1;
    for (const Morph& morph : subset.morphs) {
        const std::vector<Vec3>& offsets = morph.*kind;
        Indices earlier(offsets.size());
        for (std::size_t i = 0; i < offsets.size(); ++i) earlier[i] = classes[morph.vertices[i]];
        const Classes split = classify(VertexKeys{offsets.size()}.add(earlier).add(offsets));
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            if (offsets[i] != Vec3{}) classes[morph.vertices[i]] = next + split.of[i];
        }
        next += split.firsts.size();
    }
    return classes;
}

template <typename T>
void gather(std::vector<T>& items, std::span<const std::uint32_t> sources, std::size_t width = 1) {
    if (items.empty()) return;
    std::vector<T> gathered(sources.size() * width);
    for (std::size_t i = 0; i < sources.size(); ++i)
        std::copy_n(&items[sources[i] * width], width, &gathered[i * width]);
    items = std::move(gathered);
}

/// Leaves out offsets that move nothing.
void gather_morph(Morph& morph, std::span<const std::uint32_t> sources, std::size_t old_count) {
    Indices entry_of(old_count, no_index), entries;
    for (std::uint32_t i = 0; i < morph.vertices.size(); ++i) {
        const bool moves = morph.positions[i] != Vec3{} || (!morph.normals.empty() && morph.normals[i] != Vec3{});
        if (moves) entry_of[morph.vertices[i]] = i;
    }
    morph.vertices.clear();
    for (std::uint32_t vertex = 0; vertex < sources.size(); ++vertex) {
        if (entry_of[sources[vertex]] == no_index) continue;
        morph.vertices.push_back(vertex);
        entries.push_back(entry_of[sources[vertex]]);
    }
    gather(morph.positions, entries);
    gather(morph.normals, entries);
}

void for_each_attribute(Subset& subset, const auto& visit) {
    visit(subset.positions);
    visit(subset.normals);
    visit(subset.tangents);
    for (auto& set : subset.uv_sets) visit(set);
    for (auto& set : subset.color_sets) visit(set);
}

/// So that equal numbers have equal bytes.
template <std::size_t N>
void clear_negative_zeros(std::vector<std::array<float, N>>& items) {
    for (auto& item : items) {
        for (float& number : item) number += 0.0F;
    }
}

struct Influence {
    std::uint16_t joint = 0;
    double weight = 0;
};

/// The strongest first, and each joint once.
void collect_influences(const Subset& subset, std::size_t vertex, std::vector<Influence>& found) {
    found.clear();
    for (std::size_t i = vertex * subset.influences; i < (vertex + 1) * subset.influences; ++i) {
        if (subset.weights[i] <= 0) continue;
        auto same = std::ranges::find(found, subset.joints[i], &Influence::joint);
        if (same == found.end()) same = found.insert(same, {subset.joints[i]});
        same->weight += subset.weights[i];
    }
    if (found.empty()) found.push_back({0, 1});
    std::ranges::sort(found, {}, [](const Influence& each) { return std::pair(-each.weight, each.joint); });
}

} // namespace

void Numbering::add_list(std::size_t size) {
    if (size >= no_index - total()) throw Error("a mesh is too large", "split it");
    starts_.push_back(total() + size);
}

Classes classify(std::span<const VertexKeys> lists) {
    Numbering vertices;
    for (const VertexKeys& list : lists) vertices.add_list(list.count);
    Classes classes;
    classes.of.reserve(vertices.total());

    // Open addressing. A slot holds the first vertex of a class.
    Indices table(std::bit_ceil(std::size_t{vertices.total()} * 3 / 2 + 1), no_index);
    const std::size_t mask = table.size() - 1;
    for (const VertexKeys& list : lists) {
        for (std::size_t vertex = 0; vertex < list.count; ++vertex) {
            std::size_t slot = hash_of(list, vertex) & mask;
            for (; table[slot] != no_index; slot = (slot + 1) & mask) {
                const auto [other_list, other] = vertices.locate(table[slot]);
                if (are_equal(list, vertex, lists[other_list], other)) break;
            }
            if (table[slot] != no_index) {
                classes.of.push_back(classes.of[table[slot]]);
                continue;
            }
            table[slot] = classes.of.size();
            classes.of.push_back(classes.firsts.size());
            classes.firsts.push_back(table[slot]);
        }
    }
    return classes;
}

Indices motion_classes(const Subset& subset) {
    Indices morphs = morph_classes(subset, &Morph::positions);
    if (subset.influences == 0) return morphs;
    return classify(VertexKeys{subset.positions.size()}.add(morphs).add(subset.joints).add(subset.weights)).of;
}

void gather_vertices(Subset& subset, std::span<const std::uint32_t> sources) {
    for (Morph& morph : subset.morphs) {
        if (!morph.vertices.empty()) gather_morph(morph, sources, subset.positions.size());
    }
    for_each_attribute(subset, [&](auto& items) { gather(items, sources); });
    gather(subset.joints, sources, subset.influences);
    gather(subset.weights, sources, subset.influences);
}

void weld(Subset& subset) {
    for (Morph& morph : subset.morphs) {
        clear_negative_zeros(morph.positions);
        clear_negative_zeros(morph.normals);
    }
    const Indices motion = motion_classes(subset), shading = morph_classes(subset, &Morph::normals);
    VertexKeys keys{subset.positions.size()};
    for_each_attribute(subset, [&](auto& items) {
        clear_negative_zeros(items);
        keys.add(items);
    });
    const Classes classes = classify(keys.add(motion).add(shading));
    if (classes.firsts.size() == keys.count) return;
    for (std::uint32_t& index : subset.indices) index = classes.of[index];
    gather_vertices(subset, classes.firsts);
}

void drop_degenerate_triangles(Subset& subset) {
    const Indices motion = motion_classes(subset);
    const auto move_alike = [&](std::uint32_t a, std::uint32_t b) { return motion.empty() || motion[a] == motion[b]; };
    const auto coincide = [&](std::uint32_t a, std::uint32_t b) {
        return subset.positions[a] == subset.positions[b] && move_alike(a, b);
    };
    const auto side = [&](std::uint32_t from, std::uint32_t to) {
        return to_vector(subset.positions[to]) - to_vector(subset.positions[from]);
    };
    std::size_t kept = 0;
    for (std::size_t i = 0; i < subset.indices.size(); i += 3) {
        const std::uint32_t a = subset.indices[i], b = subset.indices[i + 1], c = subset.indices[i + 2];
        if (coincide(a, b) || coincide(b, c) || coincide(c, a)) continue;
        if (move_alike(a, b) && move_alike(b, c) && glm::cross(side(a, b), side(a, c)) == glm::dvec3(0)) continue;
        for (const std::uint32_t index : {a, b, c}) subset.indices[kept++] = index;
    }
    subset.indices.resize(kept);
}

void limit_weights(Subset& subset, int most) {
    if (subset.influences == 0) return;
    const std::size_t count = subset.positions.size();
    std::vector<Influence> found;
    std::size_t places = 4;
    for (std::size_t vertex = 0; vertex < count && most > 4 && places == 4; ++vertex) {
        collect_influences(subset, vertex, found);
        if (found.size() > 4) places = 8;
    }
    std::vector<std::uint16_t> joints(count * places);
    std::vector<float> weights(count * places);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        collect_influences(subset, vertex, found);
        found.resize(std::min<std::size_t>(found.size(), most));
        double total = 0;
        for (const Influence& each : found) total += each.weight;
        for (std::size_t i = 0; i < found.size(); ++i) {
            joints[vertex * places + i] = found[i].joint;
            weights[vertex * places + i] = static_cast<float>(found[i].weight / total);
        }
    }
    subset.influences = static_cast<int>(places);
    subset.joints = std::move(joints);
    subset.weights = std::move(weights);
}

} // namespace smelt::model
