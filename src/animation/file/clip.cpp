#include "animation/file/clip.hpp"

#include "base/text.hpp"
#include "flat/flat.hpp"
#include "runtime/src/checksum.hpp"
#include "runtime/src/clip_coding.hpp"

#include <libdeflate.h>

#include <memory>

namespace smelt::animation {
namespace {

constexpr std::uint32_t largest_labels = 64 << 20;

Bytes pack_labels(const Clip& clip) {
    std::string text;
    for (const auto* list : {&clip.joints, &clip.tags}) {
        for (const std::string& label : *list) text.append(label.c_str(), std::strlen(label.c_str()) + 1);
    }
    if (text.size() > largest_labels) throw Error("its names are longer than " + describe_size(largest_labels));
    constexpr int level = 9;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    Bytes packed(libdeflate_deflate_compress_bound(compressor.get(), text.size()));
    packed.resize(
        libdeflate_deflate_compress(compressor.get(), text.data(), text.size(), packed.data(), packed.size()));

    Bytes labels;
    append_value(labels, static_cast<std::uint32_t>(text.size()));
    append(labels, packed);
    return labels;
}

void unpack_labels(ByteView labels, std::size_t joints, Clip& clip) {
    ByteReader reader(labels);
    std::string text(std::min(reader.read<std::uint32_t>(), largest_labels), '\0');
    const ByteView packed = reader.take(reader.remaining());
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    const auto result = libdeflate_deflate_decompress(decompressor.get(), packed.data(), packed.size(), text.data(),
                                                      text.size(), nullptr);
    const auto all = split(text, '\0');
    if (result != LIBDEFLATE_SUCCESS || all.size() <= joints) throw Error("the clip's names are damaged");
    const auto first_tag = all.begin() + static_cast<std::ptrdiff_t>(joints);
    clip.joints.assign(all.begin(), first_tag);
    clip.tags.assign(first_tag, all.end() - 1);
}

class ClipWriter {
public:
    explicit ClipWriter(std::size_t root_size) : file_(root_size) {}

    flat::Writer& file() { return file_; }

    SmeltClipRecord add(const Clip& clip) {
        SmeltClipRecord record{.frames = clip.frames,
                               .rate = clip.rate,
                               .joints = static_cast<std::uint32_t>(clip.joints.size()),
                               .flags = clip.flags,
                               .translation_range = clip.tracks.translation_range,
                               .scale_range = clip.tracks.scale_range,
                               .error = clip.error,
                               .error_joint = clip.error_joint,
                               .error_frame = clip.error_frame};
        for (const std::string& name : clip.joints)
            record.skeleton_hash = runtime::hash_joint_name(record.skeleton_hash, name.data(), name.size());
        record.data = (clip.flags & SMELT_CLIP_KEYFRAMES) != 0 ? add_keyed_tracks(clip) : add_streams(clip);
        record.constants = add_once(clip.tracks.constants);

        std::vector<SmeltEvent> events;
        events.reserve(clip.events.size());
        for (const auto& [name, time] : clip.events) events.push_back({file_.add_text(name), time});
        std::vector<SmeltMorphedNode> morphs;
        for (const auto& [name, count] : clip.morphs) {
            morphs.push_back({file_.add_text(name), count});
            record.weights += count;
        }
        record.events = file_.add(events);
        record.morphs = file_.add(morphs);
        record.labels = add_once(pack_labels(clip));
        record.skeleton = file_.add_text(clip.skeleton);
        return record;
    }

    template <typename Root>
    Bytes finish(const Root& root, std::string_view magic, std::uint32_t version) {
        file_.add(Bytes(runtime::slack_size));
        Bytes bytes = file_.finish(root, magic, version);
        const std::uint32_t checksum = runtime::checksum_of_clips(bytes.data(), bytes.size());
        std::memcpy(&bytes[offsetof(Root, checksum)], &checksum, sizeof checksum);
        return bytes;
    }

private:
    SmeltRange add_once(const Bytes& bytes, std::size_t alignment = 1) {
        const auto [entry, is_new] = added_.try_emplace({alignment, std::string(as_text(bytes))});
        if (is_new) entry->second = file_.add(bytes, alignment);
        return entry->second;
    }

    SmeltRange add_streams(const Clip& clip) {
        std::vector<std::uint32_t> offsets;
        offsets.reserve(clip.tracks.streams.size());
        for (const Bytes& stream : clip.tracks.streams)
            offsets.push_back(add_once(stream, alignof(SmeltStream)).offset);
        return file_.add(offsets);
    }

