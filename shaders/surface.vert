layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 tangent;
layout(location = 5) in float views;

out Vertex {
    float depth;
    vec3 normal;
    vec3 colour;
    vec2 texel;
    vec4 tangent;
    float views;
} vertex;

void main() {
    vertex.depth = to_camera(position).z;
    vertex.normal = normal;
    vertex.colour = colour.rgb;
    vertex.texel = vec2(uv.x, 1 - uv.y);
    vertex.tangent = tangent;
    vertex.views = views;
    gl_Position = to_clip(position);
}
