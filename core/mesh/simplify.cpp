// Quadric edge collapse, by meshoptimizer.
#include "core/mesh/simplify.h"

#include <meshoptimizer.h>

#include <cfloat>

#include "core/base/error.h"
#include "core/mesh/parallel.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr std::size_t block_faces = 1 << 16;  // fits the cache, and bounds the memory
constexpr std::size_t block_reduction = 3;
constexpr std::string_view simplifying = "Simplifying";

std::vector<Face> collapse(const Mesh& mesh, std::span<const Face> faces, std::size_t target, unsigned options) {
    std::vector<Face> result(faces.size());
    const std::size_t indices =
        meshopt_simplify(result.data()->data(), faces.data()->data(), 3 * faces.size(), &mesh.positions.data()->x,
                         mesh.positions.size(), sizeof(Vec3f), 3 * target, FLT_MAX, options);
    result.resize(indices / 3);
    result.shrink_to_fit();
    return result;
}

// Every block loses the same share of its faces, which does no harm while the budget is still far off.
std::vector<Face> thin_in_blocks(const Mesh& mesh, std::span<const Face> faces, const Progress& progress) {
    std::vector<std::vector<Face>> blocks((faces.size() + block_faces - 1) / block_faces);
    for_each_item(blocks.size(), progress, simplifying, [&](std::size_t block) {
        const auto run = faces.subspan(block * block_faces, std::min(block_faces, faces.size() - block * block_faces));
        blocks[block] =
            collapse(mesh, run, run.size() / block_reduction, meshopt_SimplifyLockBorder | meshopt_SimplifySparse);
    });
    std::vector<Face> result;
    for (const std::vector<Face>& block : blocks) result.insert(result.end(), block.begin(), block.end());
    return result;
}

}  // namespace

Mesh thin_evenly(const Mesh& mesh, double share) {
    if (mesh.faces.empty()) return mesh;
    const auto target = static_cast<std::size_t>(share * mesh.faces.size());
    return with_faces(mesh,
                      collapse(mesh, mesh.faces, target, meshopt_SimplifyLockBorder | meshopt_SimplifyRegularize));
}

Mesh simplify(const Mesh& mesh, std::size_t faces, const Progress& progress) {
    const auto is_far_off = [&](const Mesh& m) {
        return m.faces.size() > std::max(3 * block_reduction * faces, 2 * block_faces);
    };
    Mesh result =
        with_faces(mesh, is_far_off(mesh) ? thin_in_blocks(mesh, mesh.faces, progress.part(0, 0.6)) : mesh.faces);
    for (std::size_t before = mesh.faces.size(); result.faces.size() > faces;) {
        // Collapses can pinch the surface, and pinched vertices then stay put until they are split.
        make_manifold(result);
        progress.advance(0.6, simplifying);
        const bool in_blocks = is_far_off(result) && result.faces.size() < before / 2;
        before = result.faces.size();
        result.faces = in_blocks ? thin_in_blocks(result, result.faces, progress.part(0.6, 0.6))
                                 : collapse(result, result.faces, faces, 0);
        if (result.faces.size() == before && before > faces) {
            throw Error("This surface cannot be made of {} faces: allow {} or more.", faces, before);
        }
    }
    make_manifold(result);
    compute_normals(result);
    return result;
}

}  // namespace gradina
