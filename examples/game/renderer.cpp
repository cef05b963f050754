#include "renderer.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace game {
namespace {

constexpr int shadow_side = 2048, samples = 4, shadow_unit = 4;
/// As many as the shader has room for.
constexpr std::uint32_t most_palette_entries = 200;
constexpr float field_of_view = 0.7F;
const glm::vec3 towards_sun = glm::normalize(glm::vec3(0.55F, 0.8F, 0.6F));
constexpr std::array slots{"base_color", "normal", "metallic_roughness", "emissive"};
/// By SmeltWrap.
constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};

glm::mat4 to_glm(const SmeltMatrix& matrix) {
    return std::bit_cast<glm::mat4>(matrix);
}

void enable(GLenum capability, bool is_on) {
    (is_on ? gl::Enable : gl::Disable)(capability);
}

/// What the GPU fetches is scaled and shifted where the mesh is quantised.
void set_decoding(const Program& program, const SmeltAttribute& attribute) {
    if (attribute.set != 0 || (attribute.semantic != SMELT_POSITION && attribute.semantic != SMELT_UV)) return;
    const bool is_position = attribute.semantic == SMELT_POSITION;
    gl::Uniform3fv(program[is_position ? "position_scale" : "uv_scale"], 1, attribute.scale);
    gl::Uniform3fv(program[is_position ? "position_bias" : "uv_bias"], 1, attribute.bias);
}

/// Returns whether the node's vertices now follow a palette.
bool set_palette(const Program& program, const Instance& instance, const SmeltNode& node) {
    const SmeltMesh* file = instance.model->view->file;
    if (node.skin < 0) return false;
    const SmeltSkin& skin = Items<SmeltSkin>(file, file->skins)[node.skin];
    std::vector<SmeltMatrix> palette(std::min(skin.joints.count, most_palette_entries));
    const SmeltStatus status =
        smelt_skinning_matrices(instance.joints.data(), static_cast<std::uint32_t>(instance.joints.size()),
                                SMELT_ITEMS(int32_t, file, skin.joints), SMELT_ITEMS(float, file, skin.inverse_binds),
                                static_cast<std::uint32_t>(palette.size()), palette.data());
    if (status.code != SMELT_OK || palette.empty()) return false;
    gl::UniformMatrix4fv(program["palette"], static_cast<GLsizei>(palette.size()), GL_FALSE, palette.front().m);
    return true;
}

} // namespace

Renderer::Renderer(Library& library) : library_(library) {
    gl::BindTexture(GL_TEXTURE_2D, shadow_map_);
    gl::TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_side, shadow_side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                   nullptr);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl::BindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    gl::FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map_, 0);
    gl::DrawBuffer(GL_NONE);
    gl::ReadBuffer(GL_NONE);
    gl::Enable(GL_DEPTH_TEST);
    gl::BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

void Renderer::resize(int width, int height) {
    if (width == width_ && height == height_) return;
    width_ = width, height_ = height;
    for (Target* target : {&smooth_, &resolved_}) {
        target->framebuffer = {gl::GenFramebuffers, gl::DeleteFramebuffers};
        gl::BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        const auto attach = [&](gl::Name& buffer, GLenum format, GLenum attachment) {
            buffer = {gl::GenRenderbuffers, gl::DeleteRenderbuffers};
            gl::BindRenderbuffer(GL_RENDERBUFFER, buffer);
            gl::RenderbufferStorageMultisample(GL_RENDERBUFFER, target == &smooth_ ? samples : 0, format, width,
                                               height);
            gl::FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
        };
        attach(target->color, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        if (target == &smooth_) attach(target->depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    }
}

void Renderer::draw(const Frame& frame, int width, int height) {
    resize(width, height);
    program_ = &library_.program();
    const Program& program = *program_;
    program.use();
    const glm::vec3 up(0, 1, 0);
    const float radius = frame.radius, distance = glm::distance(frame.eye, frame.target);
    const glm::mat4 sun = glm::ortho(-radius, radius, -radius, radius, 0.0F, 4 * radius) *
                          glm::lookAt(frame.target + towards_sun * 2.0F * radius, frame.target, up);
    gl::Uniform3fv(program["eye"], 1, &frame.eye.x);
    gl::Uniform3fv(program["towards_sun"], 1, &towards_sun.x);
    gl::Uniform1f(program["scene_radius"], radius);
    gl::UniformMatrix4fv(program["sun_projection"], 1, GL_FALSE, &sun[0].x);
    gl::Uniform1i(program["shadow_map"], shadow_unit);

    const auto begin = [&](GLuint framebuffer, int across, int down, GLuint shadows) {
        gl::ActiveTexture(GL_TEXTURE0 + shadow_unit);
        gl::BindTexture(GL_TEXTURE_2D, shadows);
        gl::BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        gl::Viewport(0, 0, across, down);
        gl::ClearColor(0.62F, 0.72F, 0.82F, 1);
        gl::Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    };
    begin(shadow_target_, shadow_side, shadow_side, 0);
    draw_pass(frame, sun, true);
    begin(smooth_.framebuffer, width, height, shadow_map_);
    const float aspect = static_cast<float>(width) / static_cast<float>(height);
    draw_pass(frame,
              glm::perspective(field_of_view, aspect, distance / 50, distance + 20 * radius) *
                  glm::lookAt(frame.eye, frame.target, up),
              false);

    gl::BindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.framebuffer);
    gl::BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl::BindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.framebuffer);
}

