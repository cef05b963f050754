#include "cry_models/parser.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace smelt::test::cry {
namespace {

using std::size_t;

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

size_t padded(size_t at) {
    return (at + 3) & ~size_t{3};
}

double dot(const Numbers& a, const Numbers& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers scaled(Numbers numbers, double factor) {
    for (double& number : numbers) number *= factor;
    return numbers;
}

Numbers normalised(const Numbers& numbers) {
    return scaled(numbers, 1 / std::sqrt(dot(numbers, numbers)));
}

Numbers integers(const Block& block, size_t at, size_t count, size_t size) {
    Numbers numbers(count);
    for (size_t i = 0; i < count; ++i) numbers[i] = block.number(at + i * size, size);
    return numbers;
}

void parse_stream(const Block& stream, Mesh& mesh) {
    const size_t count = stream.i32(8), size = stream.i32(12);
    require(stream.data.size() == 24 + count * size, "a stream's size");
    for (size_t at = 24; at < stream.data.size(); at += size) {
        switch (stream.i32(4)) {
        case 0: mesh.positions.push_back(stream.floats(at, 3)); break;
        case 1: mesh.normals.push_back(stream.floats(at, 3)); break;
        case 2: mesh.uvs.push_back(stream.floats(at, 2)); break;
        case 5:
            mesh.index_size = size;
            mesh.indices.push_back(stream.number(at, size));
            break;
        case 6:
            for (double& part : mesh.tangents.emplace_back(integers(stream, at, 8, 2)))
                part = (part >= 32768 ? part - 65536 : part) / 32767;
            break;
        case 9:
            mesh.bones.push_back(integers(stream, at, 4, 2));
            mesh.weights.push_back(integers(stream, at + 8, 4, 1));
            break;
        default: require(stream.i32(4) == 3 && size == 4, "a stream's type");
        }
    }
}

Mesh parse_mesh(const Block& block, const std::map<int, Block>& by_id) {
    require(block.version == 0x801 && block.data.size() == 264, "a mesh's size");
    Mesh mesh{.box = block.floats(108, 6)};
    for (int type = 0; type < 16; ++type) {
        if (block.i32(28 + 4 * type) <= 0) continue;
        const Block& stream = by_id.at(block.i32(28 + 4 * type));
        require(stream.type == 0x1016 && stream.i32(4) == type, "a stream's id");
        parse_stream(stream, mesh);
    }
    for (const auto* stream : {&mesh.positions, &mesh.normals, &mesh.uvs, &mesh.tangents})
        require(std::ssize(*stream) == block.i32(8), "the count of vertices");
    const Block& list = by_id.at(block.i32(20));
    require(list.i32(4) == block.i32(16) && std::ssize(list.data) == 16 + 36 * list.i32(4), "the count of subsets");
    int covered = 0;
    for (size_t at = 16; at < list.data.size(); at += 36) {
        const Mesh::Subset subset{list.i32(at), list.i32(at + 4), list.i32(at + 8), list.i32(at + 12),
                                  list.i32(at + 16)};
        require(subset.first_index == covered, "a gap between subsets");
        for (; covered < subset.first_index + subset.indices; ++covered) {
            const int index = static_cast<int>(mesh.indices.at(covered)) - subset.first_vertex;
            require(index >= 0 && index < subset.vertices, "an index outside its subset");
        }
        mesh.subsets.push_back(subset);
    }
    require(covered == block.i32(12) && covered == std::ssize(mesh.indices), "the count of indices");
    return mesh;
}

std::vector<Bone> parse_bones(const Block& block) {
    require((block.data.size() - 32) % 584 == 0, "the size of bones");
    std::vector<Bone> bones;
    for (size_t at = 32; at < block.data.size(); at += 584) {
        const int own = static_cast<int>(bones.size());
        require(block.number(at, 4) == crc32(block.text(at + 312)), "a bone's controller id");
        require((own == 0) == (block.i32(at + 572) == 0), "one root, which comes first");
        for (int child = 0; child < block.i32(at + 576); ++child) {
            const int step = block.i32(at + 580) + child;
            require(block.i32(at + 584 * step + 572) == -step, "children that follow each other");
        }
        bones.push_back({block.text(at + 312), own == 0 ? -1 : own + block.i32(at + 572), block.floats(at + 216, 12),
                         block.floats(at + 264, 12)});
    }
    return bones;
}

Numbers unpack_rotation(std::uint64_t bits, std::array<int, 3> widths, int index_shift) {
    Numbers parts(3);
    const auto largest = static_cast<int>(bits >> index_shift & 3);
    for (int i = 0; i < 3; bits >>= widths[i++]) {
        const double steps = widths[i] == 15 ? 23170 : widths[i] == 21 ? 1482909 : 741454;
        parts[i] = static_cast<double>(bits & ((1U << widths[i]) - 1)) / steps - 0.707106781186;
    }
    parts.insert(parts.begin() + largest, std::sqrt(1 - dot(parts, parts)));
    return parts;
}

/// Both move `at` past the array.
Track parse_keys(const Block& block, size_t& at, size_t count, int format) {
    Track track{count == 0 ? 0 : format};
    for (size_t i = 0; i < count; ++i) {
        const auto word = [&](size_t offset, size_t size) {
            return std::uint64_t{block.number(at + offset, size)} << 8 * offset;
        };
        require(format == 1 || format == 2 || format == 5 || format == 8, "a key format");
        track.keys.push_back(format == 5   ? unpack_rotation(word(0, 2) | word(2, 2) | word(4, 2), {15, 15, 15}, 46)
                             : format == 8 ? unpack_rotation(word(0, 4) | word(4, 4), {21, 21, 20}, 62)
                                           : block.floats(at, format == 1 ? 4 : 3));
        at += format == 1 ? 16 : format == 2 ? 12 : format == 5 ? 6 : 8;
    }
    return track;
}

Numbers parse_times(const Block& block, size_t& at, size_t count, int format) {
    const size_t size = std::array{4, 2, 1}.at(format);
    at += count * size;
    return format == 0 ? block.floats(at - count * size, count) : integers(block, at - count * size, count, size);
}

Joint parse_compressed(const Block& block) {
    Joint joint;
    size_t at = 20;
    const auto parse = [&](size_t count_at, size_t format_at, size_t time_format_at, const Track* shared) {
        const size_t count = block.number(count_at, 2);
        if (count == 0) return Track();
        at = padded(at);
        Track track = parse_keys(block, at, count, block.data[format_at]);
        if (!shared) at = padded(at);
        track.times = shared ? shared->times : parse_times(block, at, count, block.data[time_format_at]);
        require(track.times.size() == count, "shared times");
        return track;
    };
    joint.rotation = parse(4, 10, 11, nullptr);
    joint.position = parse(6, 12, 14, block.data[13] == 0 ? &joint.rotation : nullptr);
    joint.scale = parse(8, 15, 17,
                        block.data[16] == 0   ? &joint.rotation
                        : block.data[16] == 1 ? &joint.position
                                              : nullptr);
    require(at == block.data.size(), "a controller's size");
    return joint;
}

Joint parse_uncompressed(const Block& block) {
    require(std::ssize(block.data) == 8 + 40 * block.i32(0), "a controller's size");
    Joint joint;
    for (int frame = 0; frame < block.i32(0); ++frame) {
        joint.position.keys.push_back(scaled(block.floats(8 + 40 * frame, 3), 0.01));
        joint.rotation.keys.push_back(block.floats(20 + 40 * frame, 4));
        joint.scale.keys.push_back(block.floats(36 + 40 * frame, 3));
        for (Track* track : {&joint.position, &joint.rotation, &joint.scale}) track->times.push_back(frame);
    }
    return joint;
}

struct PoolEntry {
    size_t length;
    int format;
    size_t offset = 0;
};

std::vector<PoolEntry> parse_pool(const Block& block, size_t& at, size_t count, int formats) {
    std::vector<PoolEntry> pool;
    for (int format = 0; format < formats; ++format) {
        for (int left = block.i32(at + 2 * count + 4 * format); left > 0; --left)
            pool.push_back({block.number(at + 2 * pool.size(), 2), format});
    }
    require(pool.size() == count, "a pool's counts");
    at += 2 * count + 4 * formats;
    return pool;
}

} // namespace

std::uint32_t Block::number(size_t at, size_t size) const {
    std::uint32_t value = 0;
    for (size_t i = 0; i < size; ++i) value = value << 8 | data.at(at + (swapped ? i : size - 1 - i));
    return value;
}

Numbers Block::floats(size_t at, size_t count) const {
    Numbers numbers(count);
    for (size_t i = 0; i < count; ++i) numbers[i] = std::bit_cast<float>(number(at + 4 * i, 4));
    return numbers;
}

std::string Block::text(size_t at) const {
    std::string result;
    while (at < data.size() && data[at] != 0) result += static_cast<char>(data[at++]);
    return result;
}

std::vector<Block> blocks_of(const File& file, unsigned type) {
    const Block whole{.data = file};
    require(whole.text(0).starts_with("CrCh") && whole.i32(4) == 0x746 && whole.i32(12) == 16, "the header");
    std::vector<Block> blocks;
    for (int at = 16; at < 16 + 16 * whole.i32(8); at += 16) {
        const unsigned version = whole.number(at + 2, 2);
        const int size = whole.i32(at + 8), offset = whole.i32(at + 12);
        require(offset % 4 == 0 && offset + size <= std::ssize(file), "a chunk's place");
        if (type != 0 && whole.number(at, 2) != type) continue;
        blocks.push_back({whole.number(at, 2), version & 0x7FFF, whole.i32(at + 4), version > 0x7FFF,
                          File(file.begin() + offset, file.begin() + offset + size)});
    }
    return blocks;
}

std::uint32_t crc32(const std::string& text) {
    std::uint32_t crc = ~0U;
    for (const char c : text) {
        crc ^= static_cast<unsigned char>(c);
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

Geometry parse_geometry(const File& file) {
    std::map<int, Block> by_id;
    for (const Block& block : blocks_of(file)) require(by_id.emplace(block.id, block).second, "unique ids");
    Geometry geometry;
    for (const auto& [id, block] : by_id) {
        if (block.type == 0x1015) require(block.data.size() == 164, "the size of the export flags");
        if (block.type == 0x1000) geometry.meshes.push_back(parse_mesh(block, by_id));
        if (block.type == 0x2000) geometry.bones = parse_bones(block);
        if (block.type == 0x2001) require(block.data.size() == 32 + 152 * geometry.bones.size(), "physical bones");
        if (block.type == 0x100B) {
            require(std::ssize(block.data) == 204 + block.i32(200) && by_id.contains(block.i32(64)), "a node");
            geometry.nodes.push_back(block);
        }
        if (block.type != 0x1014) continue;
        geometry.material = block.text(0);
        size_t at = 132 + 4 * std::max(block.i32(128), 1);
        for (int i = 0; i < block.i32(128); ++i) at += geometry.sub_materials.emplace_back(block.text(at)).size() + 1;
        require(at == block.data.size(), "the size of the material's name");
    }
    return geometry;
}

Numbers Track::at(double frame) const {
    const size_t next = std::ranges::lower_bound(times, frame) - times.begin();
    if (times.at(next) == frame) return keys[next];
    const Numbers &from = keys.at(next - 1), &to = keys[next];
    const double share = (frame - times[next - 1]) / (times[next] - times[next - 1]);
    const double sign = from.size() == 4 && dot(from, to) < 0 ? -1 : 1;
    Numbers blend(from.size());
    for (size_t i = 0; i < from.size(); ++i) blend[i] = from[i] * (1 - share) + sign * to[i] * share;
    return from.size() == 4 ? normalised(blend) : blend;
}

Clip parse_clip(const File& file) {
    Clip clip;
    for (const Block& block : blocks_of(file, 0x100D)) {
        require(block.version == 0x832 || block.version == 0x833, "a controller's version");
        if (block.version == 0x832) clip[block.number(0, 4)] = parse_compressed(block);
        if (block.version == 0x833) clip[block.number(4, 4)] = parse_uncompressed(block);
    }
    return clip;
}

std::map<std::string, Clip> parse_database(const File& file) {
    const Block block = blocks_of(file, 0x100D).at(0);
    require(block.version == 0x905, "a database's version");
    size_t at = 16;
    auto times = parse_pool(block, at, block.i32(8), 7);
    auto positions = parse_pool(block, at, block.i32(0), 9);
    auto rotations = parse_pool(block, at, block.i32(4), 9);
    const size_t data = padded(at + 4 * (times.size() + positions.size() + rotations.size() + 1));
    for (auto* pool : {&times, &positions, &rotations}) {
        for (PoolEntry& entry : *pool) {
            entry.offset = data + block.i32(at);
            require(entry.offset % 4 == 0, "a track's alignment");
            at += 4;
        }
    }
    at = data + block.i32(at);
    const auto parse_track = [&](size_t indices, const std::vector<PoolEntry>& pool) {
        if (block.i32(indices + 4) == -1) return Track();
        PoolEntry when = times.at(block.i32(indices)), what = pool.at(block.i32(indices + 4));
        Track track = parse_keys(block, what.offset, what.length, what.format);
        track.times = parse_times(block, when.offset, when.length, when.format);
        return track;
    };
    std::map<std::string, Clip> clips;
    for (int i = 0; i < block.i32(12); ++i) {
        Clip& clip = clips[block.text(at + 2).substr(0, block.number(at, 2))];
        at += 2 + block.number(at, 2) + 132;
        at += 2 + block.number(at, 2) + 2;
        for (unsigned left = block.number(at - 2, 2); left > 0; --left, at += 20)
            clip[block.number(at, 4)] = {parse_track(at + 12, rotations), parse_track(at + 4, positions)};
    }
    require(at == block.data.size(), "a database's size");
    return clips;
}

double distance(const Numbers& a, const Numbers& b) {
    require(a.size() == b.size(), "vectors of one size");
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return std::sqrt(sum);
}

double angle(const Numbers& a, const Numbers& b) {
    return 4 * std::asin(distance(normalised(a), scaled(normalised(b), dot(a, b) < 0 ? -1 : 1)) / 2);
}

} // namespace smelt::test::cry
