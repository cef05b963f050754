#version 330 core

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 surface_uv;
in vec4 surface_color;

uniform vec3 eye, towards_sun, emissive;
uniform mat4 sun_projection;
uniform vec4 base_color;
uniform float roughness, metallic, alpha_cutoff, scene_radius;
uniform bool is_depth_only, is_blended;
uniform int maps;         // A bit for each of the next four that the material has.
uniform sampler2D base_color_map, normal_map, metallic_roughness_map, emissive_map;
uniform sampler2DShadow shadow_map;
uniform int picture_mode; // Shows the first map unlit: 1 as it is, 2 from sRGB.

out vec4 result;

const vec3 sunlight = vec3(1.0, 0.93, 0.8) * 1.5;
const vec3 sky = vec3(0.34, 0.48, 0.64);
const vec3 earth = vec3(0.2, 0.17, 0.14);

vec3 to_srgb(vec3 linear) {
    return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

vec3 surface_normal() {
    vec3 flat_normal = cross(dFdx(world_position), dFdy(world_position));
    vec3 n = length(world_normal) > 0.0 ? normalize(gl_FrontFacing ? world_normal : -world_normal) : normalize(flat_normal);
    vec2 slope = texture(normal_map, surface_uv).xy * 2.0 - 1.0; // BC5 holds no z.
    if ((maps & 2) == 0 || world_tangent.w == 0.0) return n;
    vec3 t = normalize(world_tangent.xyz);
    return normalize(t * slope.x + cross(n, t) * sign(world_tangent.w) * slope.y + n * sqrt(max(1.0 - dot(slope, slope), 0.0)));
}

float sun_share(vec3 n) {
    vec3 at = (sun_projection * vec4(world_position + n * scene_radius * 0.003, 1)).xyz * 0.5 + 0.5;
    float lit = 0.0;
    for (int i = 0; i < 4; ++i) lit += texture(shadow_map, at + vec3(vec2(i % 2, i / 2) - 0.5, -1) / 2048.0) / 4.0;
    return any(greaterThan(abs(at - 0.5), vec3(0.495))) ? 1.0 : lit;
}

void main() {
    vec4 texel = texture(base_color_map, surface_uv);
    vec4 color = base_color * surface_color * ((maps & 1) != 0 ? texel : vec4(1));
    if (color.a < alpha_cutoff) discard;
    if (is_depth_only || picture_mode != 0) {
        result = vec4(picture_mode == 2 ? to_srgb(texel.rgb) : texel.rgb, texel.a);
        return;
    }
    vec2 finish = vec2(roughness, metallic) * ((maps & 4) != 0 ? texture(metallic_roughness_map, surface_uv).gb : vec2(1));
    vec3 n = surface_normal(), towards_eye = normalize(eye - world_position);
    vec3 diffuse = color.rgb * (1.0 - finish.y), specular = mix(vec3(0.04), color.rgb, finish.y);
    float sharpness = 2.0 / pow(max(finish.x, 0.15), 4.0);
    float highlight = pow(max(dot(n, normalize(towards_sun + towards_eye)), 0.0), sharpness) * (sharpness + 8.0) / 8.0;

    vec3 light = (diffuse + specular * highlight) * sunlight * max(dot(n, towards_sun), 0.0) * sun_share(n);
    light += diffuse * mix(earth, sky, n.y * 0.5 + 0.5) + specular * mix(earth, sky, reflect(-towards_eye, n).y * 0.5 + 0.5) * 1.5;
    light += emissive * ((maps & 8) != 0 ? texture(emissive_map, surface_uv).rgb : vec3(1));
    light = mix(light / (1.0 + 0.3 * light), sky, smoothstep(0.9, 3.5, length(world_position - eye) / scene_radius - length(eye) / scene_radius));
    result = vec4(to_srgb(light), is_blended ? color.a : 1.0);
}