void Renderer::draw_pass(const Frame& frame, const glm::mat4& view_projection, bool casts_shadows) {
    triangles_.clear();
    gl::UniformMatrix4fv((*program_)["view_projection"], 1, GL_FALSE, &view_projection[0].x);
    gl::Uniform1i((*program_)["is_depth_only"], casts_shadows);
    for (const Instance& instance : frame.instances) draw_instance(instance, frame.eye, false);
    gl::Enable(GL_BLEND);
    for (const Prop& prop : frame.props) draw_prop(prop);
    for (const Instance& instance : casts_shadows ? std::span<const Instance>() : frame.instances)
        draw_instance(instance, frame.eye, true);
    gl::Disable(GL_BLEND);
}

void Renderer::draw_instance(const Instance& instance, const glm::vec3& eye, bool blended) {
    if (!instance.model) return;
    const SmeltMesh* file = instance.model->view->file;
    const Items<SmeltNode> nodes(file, file->nodes);
    std::vector<SmeltMatrix> matrices(nodes.size());
    smelt_mesh_place_nodes(file, instance.joints.data(), static_cast<std::uint32_t>(instance.joints.size()),
                           matrices.data());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const SmeltNode& node = nodes[i];
        const glm::mat4 origin =
            node.lod_origin < 0 ? instance.place : instance.place * to_glm(matrices[node.lod_origin]);
        const SmeltLod* lod = smelt_node_lod(file, &node, glm::distance(eye, glm::vec3(origin[3])));
        if (!lod) continue;
        const bool is_skinned = set_palette(*program_, instance, node);
        gl::Uniform1i((*program_)["is_skinned"], is_skinned);
        set_place(is_skinned ? instance.place : instance.place * to_glm(matrices[i]));
        draw_node(instance, node, *lod, blended);
    }
}

void Renderer::draw_node(const Instance& instance, const SmeltNode& node, const SmeltLod& lod, bool blended) {
    const SmeltMesh* file = instance.model->view->file;
    const Items<SmeltSubset> subsets(file, Items<SmeltNodeMesh>(file, file->meshes)[node.mesh].subsets);
    const Items<SmeltMeshMaterial> materials(file, file->materials);
    for (std::size_t i = 0; i < subsets.size(); ++i) {
        const SmeltSubset& subset = subsets[i];
        const SmeltMaterial* material =
            subset.material < 0 ? nullptr : library_.material(SMELT_TEXT(file, materials[subset.material].product));
        if (blended != (material && material->alpha_mode == SMELT_ALPHA_BLEND)) continue;
        set_material(material);
        for (const SmeltAttribute& attribute : Items<SmeltAttribute>(file, subset.attributes))
            set_decoding(*program_, attribute);

        const SmeltBufferRange indices = Items<SmeltDraw>(file, lod.draws)[i].indices;
        gl::BindVertexArray(instance.model->gpu.arrays[node.mesh][i]);
        gl::DrawElements(
            GL_TRIANGLES, static_cast<GLsizei>(indices.count),
            subset.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            reinterpret_cast<const void*>(std::size_t{indices.offset})); // NOLINT(performance-no-int-to-ptr)
        triangles_[lod.level] += indices.count / 3;
    }
}

