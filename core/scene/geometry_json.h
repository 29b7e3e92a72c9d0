// Vectors, poses and lenses as JSON. For source files only: it is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "core/scene/camera.h"

namespace gradina {

using Json = nlohmann::json;

template <class T>
void to_json(Json& json, const Vec3<T>& v) {
    json = {v.x, v.y, v.z};
}
template <class T>
void from_json(const Json& json, Vec3<T>& v) {
    v = {json.at(0).get<T>(), json.at(1).get<T>(), json.at(2).get<T>()};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mat3d, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rigid, rotation, translation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pinhole, width, height, fx, fy, cx, cy)

}  // namespace gradina
