#version 330 core
// Put before every shader. The camera has x right, y down and z forward, and row 0 of the picture is its top.

uniform mat3 camera_from_model;
uniform vec3 model_origin;  // in the camera's frame
uniform mat3 clip_from_camera;
uniform float near_plane;

const vec3 backdrop = vec3(38, 41, 47) / 255;
const vec3 red = vec3(239, 111, 108) / 255;
const vec3 yellow = vec3(232, 198, 90) / 255;
const vec3 green = vec3(108, 199, 144) / 255;

vec3 to_camera(vec3 point) { return camera_from_model * point + model_origin; }

// There is no far plane: the depth buffer holds 1 - near_plane / z.
vec4 to_clip(vec3 point) {
    vec3 clip = clip_from_camera * to_camera(point);
    return vec4(clip.xy, clip.z - 2 * near_plane, clip.z);
}
