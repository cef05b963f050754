#include "dialects/source/project/times.hpp"

#include "base/paths.hpp"
#include "engine/freshness.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/redating.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace smelt::source {
namespace {

constexpr std::int64_t second_ns = 1'000'000'000;

struct Member {
    std::string name;
    engine::Record record;
    std::vector<std::string> paths;
    bool is_seen = false;
};

/// What one record says of a file.
struct Claim {
    Member* member;
    Digest digest;
    os::FileStamp* stamp;
};

class Synchronizer {
public:
    Synchronizer(engine::State& state, const std::string& content_folder, const std::string& output_folder)
        : state_(state) {
        const engine::RecordTable& table = state.table("");
        for (const std::string_view name : table.names()) {
            Member& member = members_.emplace_back(std::string(name));
            table.find(name, member.record);
            if (member.record.failed || member.record.products.empty() || !member.record.source.digest) continue;
            add(member, member.record.source.name, *member.record.source.digest, member.record.source.stamp);
            for (engine::Input& input : member.record.inputs) {
                const bool is_content = is_within(input.name, content_folder) && !is_within(input.name, output_folder);
                if (input.kind != engine::Input::Kind::File || !input.digest || !is_content) continue;
                add(member, os::find_file("", input.name).value_or(input.name), *input.digest, input.stamp);
            }
            for (engine::Product& product : member.record.products) {
                add(member, join_path(output_folder, product.name), product.digest, product.stamp);
            }
        }
    }

    void run() {
        for (Member& first : members_) {
            if (first.is_seen) continue;
            const std::vector<Member*> group = group_of(first);
            std::set<std::string> distinct;
            for (const Member* member : group) distinct.insert(member->paths.begin(), member->paths.end());
            const std::vector paths(distinct.begin(), distinct.end());
            // One time for a stale asset would hide it from Mod Companion.
            if (have_one_time(paths) || !std::ranges::all_of(paths, [&](const auto& path) { return is_fresh(path); })) {
                continue;
            }
            for (const std::string& path : paths) redate(path);
            for (const Member* member : group) state_.put("", member->name, member->record);
        }
    }

private:
    void add(Member& member, const std::string& path, const Digest& digest, os::FileStamp& stamp) {
        member.paths.push_back(path);
        claims_[path].push_back({&member, digest, &stamp});
    }

    std::vector<Member*> group_of(Member& first) {
        std::vector group{&first};
        first.is_seen = true;
        std::set<std::string_view> followed;
        for (std::size_t next = 0; next < group.size(); ++next) {
            for (const std::string& path : group[next]->paths) {
                if (!followed.insert(path).second) continue;
                for (const Claim& claim : claims_.at(path)) {
                    if (!std::exchange(claim.member->is_seen, true)) group.push_back(claim.member);
                }
            }
        }
        return group;
    }

    bool is_fresh(const std::string& path) const {
        const std::vector<Claim>& claims = claims_.at(path);
        const auto stamp = os::stamp_of(path);
        if (std::ranges::all_of(claims, [&](const Claim& claim) { return *claim.stamp == stamp; })) return true;
        os::FileStamp unused;
        const auto digest = engine::digest_of_file(path, unused);
        return std::ranges::all_of(claims, [&](const Claim& claim) { return claim.digest == digest; });
    }

    void redate(const std::string& path) {
        const auto stamp = os::redate(path, now_, [&] { return is_fresh(path); });
        for (const Claim& claim : claims_.at(path)) *claim.stamp = stamp;
    }

    engine::State& state_;
    const std::int64_t now_ = os::file_clock_ns() / second_ns;
    std::deque<Member> members_;
    std::map<std::string, std::vector<Claim>> claims_;
};

} // namespace

void sync_times(engine::Workspace& workspace, const std::string& content_folder, const std::string& output_folder) {
    Synchronizer(workspace.state(), content_folder, output_folder).run();
    workspace.state().settle();
}

bool have_one_time(std::span<const std::string> paths) {
    std::optional<std::int64_t> time;
    return std::ranges::all_of(paths, [&](const std::string& path) {
        const auto stamp = os::stamp_of(path);
        if (stamp && !time) time = stamp->modified_ns;
        return stamp && stamp->modified_ns == time && stamp->modified_ns % second_ns == 0;
    });
}

} // namespace smelt::source
