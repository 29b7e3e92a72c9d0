#include "core/mesh/asset.h"

#include "core/mesh/atlas.h"
#include "core/mesh/bake.h"
#include "core/mesh/simplify.h"
#include "core/mesh/subject.h"

namespace gradina {
namespace {

Model textured(const Baker& baker, const Mesh& mesh, int texture_size, const Progress& progress) {
    if (texture_size == 0) return {mesh};
    return baker.bake(unwrap(mesh, texture_size, progress.part(0, 0.3)), texture_size, progress.part(0.3, 1));
}

}  // namespace

Asset build_asset(const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                  const Progress& progress) {
    options.check();
    const bool with_maps = options.texture_size > 0;
    const Progress shaping = progress.part(0, with_maps ? 0.45 : 1);
    const double main_end = options.detail_levels > 0 ? 0.8 : 1;

    Subject subject = isolate_subject(field, scene, options, shaping.part(0, 0.25));
    Asset asset{.upright_from_region = subject.upright_from_region, .size = subject.size};
    const Baker baker(std::move(subject.mesh), scene, with_maps, shaping.part(0.25, 0.85));
    Mesh mesh = options.faces ? simplify(baker.full(), *options.faces, shaping.part(0.85, 1)) : baker.full();
    const Progress texturing = progress.part(with_maps ? 0.45 : 1, 1);
    asset.model = textured(baker, mesh, options.texture_size, texturing.part(0, main_end));

    for (int level = 1; level <= options.detail_levels; ++level) {
        const Progress part = texturing.part(main_end, 1)
                                  .part((level - 1.0) / options.detail_levels, 1.0 * level / options.detail_levels);
        mesh = simplify(mesh, std::max<std::size_t>(mesh.faces.size() / 2, least_faces), part.part(0, 0.1));
        const int size = std::max(options.texture_size >> level, std::min(options.texture_size, 512));
        asset.detail_levels.push_back(textured(baker, mesh, size, part.part(0.1, 1)));
    }
    return asset;
}

}  // namespace gradina
