#include "core/mesh/tracer.h"

#include <embree4/rtcore.h>

#include "core/base/error.h"

namespace gradina {
namespace {

RTCRay make_ray(const Vec3f& origin, const Vec3f& direction, float reach) {
    return {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U, 0, 0};
}

template <class T>
void upload(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T>& values) {
    void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), values.size());
    if (buffer != nullptr) std::ranges::copy(values, static_cast<T*>(buffer));
}

}  // namespace

Tracer::Tracer(const Mesh& mesh)
    : device_(rtcNewDevice(nullptr), rtcReleaseDevice), scene_(rtcNewScene(device_.get()), rtcReleaseScene) {
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_COMPACT | RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_MEDIUM);

    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    upload(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    upload(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
    if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE) {
        throw Error("Cannot trace rays against {} faces: {}.", mesh.faces.size(), rtcGetErrorString(error));
    }
}

std::optional<Hit> Tracer::first_hit(const Vec3f& origin, const Vec3f& direction, float reach) const {
    RTCRayHit query{make_ray(origin, direction, reach), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_.get(), &query);
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    const bool front = dot({hit.Ng_x, hit.Ng_y, hit.Ng_z}, direction) < 0;
    return Hit{hit.primID, {1 - hit.u - hit.v, hit.u, hit.v}, query.ray.tfar, front};
}

bool Tracer::blocked(const Vec3f& origin, const Vec3f& direction, float reach) const {
    RTCRay ray = make_ray(origin, direction, reach);
    rtcOccluded1(scene_.get(), &ray);
    return ray.tfar < 0;
}

}  // namespace gradina
