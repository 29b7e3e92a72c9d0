// Vectors, poses and lenses as JSON. For source files only: it is slow to compile.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/scene/camera.h"

// The library would cast a number of any size. Every user of it includes this file, so that all agree.
template <std::integral T>
    requires(!std::same_as<T, bool>)
struct nlohmann::adl_serializer<T> {
    static void to_json(json& out, T value) { nlohmann::to_json(out, value); }
    static void from_json(const json& in, T& value) {
        const auto number = in.get<double>();
        if (number < std::numeric_limits<T>::min() || number >= std::ldexp(1.0, std::numeric_limits<T>::digits))
            throw json::out_of_range::create(406, in.dump() + " is out of range", &in);
        nlohmann::from_json(in, value);
    }
};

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
