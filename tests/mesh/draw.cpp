#include "mesh/draw.hpp"

#include "model/math.hpp"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <smelt_formats.h>

#include <bit>
#include <stdexcept>

namespace smelt::test {
namespace {

// An attribute's location is its semantic.
constexpr const char* vertex_shader = R"(#version 450
layout(location = 0) in vec4 attributes[4];
layout(location = 0) uniform vec3 scales[4];
layout(location = 4) uniform vec3 biases[4];
layout(location = 8) uniform mat4 world;
layout(location = 9) uniform vec4 sphere;
out mat3 frame;
out vec2 uv;
vec3 value(int i) { return attributes[i].xyz * scales[i] + biases[i]; }
void main() {
    vec3 position = ((world * vec4(value(0), 1)).xyz - sphere.xyz) / sphere.w;
    gl_Position = vec4(position.x, -position.y, -position.z / 2, 1);
    frame = mat3(world) * mat3(value(2), cross(value(1), value(2)) * attributes[2].w, value(1));
    uv = value(3).xy;
})";

constexpr const char* fragment_shader = R"(#version 450
layout(location = 10) uniform vec3 light;
uniform sampler2D bumps;
in mat3 frame;
in vec2 uv;
out vec4 color;
void main() { color = vec4(dot(normalize(frame * (texture(bumps, uv).xyz * 2 - 1)), light), uv, 1); })";

/// A context of its own, which takes every object with it when it goes.
class Context {
public:
    explicit Context(int size) {
        const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
        eglInitialize(display_, nullptr, nullptr);
        eglBindAPI(EGL_OPENGL_API);
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
        if (!context_ || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_))
            throw std::runtime_error("Mesa offers no OpenGL 4.5 context");
        glBindFramebuffer(GL_FRAMEBUFFER, make(glGenFramebuffers));
        for (const auto& [format, place] :
             {std::pair(GL_RGBA8, GL_COLOR_ATTACHMENT0), {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}}) {
            const GLuint target = make(glCreateRenderbuffers);
            glNamedRenderbufferStorage(target, format, size, size);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, target);
        }
        glViewport(0, 0, size, size);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
    }

    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    ~Context() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    static GLuint make(void (*generate)(GLsizei, GLuint*)) {
        GLuint name = 0;
        generate(1, &name);
        return name;
    }

private:
    EGLDisplay display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    EGLContext context_;
};

void set_up_shading(const View& view, const SmeltBounds& bounds) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair(GL_VERTEX_SHADER, vertex_shader), {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    const glm::vec3 low = model::to_vector(std::to_array(bounds.min)),
                    high = model::to_vector(std::to_array(bounds.max));
    const glm::vec3 middle = (low + high) / 2.F, reach = high - middle;
    glUniform4f(9, middle.x, middle.y, middle.z, std::max({reach.x, reach.y, reach.z}));
    glUniform3fv(10, 1, view.towards_light.data());

    const Bytes bumps = view.bumps.empty() ? Bytes{128, 128, 255, 255} : view.bumps;
    const auto side = static_cast<GLsizei>(std::sqrt(bumps.size() / 4));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, bumps.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

template <typename T>
std::span<const T> items(ByteView file, SmeltRange range) {
    return {reinterpret_cast<const T*>(file.data() + range.offset), range.count};
}

const void* as_pointer(std::uintptr_t offset) {
    return std::bit_cast<const void*>(offset);
}

void draw_subset(ByteView file, const SmeltSubset& subset, const SmeltDraw& call) {
    constexpr std::array<std::pair<GLint, GLenum>, 9> formats{{{2, GL_FLOAT},
                                                               {3, GL_FLOAT},
                                                               {4, GL_FLOAT},
                                                               {2, GL_UNSIGNED_SHORT},
                                                               {4, GL_UNSIGNED_SHORT},
                                                               {4, GL_SHORT},
                                                               {4, GL_UNSIGNED_SHORT},
                                                               {4, GL_UNSIGNED_BYTE},
                                                               {4, GL_BYTE}}};
    for (const int semantic : {SMELT_NORMAL, SMELT_TANGENT, SMELT_UV}) glDisableVertexAttribArray(semantic);
    for (const SmeltAttribute& attribute : items<SmeltAttribute>(file, subset.attributes)) {
        if (attribute.semantic > SMELT_UV || attribute.set != 0) continue;
        const auto [components, type] = formats.at(attribute.format);
        glEnableVertexAttribArray(attribute.semantic);
        glVertexAttribPointer(attribute.semantic, components, type, GL_TRUE, subset.vertex_size,
                              as_pointer(attribute.offset));
        glUniform3fv(attribute.semantic, 1, attribute.scale);
        glUniform3fv(4 + attribute.semantic, 1, attribute.bias);
    }
    glDrawElementsBaseVertex(GL_TRIANGLES, call.indices.count,
                             subset.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                             as_pointer(call.indices.offset), subset.vertices.offset / subset.vertex_size);
}

void upload(GLenum target, ByteView file, const SmeltBuffer& buffer) {
    glBindBuffer(target, Context::make(glGenBuffers));
    glBufferData(target, buffer.size, file.data() + buffer.bytes.offset, GL_STATIC_DRAW);
}

} // namespace

Bytes draw(ByteView file, const View& view) {
    const auto& root = *reinterpret_cast<const SmeltMesh*>(file.data());
    const Context context(view.size);
    set_up_shading(view, root.bounds);
    glBindVertexArray(Context::make(glGenVertexArrays));
    upload(GL_ARRAY_BUFFER, file, root.vertices);
    upload(GL_ELEMENT_ARRAY_BUFFER, file, root.indices);

    std::vector<glm::dmat4> worlds;
    for (const SmeltNode& node : items<SmeltNode>(file, root.nodes)) {
        const glm::dmat4 local = model::to_matrix(std::bit_cast<model::Transform>(node.local));
        worlds.push_back(node.parent < 0 ? local : worlds[node.parent] * local);
        glUniformMatrix4fv(8, 1, GL_FALSE, model::to_floats(worlds.back()).data());
        // The picture is drawn upside down, which turns its triangles over too.
        glFrontFace(glm::determinant(worlds.back()) < 0 ? GL_CCW : GL_CW);
        for (const SmeltLod& lod : items<SmeltLod>(file, node.lods)) {
            if (view.distance < lod.nearest || view.distance >= lod.farthest) continue;
            const auto subsets = items<SmeltSubset>(file, items<SmeltNodeMesh>(file, root.meshes)[node.mesh].subsets);
            for (std::size_t i = 0; i < subsets.size(); ++i)
                draw_subset(file, subsets[i], items<SmeltDraw>(file, lod.draws)[i]);
        }
    }
    Bytes pixels(4 * view.size * view.size);
    glReadPixels(0, 0, view.size, view.size, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("Mesa refused the mesh");
    return pixels;
}

} // namespace smelt::test
