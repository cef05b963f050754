#include "dialects/cryengine/models/animation/dba.hpp"

#include "base/paths.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "dialects/cryengine/models/database.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using std::int32_t;
using std::uint16_t;
using std::uint32_t;

constexpr std::size_t time_formats = 7, key_formats = 9, path_size = 256;
constexpr uint16_t clip_header_version = 0x971;
constexpr int32_t no_track = -1;

/// A track as it is stored. The format comes first, since pools are sorted by it.
struct StoredTrack {
    std::size_t format = 0;
    std::size_t length = 0;
    Bytes data;

    auto operator<=>(const StoredTrack&) const = default;
};

/// Holds equal tracks once.
class Pool {
public:
    /// Where the track's index will be, once `write_lengths` has settled the order.
    const int32_t* add(StoredTrack track) {
        return track.length == 0 ? &no_track : &tracks_.try_emplace(std::move(track)).first->second;
    }

    void write_lengths(FieldWriter& out, std::size_t formats) {
        std::vector<uint32_t> counts(formats);
        int32_t next = 0;
        for (auto& [track, index] : tracks_) {
            index = next++;
            ++counts[track.format];
            out.put<uint16_t>(track.length);
        }
        out.put<uint32_t>(counts);
    }

    void write_tracks(FieldWriter& offsets, FieldWriter& data) const {
        for (const auto& [track, index] : tracks_) {
            offsets.put<int32_t>(data.bytes().size());
            data.words(track.data, 1).align();
        }
    }

    std::size_t size() const { return tracks_.size(); }

private:
    std::map<StoredTrack, int32_t> tracks_;
};

StoredTrack stored_times(const KeyTrack& track, bool big_endian) {
    FieldWriter out(big_endian);
    write_times(out, track.frames);
    return {static_cast<std::size_t>(time_format_for(track.frames)), track.frames.size(), out.bytes()};
}

StoredTrack stored_values(const KeyTrack& track, bool big_endian) {
    FieldWriter out(big_endian);
    if (!track.empty()) write_values(out, track);
    return {static_cast<std::size_t>(track.format), track.frames.size(), out.bytes()};
}

std::string engine_path(std::string_view path) {
    std::string lower = normal_path(path);
    // The engine folds only ASCII, and finds a clip by the hash of the result.
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

struct ListedClip : CompressedClip {
    const CompiledClip* source;
};

/// By the path that the engine asks for.
std::map<std::string, ListedClip> read_clips(std::span<const CompiledClip> clips) {
    std::map<std::string, ListedClip> all;
    for (const CompiledClip& clip : clips) {
        try {
            if (clip.path.size() >= path_size) throw Error(fmt::format("its path is over {} bytes", path_size - 1));
            if (!all.try_emplace(engine_path(clip.path), ListedClip{read_caf(read_chunk_file(clip.caf)), &clip}).second)
                throw Error("another clip has the same path, letter case aside");
        } catch (const Error& error) {
            throw error.at({clip.path});
        }
    }
    return all;
}

bool has_scale(const CompressedClip& clip) {
    return std::ranges::any_of(clip.controllers, [](const Controller& each) { return !each.scale.empty(); });
}

std::vector<uint16_t> read_lengths(FieldReader& in, uint32_t count, std::size_t formats) {
    std::vector<uint16_t> lengths;
    while (lengths.size() < count) lengths.push_back(in.get<uint16_t>());
    in.take(4 * formats);
    return lengths;
}

std::size_t length_of(const std::vector<uint16_t>& lengths, int32_t track) {
    if (track < no_track || track >= std::ssize(lengths)) throw Error("a controller names a track that isn't there");
    return track == no_track ? 0 : lengths[track];
}

} // namespace

bool fits_in_database(ByteView caf) {
    return !has_scale(read_caf(read_chunk_file(caf)));
}

