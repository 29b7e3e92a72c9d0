// A scene without its pixels, as a solved folder holds it. The ground is a key of the whole file.
#pragma once

#include "core/scene/geometry_json.h"
#include "core/scene/scene.h"

namespace gradina {

NLOHMANN_JSON_SERIALIZE_ENUM(SceneKind, {{SceneKind::object, "object"},
                                         {SceneKind::indoor, "indoor"},
                                         {SceneKind::outdoor, "outdoor"},
                                         {SceneKind::turntable, "turntable"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Camera, lens, camera_from_world)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(View, name, camera)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, region_from_world, half_size)

inline void to_json(Json& json, const TiePoint& point) {
    json = {point.position, point.colour.r, point.colour.g, point.colour.b};
}

inline void from_json(const Json& json, TiePoint& point) {
    point = {json.at(0).get<Vec3d>(), {json.at(1), json.at(2), json.at(3)}};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, kind, views, points, region)

inline std::optional<double> ground_in(const Json& file) {
    return file.contains("ground") ? std::optional(file["ground"].get<double>()) : std::nullopt;
}

}  // namespace gradina
