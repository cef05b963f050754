#include "stage.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace game {
namespace {

/// Each joint in the object's space: at rest, in one clip, or between two.
std::vector<SmeltMatrix> pose(Library& library, const SmeltSkeleton* skeleton, std::span<const std::string> clips,
                              const Direction& direction) {
    if (!skeleton) return {};
    const Items<SmeltTransform> bind(skeleton, skeleton->bind_pose);
    std::vector<SmeltTransform> local(bind.begin(), bind.end()), sampled(bind.size());
    const auto swell = static_cast<float>(std::clamp(0.5 - std::cos(direction.time * 0.9), 0.0, 1.0));
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const SmeltClip* clip = library.clip(clips[i]);
        // While hot reloading, a clip may arrive before its skeleton.
        if (!clip || smelt_clip_fits(clip, skeleton).code != SMELT_OK) continue;
        smelt_clip_sample(clip, clip->duration > 0 ? std::fmod(direction.time, clip->duration) : 0, sampled.data(),
                          nullptr);
        const auto combine = (clip->record->flags & SMELT_CLIP_ADDITIVE) != 0 ? smelt_pose_add : smelt_pose_blend;
        combine(local.data(), sampled.data(), i == 0 ? 1 : direction.blend.value_or(swell), clip->joint_count,
                local.data());
    }
    std::vector<SmeltMatrix> object(local.size());
    smelt_pose_to_object(skeleton, local.data(), object.data());
    return object;
}

Instance actor(Library& library, const std::string& mesh, std::span<const std::string> clips,
               const Direction& direction) {
    Instance instance{library.model(mesh)};
    if (!instance.model) return instance;
    const SmeltMesh* file = instance.model->view->file;
    instance.joints = pose(library, library.skeleton(SMELT_TEXT(file, file->skeleton)), clips, direction);
    return instance;
}

void aim(Frame& frame, const glm::vec3& target, float distance, const Direction& direction) {
    const float level = std::cos(direction.pitch);
    const glm::vec3 back(std::sin(direction.yaw) * level, std::sin(direction.pitch), std::cos(direction.yaw) * level);
    frame.target = target;
    frame.eye = target + back * distance * direction.zoom;
}

void frame_box(Frame& frame, const glm::vec3& least, const glm::vec3& most, const Direction& direction) {
    const float radius = std::max(glm::distance(least, most) / 2, 1e-3F);
    frame.radius = 1.3F * radius;
    aim(frame, (least + most) / 2.0F, 2.7F * radius, direction);
}

Frame yard(Library& library, const Direction& direction) {
    const std::vector<std::string> own_clips{"robot/walk.anim", "robot/wave.anim"};
    Frame frame{.radius = 9};
    frame.instances.push_back(actor(library, "yard.mesh", {}, direction));
    frame.instances.push_back(
        actor(library, "robot.mesh", direction.clips.empty() ? own_clips : direction.clips, direction));
    aim(frame, {0, 0.95F, 0}, 4.6F, direction);
    return frame;
}

/// Each where it was modelled, or where its skeleton puts it, as the parts of a composite are.
Frame show_meshes(Library& library, std::span<const std::string> names, std::span<const std::string> clips,
                  const Direction& direction) {
    Frame frame;
    glm::vec3 least(0), most(0);
    for (const std::string& name : names) {
        Instance instance = actor(library, name, clips, direction);
        if (!instance.model) continue;
        const SmeltBounds& bounds = instance.model->view->file->bounds;
        const auto& [from, to] = std::bit_cast<std::array<glm::vec3, 2>>(bounds);
        least = frame.instances.empty() ? from : glm::min(least, from);
        most = frame.instances.empty() ? to : glm::max(most, to);
        frame.instances.push_back(std::move(instance));
    }
    frame_box(frame, least, most, direction);
    return frame;
}

/// A stretched ball from one point to another.
Prop bone(const glm::vec3& from, const glm::vec3& to, float thickness) {
    const glm::vec3 half = (to - from) / 2.0F, along = glm::normalize(half);
    const glm::vec3 across =
        glm::normalize(glm::cross(along, std::abs(along.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)));
    const glm::mat4 place(glm::vec4(across * thickness, 0), glm::vec4(half, 0),
                          glm::vec4(glm::cross(across, along) * thickness, 0), glm::vec4(from + half, 1));
    return {.place = place, .color = {0.85F, 0.82F, 0.72F, 1}};
}

Frame show_bones(Library& library, const std::string& name, std::span<const std::string> clips,
                 const Direction& direction) {
    const SmeltSkeleton* skeleton = library.skeleton(name);
    std::vector<glm::vec3> points;
    for (const SmeltMatrix& joint : pose(library, skeleton, clips, direction))
        points.emplace_back(joint.m[12], joint.m[13], joint.m[14]);
    glm::vec3 least = points.empty() ? glm::vec3(0) : points.front(), most = least;
    for (const glm::vec3& point : points) least = glm::min(least, point), most = glm::max(most, point);
    Frame frame;
    frame_box(frame, least, most, direction);
    const float thickness = frame.radius / 60;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::mat4 ball = glm::scale(glm::translate(glm::mat4(1), points[i]), glm::vec3(thickness));
        frame.props.push_back({.place = ball, .color = {0.9F, 0.3F, 0.05F, 1}});
        const std::int32_t parent = Items<std::int32_t>(skeleton, skeleton->parents)[i];
        if (parent >= 0 && glm::distance(points[parent], points[i]) > thickness / 10)
            frame.props.push_back(bone(points[parent], points[i], thickness));
    }
    return frame;
}

/// On the mesh of its skeleton's model, if there is one.
Frame show_clip(Library& library, const Direction& direction) {
    std::vector<std::string> clips = direction.clips;
    clips.insert(clips.begin(), direction.shown.front());
    const SmeltClip* clip = library.clip(clips.front());
    const std::string skeleton = clip ? clip->skeleton : "", mesh = skeleton.substr(0, skeleton.rfind('.')) + ".mesh";
    return library.has(mesh) ? show_meshes(library, {&mesh, 1}, clips, direction)
                             : show_bones(library, skeleton, clips, direction);
}

Frame show_texture(Library& library, const Direction& direction) {
    Frame frame{.eye = {0, 0, 2.9F * direction.zoom}};
    if (const Texture* texture = library.texture(direction.shown.front())) {
        const glm::vec3 size(std::min(texture->aspect, 1.0F), std::min(1 / texture->aspect, 1.0F), 1);
        frame.props.push_back({.is_square = true, .place = glm::scale(glm::mat4(1), size), .picture = texture});
    }
    return frame;
}

} // namespace

Frame stage(Library& library, const Direction& direction) {
    if (direction.shown.empty()) return yard(library, direction);
    const std::string& name = direction.shown.front();
    if (name.ends_with(".mesh")) return show_meshes(library, direction.shown, direction.clips, direction);
    if (name.ends_with(".skeleton")) return show_bones(library, name, direction.clips, direction);
    if (name.ends_with(".anim")) return show_clip(library, direction);
    if (name.ends_with(".dds") || name.ends_with(".ktx2")) return show_texture(library, direction);
    if (!name.ends_with(".material"))
        throw std::runtime_error("only meshes, skeletons, clips, textures and materials can be shown");
    Frame frame{.props = {{.material = library.material(name)}}};
    frame_box(frame, glm::vec3(-0.7F), glm::vec3(0.7F), direction);
    return frame;
}

} // namespace game
