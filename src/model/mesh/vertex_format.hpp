#pragma once

#include "base/bytes.hpp"

#include <smelt_formats.h>

#include <array>

namespace smelt::model {

struct VertexFormat {
    std::string_view name;
    std::uint32_t components;
    std::uint32_t component_size;
    /// The stored number that is fetched as one.
    std::uint32_t one = 1;
    bool is_signed = false;

    constexpr std::uint32_t size() const { return components * component_size; }
    constexpr bool is_float() const { return component_size == sizeof(float); }
};

/// By SmeltVertexFormat.
constexpr std::array<VertexFormat, 10> vertex_formats{{
    {"float32x2", 2, 4},
    {"float32x3", 3, 4},
    {"float32x4", 4, 4},
    {"unorm16x2", 2, 2, UINT16_MAX},
    {"unorm16x4", 4, 2, UINT16_MAX},
    {"snorm16x4", 4, 2, INT16_MAX, true},
    {"uint16x4", 4, 2},
    {"unorm8x4", 4, 1, UINT8_MAX},
    {"snorm8x4", 4, 1, INT8_MAX, true},
    {"uint8x4", 4, 1},
}};

/// By SmeltSemantic.
constexpr std::array<std::string_view, 7> semantic_names{"position", "normal", "tangent", "uv",
                                                         "color",    "joints", "weights"};

} // namespace smelt::model
