uniform mat3 region_from_model;
uniform vec3 origin_in_region;
uniform vec3 half_size;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

out vec3 tint;

void main() {
    bool inside = all(lessThanEqual(abs(region_from_model * position + origin_in_region), half_size));
    vec3 lifted = mix(colour.rgb, vec3(1), 0.18);  // so that dark points show on the dark backdrop
    tint = inside ? lifted : mix(backdrop, lifted, 0.35);
    gl_Position = to_clip(position);
}
