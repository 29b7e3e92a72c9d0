#include "core/mesh/options.h"

#include <cmath>

#include "core/base/error.h"

namespace gradina {

void ExportOptions::check() const {
    if (faces && *faces < least_faces) throw Error("A mesh needs {} faces or more, not {}.", least_faces, *faces);
    if (texture_size != 0 && (texture_size < least_texture_size || texture_size > most_texture_size)) {
        throw Error("A texture's side must be from {} to {} pixels, or 0 for none, not {}.", least_texture_size,
                    most_texture_size, texture_size);
    }
    if (detail_levels < 0 || detail_levels > most_detail_levels) {
        throw Error("There can be 0 to {} levels of detail, not {}.", most_detail_levels, detail_levels);
    }
    if (metres_per_unit && (*metres_per_unit <= 0 || !std::isfinite(*metres_per_unit))) {
        throw Error("The true size must be a positive number, not {}.", *metres_per_unit);
    }
}

}  // namespace gradina
