#include "core/mesh/asset.h"

#include "core/mesh/simplify.h"
#include "core/mesh/subject.h"

namespace gradina {

Asset build_asset(const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                  const Progress& progress) {
    options.check();
    Subject subject = isolate_subject(field, scene, options.keep_ground, progress.part(0, 0.6));
    Asset asset{.upright_from_region = subject.upright_from_region, .size = subject.size};
    asset.model.mesh =
        options.faces ? simplify(subject.mesh, *options.faces, progress.part(0.6, 1)) : std::move(subject.mesh);
    return asset;
}

}  // namespace gradina
