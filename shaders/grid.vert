uniform float height;
uniform float reach;

out vec2 place;  // from -1 to 1

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1;
    gl_Position = to_clip(vec3(place * reach, height));
}