    SmeltRange add_keyed_tracks(const Clip& clip) {
        std::vector<SmeltKeyedTrack> tracks;
        for (const KeyedTrack& track : clip.tracks.keyed) {
            Bytes numbers;
            for (const std::uint32_t& frame : track.frames)
                append(numbers, {reinterpret_cast<const std::uint8_t*>(&frame),
                                 runtime::frame_number_size(clip.frames, track.frames.size())});
            const SmeltRange frames{add_once(numbers).offset, static_cast<std::uint32_t>(track.frames.size())};
            tracks.push_back(
                {track.target, static_cast<std::uint16_t>(track.format), frames, add_once(track.values).offset});
        }
        return file_.add(tracks);
    }

    flat::Writer file_;
    std::map<std::pair<std::size_t, std::string>, SmeltRange> added_;
};

template <typename T>
std::span<const T> items_of(const SmeltClip& view, SmeltRange range) {
    return {SMELT_ITEMS(T, view.file, range), range.count};
}

Bytes copy_of(const SmeltClip& view, SmeltRange range) {
    return {view.file + range.offset, view.file + range.offset + range.count};
}

Tracks read_tracks(const SmeltClip& view) {
    const SmeltClipRecord& record = *view.record;
    Tracks tracks{record.translation_range, record.scale_range, copy_of(view, record.constants)};
    if ((record.flags & SMELT_CLIP_KEYFRAMES) == 0) {
        for (const std::uint32_t offset : items_of<std::uint32_t>(view, record.data))
            tracks.streams.push_back(copy_of(view, {offset, runtime::load<SmeltStream>(view.file + offset).size}));
        return tracks;
    }
    for (const auto& [target, format, frames, values] : items_of<SmeltKeyedTrack>(view, record.data)) {
        KeyedTrack& track = tracks.keyed.emplace_back(target, static_cast<SmeltKeyFormat>(format));
        track.values = copy_of(view, {values, frames.count * runtime::key_sizes[format]});
        const std::size_t number_size = runtime::frame_number_size(record.frames, frames.count);
        for (std::uint32_t key = 0; key < frames.count; ++key) {
            std::uint32_t& frame = track.frames.emplace_back(number_size == 0 ? key : 0);
            std::memcpy(&frame, view.file + frames.offset + key * number_size, number_size);
        }
    }
    return tracks;
}

void expect_ok(SmeltStatus status) {
    if (status.code != SMELT_OK) throw Error(status.message);
}

} // namespace

Bytes write_clip(const Clip& clip) {
    ClipWriter writer(sizeof(SmeltClipFile));
    return writer.finish(SmeltClipFile{.clip = writer.add(clip)}, SMELT_CLIP_MAGIC, SMELT_CLIP_VERSION);
}

Bytes write_clip_set(const std::map<std::string, Clip>& clips, std::uint64_t separate_size) {
    ClipWriter writer(sizeof(SmeltClipSetFile));
    std::vector<SmeltText> names;
    std::vector<SmeltClipRecord> records;
    for (const auto& [name, clip] : clips) {
        names.push_back(writer.file().add_text(name));
        records.push_back(writer.add(clip));
    }
    const SmeltClipSetFile root{.names = writer.file().add(names),
                                .clips = writer.file().add(records),
                                .separate_size =
                                    static_cast<std::uint32_t>(std::min<std::uint64_t>(separate_size, UINT32_MAX))};
    return writer.finish(root, SMELT_CLIP_SET_MAGIC, SMELT_CLIP_SET_VERSION);
}

bool is_clip(ByteView file) {
    return flat::has_magic(file, SMELT_CLIP_MAGIC);
}

bool is_clip_set(ByteView file) {
    return flat::has_magic(file, SMELT_CLIP_SET_MAGIC);
}

SmeltClip open_clip(ByteView file) {
    SmeltClip clip;
    expect_ok(smelt_clip_open(&clip, file.data(), file.size()));
    return clip;
}

SmeltClipSet open_clip_set(ByteView file) {
    SmeltClipSet set;
    expect_ok(smelt_clip_set_open(&set, file.data(), file.size()));
    return set;
}

Clip read_clip(const SmeltClip& view) {
    const SmeltClipRecord& record = *view.record;
    Clip clip{.frames = record.frames,
              .rate = record.rate,
              .flags = record.flags,
              .tracks = read_tracks(view),
              .skeleton = view.skeleton,
              .error = record.error,
              .error_joint = record.error_joint,
              .error_frame = record.error_frame};
    unpack_labels(items_of<std::uint8_t>(view, record.labels), record.joints, clip);
    for (const auto& [name, time] : items_of<SmeltEvent>(view, record.events))
        clip.events.push_back({SMELT_TEXT(view.file, name), time});
    for (const auto& [name, count] : items_of<SmeltMorphedNode>(view, record.morphs))
        clip.morphs.push_back({SMELT_TEXT(view.file, name), count});
    return clip;
}

std::string library_versions() {
    return "libdeflate " LIBDEFLATE_VERSION_STRING;
}

} // namespace smelt::animation
