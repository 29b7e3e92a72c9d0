#include "core/mesh/subject.h"

#include "core/base/error.h"
#include "core/mesh/extract.h"
#include "core/mesh/floaters.h"
#include "core/mesh/holes.h"
#include "core/mesh/plane.h"
#include "core/mesh/visibility.h"

namespace gradina {
namespace {

void close_object(Mesh& mesh, const std::optional<Ground>& cut, float voxel) {
    const auto is_on_cut = [&](std::uint32_t vertex) {
        return cut && std::abs(cut->height_of(mesh.positions[vertex]) - cut->relief) < voxel / 4;
    };
    std::vector<Loop> base, others;
    for (Loop& rim : hole_rims(mesh)) (std::ranges::all_of(rim, is_on_cut) ? base : others).push_back(std::move(rim));
    if (cut) fill_flat(mesh, base, -cut->up);
    fill_with_membranes(mesh, others);
}

// Not the outline of a piece, whose lid would lie back to back with it.
void close_small_holes(Mesh& mesh) {
    compute_normals(mesh);
    const double longest = 0.02 * length(bounds(mesh.positions).size());
    std::vector<Loop> rims = hole_rims(mesh);
    std::erase_if(rims, [&](const Loop& rim) {
        Vec3f around{};
        for (const std::uint32_t vertex : rim) around += mesh.normals[vertex];
        return dot(around.as<double>(), lid_normal(mesh, rim)) <= 0 ||
               length(bounds(gather_vertices(mesh, rim).positions).size()) > longest;
    });
    fill_with_membranes(mesh, rims);
}

Subject stand_upright(Mesh mesh, const Vec3d& up) {
    const Mat3d rotation = frame_about(up);
    std::vector<Vec3f> turned = mesh.positions;
    for (Vec3f& point : turned) point = rotation.as<float>() * point;
    const Box box = bounds(turned);
    return {std::move(mesh), {rotation, -Vec3d{box.centre().x, box.centre().y, box.low.z}}, box.size()};
}

}  // namespace

Subject isolate_subject(const SurfaceField& field, const Scene& scene, bool keep_ground, const Progress& progress) {
    const bool is_object = scene.kind == SceneKind::object || scene.kind == SceneKind::turntable;
    const bool isolate = is_object && !keep_ground;
    progress.advance(0, "Extracting the surface");
    Mesh mesh = extract_surface(field);

    std::optional<Ground> ground;
    if (scene.region.ground && scene.kind != SceneKind::outdoor) ground = fit_ground(mesh, scene.region, field.voxel);
    const std::optional<Ground> cut = isolate ? ground : std::nullopt;
    if (cut) mesh = cut_above(std::move(mesh), *cut, field.voxel);

    if (!mesh.faces.empty())
        mesh = remove_unseen(std::move(mesh), scene, isolate ? 0.5 : 0.01, progress.part(0.2, 0.7));
    progress.advance(0.7, "Cleaning the surface");
    make_manifold(mesh);
    mesh = remove_floaters(std::move(mesh), scene.region, field.voxel, isolate, cut);
    progress.advance(0.85, "Closing holes");
    if (isolate) {
        close_object(mesh, cut, field.voxel);
    } else {
        close_small_holes(mesh);
    }
    make_manifold(mesh);
    if (mesh.faces.empty()) {
        throw Error("There is no surface to export: check that the region holds the subject{}.",
                    cut ? ", or keep the ground if the subject is flat" : "");
    }
    compute_normals(mesh);
    return stand_upright(std::move(mesh), ground.value_or(Ground{}).up);
}

}  // namespace gradina
