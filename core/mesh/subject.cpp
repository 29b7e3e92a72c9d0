#include "core/mesh/subject.h"

#include "core/base/error.h"
#include "core/base/system.h"
#include "core/mesh/extract.h"
#include "core/mesh/floaters.h"
#include "core/mesh/holes.h"
#include "core/mesh/plane.h"
#include "core/mesh/visibility.h"

namespace gradina {
namespace {

Mesh extract_within_memory(const SurfaceField& field, const ExportOptions& options, const Progress& progress) {
    constexpr double bytes_per_face = 220, bytes_per_texel = 28;  // at the peak of an export, with a margin
    constexpr double ample_faces = 4e6;                           // for the maps of any budget to draw on
    const double spare = spare_memory() - bytes_per_texel * options.texture_size * options.texture_size;
    const double fitting = spare / bytes_per_face;
    if (fitting < 2e5)
        throw Error("There is too little free memory to export: close other programs, or ask for a smaller texture.");
    const double wanted = options.faces ? std::max(ample_faces, 4.0 * *options.faces) : fitting;
    Mesh mesh = extract_surface(field, static_cast<std::size_t>(std::min(wanted, fitting)), progress);
    if (!options.faces && mesh.faces.size() > 0.95 * fitting)
        progress.note("The surface was thinned to fit the free memory.");
    return mesh;
}

void close_object(Mesh& mesh, const std::optional<Ground>& cut) {
    const auto is_on_cut = [&](std::uint32_t vertex) { return cut && cut->is_on_cut(mesh.positions[vertex]); };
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

Subject isolate_subject(const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                        const Progress& progress) {
    const bool isolate = !is_a_place(scene.kind) && !options.keep_ground;
    progress.advance(0, "Extracting the surface");
    Mesh mesh = extract_within_memory(field, options, progress.part(0, 0.2));

    std::optional<Ground> ground;
    if (scene.region.ground && scene.kind != SceneKind::outdoor) ground = fit_ground(mesh, scene.region, field.voxel);
    std::optional<Ground> cut;
    if (isolate && ground) cut = lowered_to_foot(*ground, mesh, scene.region, field.voxel);
    if (cut) mesh = cut_above(std::move(mesh), *cut, field.voxel);

    mesh = remove_unseen(std::move(mesh), scene, cut, isolate ? 0.5 : 0.002, progress.part(0.2, 0.7));
    progress.advance(0.7, "Cleaning the surface");
    make_manifold(mesh);
    mesh = remove_floaters(std::move(mesh), scene.region, field.voxel, isolate, cut);
    if (options.largest_piece) mesh = largest_piece(std::move(mesh));
    progress.advance(0.85, "Closing holes");
    if (isolate) {
        close_object(mesh, cut);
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