Bytes write_database(std::span<const CompiledClip> clips, bool big_endian) {
    const auto listed = read_clips(clips);
    Pool times, positions, rotations;
    std::vector<std::array<const int32_t*, 4>> references;
    for (const auto& [path, clip] : listed) {
        if (has_scale(clip)) {
            throw Error(Place{clip.source->path}, "the clip scales a joint, and a database can't hold scale",
                        "leave it out in DBATable.json, or raise its `scaleEpsilon`");
        }
        for (const Controller& controller : clip.controllers) {
            references.push_back({times.add(stored_times(controller.position, big_endian)),
                                  positions.add(stored_values(controller.position, big_endian)),
                                  times.add(stored_times(controller.rotation, big_endian)),
                                  rotations.add(stored_values(controller.rotation, big_endian))});
        }
    }

    FieldWriter out(big_endian), data(big_endian);
    out.put<uint32_t>(positions.size(), rotations.size(), times.size(), listed.size());
    times.write_lengths(out, time_formats);
    positions.write_lengths(out, key_formats);
    rotations.write_lengths(out, key_formats);
    for (const Pool* pool : {&times, &positions, &rotations}) pool->write_tracks(out, data);
    out.put<int32_t>(data.bytes().size()).align().words(data.bytes(), 1);

    auto reference = references.begin();
    for (const auto& [path, clip] : listed) {
        constexpr int foot_plant_bytes = 0;
        out.put<uint16_t>(path.size()).words(as_bytes(path), 1);
        write_motion(out, clip.motion, big_endian);
        out.put<uint16_t>(foot_plant_bytes, clip.controllers.size());
        for (const Controller& controller : clip.controllers) {
            out.put<uint32_t>(controller.id);
            for (const int32_t* index : *reference++) out.put<int32_t>(*index);
        }
    }
    ChunkWriter file(big_endian);
    file.add(ChunkType::Controller, database_version, out);
    return file.finish();
}

DatabaseContents read_database(const Chunk& chunk) {
    FieldReader in = chunk.reader();
    const auto [position_count, rotation_count, time_count, clip_count] = in.get<uint32_t, 4>();
    DatabaseContents contents{time_count, position_count, rotation_count};
    const auto times = read_lengths(in, time_count, time_formats);
    const auto positions = read_lengths(in, position_count, key_formats);
    const auto rotations = read_lengths(in, rotation_count, key_formats);
    int32_t offset = 0;
    for (std::size_t i = 0; i <= times.size() + positions.size() + rotations.size(); ++i) {
        offset = in.get<int32_t>();
        if (offset < 0) return contents;
    }
    in.align();
    in.take(offset);

    for (auto& clips = contents.clips.emplace(); clips.size() < clip_count;) {
        DatabaseContents::Clip clip{in.text(in.get<uint16_t>()), read_motion(in)};
        in.take(in.get<uint16_t>());
        clip.controllers.resize(in.get<uint16_t>());
        for (DatabaseContents::Keys& keys : clip.controllers) {
            const auto id = in.get<uint32_t>();
            const auto [position_times, position, rotation_times, rotation] = in.get<int32_t, 4>();
            keys = {id, length_of(rotations, rotation), length_of(positions, position)};
        }
        clips.push_back(std::move(clip));
    }
    return contents;
}

Bytes write_animation_index(std::span<const CompiledClip> clips, bool big_endian) {
    ChunkWriter file(big_endian);
    for (const auto& [path, clip] : read_clips(clips)) {
        const MotionParameters& motion = clip.motion;
        const double start = motion.first_frame / frames_per_second, end = motion.last_frame / frames_per_second;
        FieldWriter out = file.fields().put<uint32_t>(motion.flags(big_endian)).text(path, path_size);
        out.put<uint32_t>(name_hash(path), name_hash(engine_path(clip.source->database)));
        out.put<float>(motion.foot_plants, start, end, end - start).put<uint32_t>(clip.controllers.size());
        out.put<float>(motion.start, motion.end);
        for (const float travelled : std::span(motion.end).last(3))
            out.put<float>(end > start ? travelled / (end - start) : 0);
        out.put<float>(motion.distance, motion.speed, motion.slope, motion.turn_speed, motion.turn);
        file.add(ChunkType::ClipHeader, clip_header_version, out);
    }
    return file.finish();
}

ClipHeader read_clip_header(const Chunk& chunk) {
    if (chunk.version != clip_header_version) throw unknown_version(chunk);
    FieldReader in = chunk.reader();
    in.take(4);
    ClipHeader header{in.text(path_size), in.get<uint32_t, 2>().back()};
    header.duration = in.get<float, 11>().back();
    header.controllers = in.get<uint32_t>();
    return header;
}

} // namespace smelt::cryengine
