// Checks a clip once, so that sampling needs no checks.

#include "checksum.hpp"
#include "clip_coding.hpp"
#include "flat_file.hpp"

namespace smelt::runtime {
namespace {

constexpr std::uint32_t known_flags =
    SMELT_CLIP_LOOPS | SMELT_CLIP_ADDITIVE | SMELT_CLIP_ROOT_MOTION | SMELT_CLIP_KEYFRAMES;

bool has_sound_constants(const FlatFile& file, const SmeltClipRecord& clip) {
    const std::uint32_t groups = (stored_joints(clip) + 3) / 4;
    if (!file.holds<std::uint8_t>(clip.constants, slack_size) || groups > clip.constants.count) return false;
    std::size_t size = groups;
    for (std::uint32_t group = 0; group < groups; ++group) {
        for (int vector = 0; vector < VectorsPerJoint; ++vector)
            size += plane_size * plane_count(*file.at<std::uint8_t>(clip.constants.offset + group), vector);
    }
    return size <= clip.constants.count;
}

bool has_sound_columns(const std::uint8_t* headers, const SmeltStream& stream, const SmeltClipRecord& clip) {
    std::uint64_t key_bits = 0;
    for (std::uint32_t i = 0; i < stream.columns; ++i) {
        const ColumnHeader column{load<std::uint32_t>(headers + i * sizeof(ColumnHeader))};
        key_bits += column.key_width();
        if (column.slot() >= first_weight_slot(stored_joints(clip)) + clip.weights || column.key_width() > widest_field)
            return false;
    }
    return key_bits <= stream.key_row_size * std::uint64_t{8};
}

bool is_sound_stream(const FlatFile& file, std::uint32_t offset, const SmeltClipRecord& clip) {
    if (!file.holds<SmeltStream>({offset, 1})) return false;
    const SmeltStream& stream = *file.at<SmeltStream>(offset);
    const auto* bytes = file.at<std::uint8_t>(offset);
    const KeyLayout layout{clip.frames - 1, stream.segments};
    const bool covers_frames =
        stream.segments <= layout.last_frame && layout.last_frame <= std::uint64_t{stream.segments} * longest_segment;
    if (!covers_frames || stream.columns % 4 != 0 || stream.columns > ColumnHeader::slot_mask) return false;
    if (!file.holds<std::uint8_t>({offset, stream.size}, slack_size)) return false;
    const StreamParts parts(stream);
    if (parts.segments > stream.size || !has_sound_columns(bytes + parts.columns, stream, clip)) return false;

    std::uint64_t start = parts.segments;
    for (std::uint32_t segment = 0; segment < stream.segments; ++segment) {
        const std::uint64_t residuals = start + stream.columns / 2;
        if (load<std::uint32_t>(bytes + sizeof stream + std::size_t{segment} * 4) != start || residuals > stream.size)
            return false;
        std::uint64_t bits = 0;
        for (std::uint64_t at = start; at < residuals; ++at)
            bits += residual_width(bytes[at] & 15) + residual_width(bytes[at] >> 4);
        start = residuals + (bits * (layout.frame_of(segment + 1) - layout.frame_of(segment) - 1) + 7) / 8;
    }
    return start <= stream.size;
}

bool is_sound_track(const FlatFile& file, const SmeltKeyedTrack& track, const SmeltClipRecord& clip) {
    const std::uint32_t keys = track.frames.count, number_size = frame_number_size(clip.frames, keys);
    if (track.format > SMELT_KEY_ROTATION128 || keys == 0 || keys > clip.frames) return false;
    return track.target < (track.format == SMELT_KEY_WEIGHT ? clip.weights : stored_joints(clip)) &&
           file.holds<std::uint8_t>({track.frames.offset, keys * number_size}, slack_size) &&
           file.holds<std::uint8_t>({track.values, keys * key_sizes[track.format]}, slack_size);
}

bool has_sound_data(const FlatFile& file, const SmeltClipRecord& clip) {
    if ((clip.flags & SMELT_CLIP_KEYFRAMES) != 0) {
        return file.all_of<SmeltKeyedTrack>(clip.data, [&](auto& track) { return is_sound_track(file, track, clip); });
    }
    return clip.data.count <= most_streams &&
           file.all_of<std::uint32_t>(clip.data, [&](auto offset) { return is_sound_stream(file, offset, clip); });
}

bool has_sound_labels(const FlatFile& file, const SmeltClipRecord& clip) {
    std::uint64_t weights = 0;
    const auto is_sound_node = [&](const SmeltMorphedNode& node) {
        weights += node.count;
        return file.holds_text(node.name);
    };
    return file.all_of<SmeltEvent>(clip.events, [&](auto& event) { return file.holds_text(event.name); }) &&
           file.all_of<SmeltMorphedNode>(clip.morphs, is_sound_node) && weights == clip.weights &&
           file.holds_text(clip.skeleton) && file.holds<std::uint8_t>(clip.labels);
}

SmeltStatus check(const FlatFile& file, const SmeltClipRecord& clip) {
    const bool has_sound_counts = clip.frames > 0 && clip.frames <= most_clip_frames && clip.rate > 1e-6F &&
                                  clip.rate < 1e9F && clip.joints <= most_clip_joints &&
                                  stored_joints(clip) <= most_clip_joints && clip.weights <= most_clip_joints &&
                                  (clip.flags & ~known_flags) == 0;
    if (!has_sound_counts) return corrupt("the clip's header is damaged");
    if (!has_sound_constants(file, clip) || !has_sound_data(file, clip))
        return corrupt("the clip's tracks are damaged");
    return has_sound_labels(file, clip) ? ok : corrupt("the clip's names are damaged");
}

SmeltStatus open_checked(FlatFile& file, const void* bytes, std::size_t size, const char* magic, std::uint32_t version,
                         std::size_t root_size) {
    if (const SmeltStatus status = file.open(bytes, size, magic, version, root_size); status.code) return status;
    const bool is_whole = *file.at<std::uint32_t>(sizeof(SmeltHeader)) == checksum_of_clips(file.bytes(), file.size());
    return is_whole ? ok : corrupt("the file doesn't match its checksum");
}

SmeltClip view_of(const std::uint8_t* file, const SmeltClipRecord& record) {
    return {file,          &record,        (record.frames - 1) / double{record.rate},
            record.joints, record.weights, reinterpret_cast<const char*>(file + record.skeleton.offset)};
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_clip_open(SmeltClip* clip, const void* bytes, size_t size) {
    *clip = {};
    FlatFile file;
    SmeltStatus status = open_checked(file, bytes, size, SMELT_CLIP_MAGIC, SMELT_CLIP_VERSION, sizeof(SmeltClipFile));
    if (!status.code) status = check(file, file.at<SmeltClipFile>(0)->clip);
    if (!status.code) *clip = view_of(file.bytes(), file.at<SmeltClipFile>(0)->clip);
    return status;
}

SmeltStatus smelt_clip_set_open(SmeltClipSet* set, const void* bytes, size_t size) {
    *set = {};
    FlatFile file;
    SmeltStatus status =
        open_checked(file, bytes, size, SMELT_CLIP_SET_MAGIC, SMELT_CLIP_SET_VERSION, sizeof(SmeltClipSetFile));
    if (status.code) return status;
    const SmeltClipSetFile& root = *file.at<SmeltClipSetFile>(0);
    if (root.names.count != root.clips.count || !file.holds<SmeltClipRecord>(root.clips) ||
        !file.all_of<SmeltText>(root.names, [&](SmeltText name) { return file.holds_text(name); })) {
        return corrupt("the set's list of clips is damaged");
    }
    if (file.all_of<SmeltClipRecord>(root.clips, [&](auto& clip) { return !(status = check(file, clip)).code; }))
        *set = {&root, root.clips.count};
    return status;
}

const char* smelt_clip_set_name(const SmeltClipSet* set, uint32_t index) {
    return SMELT_TEXT(set->file, SMELT_ITEMS(SmeltText, set->file, set->file->names)[index]);
}

SmeltClip smelt_clip_set_at(const SmeltClipSet* set, uint32_t index) {
    return view_of(reinterpret_cast<const std::uint8_t*>(set->file),
                   SMELT_ITEMS(SmeltClipRecord, set->file, set->file->clips)[index]);
}

SmeltStatus smelt_clip_set_find(const SmeltClipSet* set, const char* name, SmeltClip* clip) {
    *clip = {};
    for (std::uint32_t low = 0, high = set->count; low < high;) {
        const std::uint32_t middle = low + (high - low) / 2;
        const int order = std::strcmp(smelt_clip_set_name(set, middle), name);
        if (order == 0) return *clip = smelt_clip_set_at(set, middle), ok;
        if (order < 0) low = middle + 1;
        if (order > 0) high = middle;
    }
    return {SMELT_NOT_FOUND, "the set has no clip of that name"};
}

SmeltStatus smelt_clip_fits(const SmeltClip* clip, const SmeltSkeleton* skeleton) {
    const SmeltText* names = SMELT_ITEMS(SmeltText, skeleton, skeleton->names);
    std::uint32_t hash = 0;
    for (std::uint32_t i = 0; i < skeleton->names.count; ++i)
        hash = hash_joint_name(hash, SMELT_TEXT(skeleton, names[i]), names[i].count);
    if (skeleton->names.count == clip->joint_count && hash == clip->record->skeleton_hash) return ok;
    return {SMELT_MISMATCH, "the clip was made for a skeleton with other joints"};
}
