#include "gpu.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>

namespace game {
namespace {

struct Fetch {
    GLint components;
    GLenum type;
    GLboolean is_normalized;
};

/// By SmeltVertexFormat.
constexpr std::array<Fetch, 10> fetches{{{2, GL_FLOAT, GL_FALSE},
                                         {3, GL_FLOAT, GL_FALSE},
                                         {4, GL_FLOAT, GL_FALSE},
                                         {2, GL_UNSIGNED_SHORT, GL_TRUE},
                                         {4, GL_UNSIGNED_SHORT, GL_TRUE},
                                         {4, GL_SHORT, GL_TRUE},
                                         {4, GL_UNSIGNED_SHORT, GL_FALSE},
                                         {4, GL_UNSIGNED_BYTE, GL_TRUE},
                                         {4, GL_BYTE, GL_TRUE},
                                         {4, GL_UNSIGNED_BYTE, GL_FALSE}}};

void describe(GLuint location, Fetch fetch, GLsizei stride, std::size_t offset) {
    gl::EnableVertexAttribArray(location);
    gl::VertexAttribPointer(location, fetch.components, fetch.type, fetch.is_normalized, stride,
                            reinterpret_cast<const void*>(offset)); // NOLINT(performance-no-int-to-ptr)
}

/// A grid of so many cells a side; `place` gives the position and the normal for each UV.
Shape make_grid(int cells, std::array<float, 6> (*place)(float u, float v)) {
    std::vector<float> vertices;
    std::vector<std::uint16_t> indices;
    for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) {
            const float u = static_cast<float>(x) / static_cast<float>(cells),
                        v = static_cast<float>(y) / static_cast<float>(cells);
            for (const float number : place(u, v)) vertices.push_back(number);
            vertices.insert(vertices.end(), {u, v});
            const int corner = y * (cells + 1) + x, below = corner + cells + 1;
            if (x == cells || y == cells) continue;
            for (const int index : {corner, below, below + 1, corner, below + 1, corner + 1})
                indices.push_back(static_cast<std::uint16_t>(index));
        }
    }
    Shape shape;
    shape.index_count = static_cast<GLsizei>(indices.size());
    gl::BindVertexArray(shape.array);
    gl::BindBuffer(GL_ARRAY_BUFFER, shape.vertices);
    gl::BufferData(GL_ARRAY_BUFFER, std::ssize(vertices) * 4, vertices.data(), GL_STATIC_DRAW);
    gl::BindBuffer(GL_ELEMENT_ARRAY_BUFFER, shape.indices);
    gl::BufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices) * 2, indices.data(), GL_STATIC_DRAW);
    describe(SMELT_POSITION, fetches[SMELT_FLOAT32X3], 32, 0);
    describe(SMELT_NORMAL, fetches[SMELT_FLOAT32X3], 32, 12);
    describe(SMELT_UV, fetches[SMELT_FLOAT32X2], 32, 24);
    return shape;
}

} // namespace

