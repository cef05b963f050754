// Bare triangles, as text or as records of 50 bytes. A facet's normal says no more than its winding, and is often zero
// or wrong, so it isn't kept.

#include "base/byte_io.hpp"
#include "base/text.hpp"
#include "model/exchange/formats.hpp"
#include "model/exchange/polygons.hpp"
#include "model/exchange/scanner.hpp"
#include "model/exchange/shading.hpp"

#include <fmt/core.h>

#include <numeric>

namespace smelt::model::exchange {
namespace {

constexpr std::size_t title_size = 80;
constexpr std::size_t header_size = title_size + sizeof(std::uint32_t);
constexpr std::size_t record_size = 50;

std::uint64_t declared_triangles(ByteView file) {
    ByteReader reader(file);
    reader.seek(title_size);
    return reader.read<std::uint32_t>();
}

bool has_binary_size(ByteView file) {
    return file.size() >= header_size && file.size() == header_size + declared_triangles(file) * record_size;
}

/// Some binary files start with "solid" too, but the high byte of their count is no character.
bool is_text(ByteView file) {
    const auto is_binary = [](std::uint8_t byte) { return byte < '\t'; };
    return is_keyword(Scanner(opening_of(file)).any_word(), "solid") && !has_binary_size(file) &&
           (file.size() < header_size || !is_binary(file[header_size - 1]));
}

void add_solid(Scene& scene, const std::string& name, Subset subset) {
    if (subset.positions.empty()) return;
    subset.indices.resize(subset.positions.size());
    std::iota(subset.indices.begin(), subset.indices.end(), 0);
    add_mesh_node(scene, name, std::move(subset));
}

void read_facet(Scanner& text, std::vector<Vec3>& positions) {
    if (is_keyword(text.peek(), "normal")) {
        for (int i = 0; i < 4; ++i) text.word();
    }
    text.expect("outer");
    text.expect("loop");
    for (int corner = 0; corner < 3; ++corner) {
        text.expect("vertex");
        positions.push_back({text.number(), text.number(), text.number()});
    }
    text.expect("endloop");
    text.expect("endfacet");
}

void read_solids(Scanner& text, Scene& scene) {
    do {
        text.expect("solid");
        const std::string name = text.rest_of_line();
        Subset subset;
        while (is_keyword(Scanner(text).any_word(), "facet")) {
            text.any_word();
            read_facet(text, subset.positions);
        }
        text.expect("endsolid");
        text.skip_line();
        add_solid(scene, name, std::move(subset));
    } while (!Scanner(text).any_word().empty());
}

/// The two ways of keeping a colour in a record's spare 16 bits. Materialise's puts a default in the title, has red
/// lowest and clears the top bit; VisCAM's has blue lowest and sets it.
class FacetColors {
public:
    explicit FacetColors(ByteView title) {
        constexpr std::string_view mark = "COLOR=";
        const std::size_t at = as_text(title).find(mark);
        is_materialise_ = at != std::string_view::npos && at + mark.size() + 3 <= title.size();
        for (int i = 0; is_materialise_ && i < 3; ++i)
            usual_[i] = static_cast<float>(title[at + mark.size() + i]) / 255;
    }

    bool is_colored(std::uint16_t bits) const { return is_materialise_ || bits >> 15; }

    Vec4 color(std::uint16_t bits) const {
        if (is_materialise_ == (bits >> 15 == 1)) return linear_from_srgb(usual_);
        const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 31) / 31; };
        return linear_from_srgb({channel(is_materialise_ ? 0 : 10), channel(5), channel(is_materialise_ ? 10 : 0), 1});
    }

private:
    bool is_materialise_ = false;
    Vec4 usual_{1, 1, 1, 1};
};

Subset read_records(ByteView file, const ImportHost& host) {
    const std::uint64_t count = declared_triangles(file), present = (file.size() - header_size) / record_size;
    if (count > present)
        throw Error(fmt::format("the file is truncated: it has {} of its {}", present, count_of(count, "triangle")));
    if (count < present)
        host.warn(fmt::format("the file declares {} and has more, which are left out", count_of(count, "triangle")));

    ByteReader reader(file);
    const FacetColors colors(reader.take(title_size));
    reader.seek(header_size);
    Subset subset;
    subset.positions.reserve(count * 3);
    std::vector<std::uint16_t> spare(count);
    for (std::uint16_t& bits : spare) {
        reader.take(sizeof(Vec3));
        for (int corner = 0; corner < 3; ++corner) subset.positions.push_back(reader.read<Vec3>());
        bits = reader.read<std::uint16_t>();
    }
    if (std::ranges::any_of(spare, [&](std::uint16_t bits) { return colors.is_colored(bits); })) {
        std::vector<Vec4>& set = subset.color_sets.emplace_back();
        set.reserve(count * 3);
        for (const std::uint16_t bits : spare) set.insert(set.end(), 3, colors.color(bits));
    }
    return subset;
}

} // namespace

bool is_stl(ByteView file) {
    return is_text(file) || (has_binary_size(file) && file.size() > header_size);
}

Scene read_stl(ByteView file, const ImportHost& host) {
    Scene scene;
    // A binary title may start with any bytes, so only a file that is neither kind is taken for UTF-16.
    Scanner text(has_binary_size(file) ? "" : text_of(file));
    if (is_text(file)) {
        text.with_line([&] { read_solids(text, scene); });
    } else {
        add_solid(scene, "", read_records(file, host));
    }
    if (scene.meshes.empty()) throw Error("the file has no triangles");
    return scene;
}

} // namespace smelt::model::exchange
