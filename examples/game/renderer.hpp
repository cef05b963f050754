#pragma once

#include "library.hpp"

#include <glm/mat4x4.hpp>

#include <span>

namespace game {

/// A mesh somewhere, perhaps in a pose.
struct Instance {
    const Model* model = nullptr;
    glm::mat4 place{1};
    /// In the object's space; none for the rest pose.
    std::vector<SmeltMatrix> joints;
};

/// One of the viewer's own shapes, with a material, a texture shown as it is, or a colour.
struct Prop {
    bool is_square = false;
    glm::mat4 place{1};
    const SmeltMaterial* material = nullptr;
    const Texture* picture = nullptr;
    glm::vec4 color{1};
};

struct Frame {
    glm::vec3 eye{0}, target{0};
    /// Of what matters around the target, for the shadows and the depth range.
    float radius = 1;
    std::vector<Instance> instances;
    std::vector<Prop> props;
};

class Renderer {
public:
    explicit Renderer(Library& library);

    /// Draws off screen, and leaves the picture bound for reading.
    void draw(const Frame& frame, int width, int height);

    /// In the last picture, by level of detail.
    const std::map<std::uint32_t, std::size_t>& triangles() const { return triangles_; }

private:
    struct Target {
        gl::Name framebuffer, color, depth;
    };

    void resize(int width, int height);
    void draw_pass(const Frame& frame, const glm::mat4& view_projection, bool casts_shadows);
    void draw_instance(const Instance& instance, const glm::vec3& eye, bool blended);
    void draw_node(const Instance& instance, const SmeltNode& node, const SmeltLod& lod, bool blended);
    void draw_prop(const Prop& prop);
    void set_place(const glm::mat4& place) const;
    void set_material(const SmeltMaterial* material);

    Library& library_;
    const Program* program_ = nullptr;
    Shape sphere_ = Shape::sphere(), square_ = Shape::square();
    gl::Name shadow_map_{gl::GenTextures, gl::DeleteTextures},
        shadow_target_{gl::GenFramebuffers, gl::DeleteFramebuffers};
    Target smooth_, resolved_;
    int width_ = 0, height_ = 0;
    std::map<std::uint32_t, std::size_t> triangles_;
};

} // namespace game