Texture::Texture(const SmeltTexture& texture)
    : aspect(static_cast<float>(texture.levels[0].width) / static_cast<float>(texture.levels[0].height)),
      is_srgb(texture.format.is_srgb != 0) {
    const SmeltTextureFormat& format = texture.format;
    gl::GetError();
    gl::BindTexture(GL_TEXTURE_2D, name);
    gl::PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const auto levels = static_cast<GLint>(texture.level_count);
    for (GLint i = 0; i < levels; ++i) {
        const SmeltTextureLevel& level = texture.levels[i];
        const auto width = static_cast<GLsizei>(level.width), height = static_cast<GLsizei>(level.height);
        if (format.gl_type == 0) {
            gl::CompressedTexImage2D(GL_TEXTURE_2D, i, format.gl_internal_format, width, height, 0,
                                     static_cast<GLsizei>(level.size), level.bytes);
        } else {
            gl::TexImage2D(GL_TEXTURE_2D, i, static_cast<GLint>(format.gl_internal_format), width, height, 0,
                           format.gl_format, format.gl_type, level.bytes);
        }
    }
    if (gl::GetError() != GL_NO_ERROR) throw std::runtime_error("this GPU lacks the texture's format");

    const bool is_sharp = texture.properties.nearest != 0;
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels - 1);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_sharp ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_sharp ? GL_NEAREST : GL_LINEAR);
    const std::array<GLint, 4> grey{GL_RED, GL_RED, GL_RED, format.gl_format == GL_RG ? GL_GREEN : GL_ONE};
    const bool has_one_channel = format.gl_format == GL_RED || format.gl_internal_format == GL_COMPRESSED_RED_RGTC1 ||
                                 format.gl_internal_format == GL_COMPRESSED_R11_EAC;
    if (texture.is_luminance != 0 || has_one_channel)
        gl::TexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, grey.data());
}

Mesh::Mesh(const SmeltMeshView& view) {
    const SmeltMesh* file = view.file;
    gl::BindBuffer(GL_ARRAY_BUFFER, indices);
    gl::BufferData(GL_ARRAY_BUFFER, file->indices.size, view.indices, GL_STATIC_DRAW);
    gl::BindBuffer(GL_ARRAY_BUFFER, vertices);
    gl::BufferData(GL_ARRAY_BUFFER, file->vertices.size, view.vertices, GL_STATIC_DRAW);
    for (const SmeltNodeMesh& mesh : Items<SmeltNodeMesh>(file, file->meshes)) {
        std::vector<gl::Name>& own = arrays.emplace_back();
        for (const SmeltSubset& subset : Items<SmeltSubset>(file, mesh.subsets)) {
            gl::BindVertexArray(own.emplace_back(gl::GenVertexArrays, gl::DeleteVertexArrays));
            gl::BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
            for (const SmeltAttribute& attribute : Items<SmeltAttribute>(file, subset.attributes)) {
                if (attribute.set > (attribute.semantic >= SMELT_JOINTS ? 1 : 0)) continue;
                describe(location_of(attribute), fetches.at(attribute.format), subset.vertex_size,
                         std::size_t{subset.vertices.offset} + attribute.offset);
            }
        }
    }
}

Shape Shape::sphere() {
    return make_grid(32, [](float u, float v) {
        const float round = 2 * std::numbers::pi_v<float> * u, down = std::numbers::pi_v<float> * v;
        const float x = std::sin(round) * std::sin(down), y = std::cos(down), z = std::cos(round) * std::sin(down);
        return std::array{x, y, z, x, y, z};
    });
}

Shape Shape::square() {
    return make_grid(1, [](float u, float v) { return std::array{2 * u - 1, 1 - 2 * v, 0.0F, 0.0F, 0.0F, 1.0F}; });
}

Program::Program(std::string_view vertex, std::string_view fragment) {
    std::string log;
    std::array<char, 2048> some{};
    for (const auto& [stage, source] : {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_FRAGMENT_SHADER, fragment)}) {
        const GLuint shader = gl::CreateShader(stage);
        const char* text = source.data();
        const auto size = static_cast<GLint>(source.size());
        gl::ShaderSource(shader, 1, &text, &size);
        gl::CompileShader(shader);
        gl::GetShaderInfoLog(shader, some.size(), nullptr, some.data());
        log += some.data();
        gl::AttachShader(name_, shader);
        gl::DeleteShader(shader);
    }
    gl::LinkProgram(name_);
    GLint is_linked = GL_FALSE;
    gl::GetProgramiv(name_, GL_LINK_STATUS, &is_linked);
    if (is_linked == GL_TRUE) return;
    gl::GetProgramInfoLog(name_, some.size(), nullptr, some.data());
    gl::DeleteProgram(name_);
    throw std::runtime_error(log + some.data());
}

} // namespace game
