// The writer stores equal bytes once, which covers keyed tracks and whole streams. A stream interleaves many tracks,
// though, so the columns that the same clips have in common first move to a stream of their own.

#include "animation/set.hpp"

#include "animation/file/clip.hpp"
#include "animation/file/stream.hpp"
#include "base/error.hpp"
#include "runtime/src/clip_coding.hpp"

#include <algorithm>
#include <set>

namespace smelt::animation {
namespace {

/// What a clip keeps for the columns that it shares with none.
constexpr std::size_t own_streams = 2;

struct Member {
    Clip* clip;
    /// Those that no shared stream has.
    std::set<const Column*> columns;
    std::vector<Bytes> shared;
};

/// Columns that the same clips have, and no others.
struct Group {
    std::vector<std::size_t> members;
    std::vector<const Column*> columns;
    Bytes stream;
    std::int64_t saved_bits = 0;
};

struct Usage {
    std::vector<std::size_t> members;
    /// What it takes in all of them together.
    std::uint64_t bits = 0;
};

std::vector<Column> copies_of(const auto& columns) {
    std::vector<Column> copies;
    copies.reserve(columns.size());
    for (const Column* column : columns) copies.push_back(*column);
    return copies;
}

/// Those that pay, the best first.
std::vector<Group> find_groups(const std::map<Column, Usage>& usages) {
    std::map<std::vector<std::size_t>, Group> by_members;
    for (const auto& [column, usage] : usages) {
        if (usage.members.size() < 2) continue;
        Group& group = by_members.try_emplace(usage.members, Group{usage.members}).first->second;
        group.columns.push_back(&column);
        group.saved_bits += static_cast<std::int64_t>(usage.bits);
    }
    std::vector<Group> groups;
    for (auto& [members, group] : by_members) {
        group.stream = pack_columns(copies_of(group.columns), 1).front();
        group.saved_bits -= 8 * static_cast<std::int64_t>(group.stream.size() + members.size() * sizeof(std::uint32_t));
        if (group.saved_bits > 0) groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, std::greater(), &Group::saved_bits);
    return groups;
}

void share_columns(std::map<std::string, Clip>& clips) {
    std::vector<Member> members;
    std::map<Column, Usage> usages;
    for (auto& [name, clip] : clips) {
        Member& member = members.emplace_back(&clip);
        for (const Bytes& stream : clip.tracks.streams) {
            for (Column& column : unpack_stream(stream, clip.frames)) {
                const auto entry = usages.try_emplace(std::move(column)).first;
                entry->second.members.push_back(members.size() - 1);
                entry->second.bits += column_bits(entry->first, runtime::load<SmeltStream>(stream.data()).segments);
                member.columns.insert(&entry->first);
            }
        }
    }
    for (const Group& group : find_groups(usages)) {
        const auto has_room = [&](std::size_t i) {
            return members[i].shared.size() + own_streams < runtime::most_streams;
        };
        if (!std::ranges::all_of(group.members, has_room)) continue;
        for (const std::size_t i : group.members) {
            members[i].shared.push_back(group.stream);
            for (const Column* column : group.columns) members[i].columns.erase(column);
        }
    }
    for (Member& member : members) {
        if (member.shared.empty()) continue;
        member.clip->tracks.streams = pack_columns(copies_of(member.columns), own_streams);
        std::ranges::move(member.shared, std::back_inserter(member.clip->tracks.streams));
    }
}

} // namespace

Bytes make_set(const std::map<std::string, ByteView>& files) {
    std::map<std::string, Clip> clips;
    std::uint64_t separate_size = 0;
    for (const auto& [name, file] : files) {
        try {
            clips[name] = read_clip(open_clip(file));
        } catch (const Error& error) {
            throw Error(name + ": " + error.what());
        }
        separate_size += file.size();
    }
    // Clips that are the same throughout do better with the streams that they came with.
    Bytes whole = write_clip_set(clips, separate_size);
    share_columns(clips);
    Bytes shared = write_clip_set(clips, separate_size);
    return shared.size() < whole.size() ? std::move(shared) : std::move(whole);
}

} // namespace smelt::animation
