const int colour_shading = 0, normal_shading = 2, depth_shading = 3, wire_shading = 4, coverage_shading = 5;

uniform int shading;
uniform bool is_edge;
uniform bool has_colour_map;
uniform bool has_normal_map;
uniform bool has_views;
uniform sampler2D colour_map;
uniform sampler2D normal_map;
uniform vec3 centre;  // of the surface's bounding sphere
uniform float radius;

in Vertex {
    float depth;
    vec3 normal;
    vec3 colour;
    vec2 texel;
    vec4 tangent;
    float views;
} vertex;

out vec4 result;

vec3 shading_normal() {
    if (!has_normal_map || shading == wire_shading) return normalize(vertex.normal);
    vec3 bitangent = vertex.tangent.w * cross(vertex.normal, vertex.tangent.xyz);
    return normalize(mat3(vertex.tangent.xyz, bitangent, vertex.normal) * (texture(normal_map, vertex.texel).rgb * 2 - 1));
}

// A warm key from the upper left, a cool fill and a rim, all moving with the eye.
vec3 studio_light(vec3 n) {
    vec3 key = normalize(vec3(-0.5, -0.65, -0.57));
    vec3 light = vec3(0.07, 0.075, 0.09) + vec3(0.92, 0.86, 0.78) * max(dot(n, key), 0);
    light += vec3(0.12, 0.15, 0.2) * max(dot(n, normalize(vec3(0.8, 0.25, -0.55))), 0);
    light += 0.14 * pow(max(dot(n, normalize(key + vec3(0, 0, -1))), 0), 30) + 0.08 * pow(1 - min(abs(n.z), 1), 3);
    return pow(light, vec3(1 / 1.8));
}

vec3 shade(vec3 normal) {
    vec3 light = studio_light(camera_from_model * normal);
    if (shading == colour_shading) {
        // The photos' own light is in the colours already.
        return (has_colour_map ? texture(colour_map, vertex.texel).rgb : vertex.colour) * mix(vec3(1), light, 0.2) * 1.04;
    }
    if (shading == normal_shading) return normal * 0.5 + 0.5;
    if (shading == depth_shading) return vec3(mix(1, 0.1, smoothstep(-0.8, 0.8, (vertex.depth - to_camera(centre).z) / radius)));
    if (shading == coverage_shading && has_views) {
        vec3 tint = mix(mix(red, yellow, clamp(vertex.views / 4, 0, 1)), green, clamp(vertex.views / 4 - 1, 0, 1));
        return tint * mix(vec3(1), light, 0.7);
    }
    return vec3(0.84, 0.8, 0.76) * light * (is_edge ? 0.35 : 1);
}

void main() {
    vec3 normal = shading_normal();
    result = vec4(gl_FrontFacing || is_edge ? shade(normal) : vec3(0.3, 0.33, 0.4) * studio_light(camera_from_model * -normal), 1);
}
