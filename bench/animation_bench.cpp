// Weighs both animation codecs against ACL's published figures: animation_bench
//
// Sizes are of whole files. Speeds are in CPU time on one thread. Exits with 1 if `adaptive` misses a floor.

#include "animation/compress.hpp"
#include "animation/take.hpp"
#include "base/paths.hpp"
#include "model/names.hpp"
#include "model/read/read.hpp"
#include "model/space.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <random>

namespace smelt::bench {
namespace {

using animation::Codec;
using animation::Motion;

constexpr double slowest_pose_ns = 1200, least_frames_per_second = 4000;

struct Group {
    const char* name;
    /// ACL 2.1.0 at 0.01 cm, with every frame kept.
    std::size_t acl_bytes;
    double size_floor;
    /// The floor for sampling is stated for 31 joints.
    bool has_time_floor;
    std::vector<std::pair<std::string, Motion>> clips;

    void add(const std::string& path, double scale) {
        model::Scene scene = model::read_model(test::load(path), extension_of(path), {});
        change_space(scene, {}, scale);
        tidy_names(scene);
        const animation::Casting casting(scene, make_skeleton(scene, choose_joints(scene)), "");
        for (const model::Clip& clip : scene.clips) {
            const double rate = clip.rate > 0 ? clip.rate : 30;
            clips.emplace_back(std::string(without_extension(file_name_of(path))) + ".skeleton",
                               resample(casting.take(clip), 0, rate, std::round(clip.duration * rate) + 1));
        }
    }
};

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// The mean of 1000 poses at random times, best of 60.
double nanoseconds_per_pose(const Bytes& file) {
    const SmeltClip clip = animation::open_clip(file);
    std::mt19937 random(1);
    std::vector<double> times(1000);
    for (double& time : times) time = std::uniform_real_distribution(0.0, clip.duration)(random);
    std::vector<SmeltTransform> pose(clip.joint_count);
    double best = HUGE_VAL;
    for (int turn = 0; turn < 60; ++turn) {
        const double start = cpu_seconds();
        for (const double time : times) smelt_clip_sample(&clip, time, pose.data(), nullptr);
        best = std::min(best, cpu_seconds() - start);
    }
    return best * 1e9 / static_cast<double>(times.size());
}

bool print_row(const Group& group, Codec codec) {
    std::size_t bytes = 0, frames = 0;
    double seconds = 0, error = 0;
    std::vector<double> times;
    for (const auto& [skeleton, motion] : group.clips) {
        const double start = cpu_seconds();
        animation::Clip clip = compress(motion, {std::vector<animation::Bound>(motion.joints.size())}, codec);
        clip.skeleton = skeleton;
        const Bytes file = write_clip(clip);
        seconds += cpu_seconds() - start;
        bytes += file.size();
        frames += motion.frames;
        error = std::max<double>(error, clip.error);
        times.push_back(nanoseconds_per_pose(file));
    }
    std::ranges::sort(times);
    const double ratio = static_cast<double>(bytes) / static_cast<double>(group.acl_bytes);
    const double pose_ns = times[times.size() / 2], speed = static_cast<double>(frames) / seconds;
    fmt::print("| {} | `{}` | {} | {:.3f} | {:.5f} cm | {:.2f} µs | {:.0f} |\n", group.name,
               codec == Codec::Adaptive ? "adaptive" : "keyframe", bytes, ratio, error * 100, pose_ns / 1000, speed);
    return ratio <= group.size_floor && speed >= least_frames_per_second &&
           (!group.has_time_floor || pose_ns <= slowest_pose_ns);
}

int run() {
    const auto mocap = test::corpus_path("mocap");
    if (!mocap) throw Error("there are no clips to measure", "set SMELT_CORPUS");
    std::array groups{Group{"20 CMU clips", 1137355, 0.80, true}, Group{"Knight's 76", 416925, 0.75, false}};
    for (const auto& entry : std::filesystem::directory_iterator(*mocap)) {
        if (entry.path().extension() == ".bvh") groups[0].add(entry.path(), 0.05644444);
    }
    groups[1].add(test::corpus_path("models/gltf/Knight.glb").value(), 1);

    fmt::print("| Clips | Codec | Bytes | Of ACL's | Worst error | Random pose | Frames a second |\n");
    fmt::print("|---|---|---|---|---|---|---|\n");
    bool all_hold = true;
    for (const Group& group : groups) {
        all_hold = print_row(group, Codec::Adaptive) && all_hold;
        print_row(group, Codec::Keyframe);
    }
    return all_hold ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main() try { return smelt::bench::run(); } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
