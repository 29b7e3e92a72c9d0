in vec2 place;

uniform float thickness;  // of a line, in pixels

out vec4 result;

void main() {
    vec2 cell = place * 12;
    vec2 width = thickness * fwidth(cell);
    // Lines fade where they would crowd into a haze.
    vec2 line = max(1 - abs(cell - round(cell)) / width, 0) * max(1 - 3 * width, 0);
    vec2 axis = max(1 - abs(cell) / width, 0);
    vec3 colour = mix(mix(vec3(0.62), red, axis.y), green, axis.x);
    float strength = max(0.25 * max(line.x, line.y), 0.6 * max(axis.x, axis.y));
    result = vec4(colour, strength * (1 - smoothstep(0.3, 1, length(place))));
}