void Renderer::draw_prop(const Prop& prop) {
    const Program& program = *program_;
    set_place(prop.place);
    set_material(prop.material);
    gl::Uniform1i(program["is_skinned"], 0);
    for (const std::uint8_t semantic : {SMELT_POSITION, SMELT_UV})
        set_decoding(program, {semantic, 0, 0, 0, {1, 1, 1}, {}});
    if (!prop.material) gl::Uniform4fv(program["base_color"], 1, &prop.color.x);
    if (prop.picture) {
        gl::ActiveTexture(GL_TEXTURE0);
        gl::BindTexture(GL_TEXTURE_2D, prop.picture->name);
        gl::Uniform1i(program["picture_mode"], prop.picture->is_srgb ? 2 : 1);
    }
    const Shape& shape = prop.is_square ? square_ : sphere_;
    gl::BindVertexArray(shape.array);
    gl::DrawElements(GL_TRIANGLES, shape.index_count, GL_UNSIGNED_SHORT, nullptr);
}

void Renderer::set_place(const glm::mat4& place) const {
    gl::UniformMatrix4fv((*program_)["place"], 1, GL_FALSE, &place[0].x);
    gl::FrontFace(glm::determinant(place) < 0 ? GL_CW : GL_CCW);
}

void Renderer::set_material(const SmeltMaterial* material) {
    const Program& program = *program_;
    // What the shader gets for attributes that a subset lacks.
    gl::VertexAttrib4f(SMELT_COLOR, 1, 1, 1, 1);
    for (const GLuint location : {SMELT_NORMAL + 0, SMELT_TANGENT + 0, SMELT_WEIGHTS + 2})
        gl::VertexAttrib4f(location, 0, 0, 0, 0);

    glm::vec4 color(0.8F, 0.8F, 0.8F, 1), emissive(0);
    float roughness = 0.7F, metallic = 0;
    glm::mat3 uv_transform(1);
    int maps = 0;
    if (material) {
        smelt_material_numbers(material, "base_color", &color.x, 4);
        smelt_material_numbers(material, "emissive", &emissive.x, 3);
        smelt_material_numbers(material, "roughness", &roughness, 1);
        smelt_material_numbers(material, "metallic", &metallic, 1);
    }
    for (int unit = 0; material && unit < std::ssize(slots); ++unit) {
        const SmeltTextureSlot* slot = smelt_material_texture(material, slots[unit]);
        gl::ActiveTexture(GL_TEXTURE0 + unit);
        const Texture* texture = slot ? library_.texture(SMELT_TEXT(material, slot->texture)) : nullptr;
        if (!texture) continue;
        gl::BindTexture(GL_TEXTURE_2D, texture->name);
        gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps.at(slot->wrap[0]));
        gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps.at(slot->wrap[1]));
        gl::Uniform1i(program[(std::string(slots[unit]) + "_map").c_str()], unit);
        const float c = std::cos(slot->rotation), s = std::sin(slot->rotation);
        const auto [across, down] = slot->scale;
        if (maps == 0)
            uv_transform = {c * across, -s * across, 0, s * down, c * down, 0, slot->offset[0], slot->offset[1], 1};
        maps |= 1 << unit;
    }
    const std::uint32_t alpha_mode = material ? material->alpha_mode : std::uint32_t{SMELT_ALPHA_OPAQUE};
    enable(GL_CULL_FACE, !material || material->double_sided == 0);
    gl::Uniform4fv(program["base_color"], 1, &color.x);
    gl::Uniform3fv(program["emissive"], 1, &emissive.x);
    gl::Uniform1f(program["roughness"], roughness);
    gl::Uniform1f(program["metallic"], metallic);
    gl::Uniform1f(program["alpha_cutoff"], alpha_mode == SMELT_ALPHA_MASK ? material->alpha_cutoff : -1);
    gl::Uniform1i(program["is_blended"], alpha_mode == SMELT_ALPHA_BLEND);
    gl::UniformMatrix3fv(program["uv_transform"], 1, GL_FALSE, &uv_transform[0].x);
    gl::Uniform1i(program["maps"], maps);
    gl::Uniform1i(program["picture_mode"], 0);
}

} // namespace game
