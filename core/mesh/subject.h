// From all that a trained field holds to the subject alone.
#pragma once

#include "core/base/progress.h"
#include "core/mesh/mesh.h"
#include "core/mesh/options.h"
#include "core/scene/scene.h"
#include "core/scene/surface_field.h"

namespace gradina {

struct Subject {
    Mesh mesh;                  // at full detail, with normals and colours
    Rigid upright_from_region;  // z is up, and the origin is under the middle of the subject, level with its base
    Vec3f size{};               // of its box in the upright frame
};

// The result is manifold, and the surface that stays has not moved. Unless its ground is kept, an object is cut from
// the ground and is watertight. Rooms and outdoor scenes stay open. Throws an Error if nothing is left.
//
// A surface that is finer than a face budget can use, or than the memory can hold, is thinned as it is extracted.
Subject isolate_subject(const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                        const Progress& progress);

}  // namespace gradina
