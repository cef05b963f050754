#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
layout(location = 7) in vec4 more_joints;
layout(location = 8) in vec4 more_weights;

uniform mat4 view_projection, place;
uniform vec3 position_scale, position_bias, uv_scale, uv_bias;
uniform mat3 uv_transform;
uniform bool is_skinned;
uniform mat4 palette[200];

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 surface_uv;
out vec4 surface_color;

mat4 weigh(vec4 entries, vec4 shares) {
    ivec4 i = min(ivec4(entries), 199);
    return palette[i.x] * shares.x + palette[i.y] * shares.y + palette[i.z] * shares.z + palette[i.w] * shares.w;
}

void main() {
    mat4 matrix = is_skinned ? place * (weigh(joints, weights) + weigh(more_joints, more_weights)) : place;
    mat3 axes = mat3(matrix);
    world_position = (matrix * vec4(position * position_scale + position_bias, 1)).xyz;
    world_normal = transpose(inverse(axes)) * normal;
    world_tangent = vec4(axes * tangent.xyz, tangent.w * sign(determinant(axes)));
    surface_uv = (uv_transform * vec3(uv * uv_scale.xy + uv_bias.xy, 1)).xy;
    surface_color = color;
    gl_Position = view_projection * vec4(world_position, 1);
}
