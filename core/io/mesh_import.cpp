#include "core/io/mesh_import.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/mesh_frame.h"
#include "core/mesh/bake.h"
#include "core/mesh/subject.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int largest_mesh_megabytes = 1024;
constexpr double most_misfit = 0.15;

void append(Mesh& mesh, const aiMesh& part, const fs::path& path) {
    if (!part.HasTextureCoords(0)) {
        throw Error("\"{}\" has faces without UVs: unwrap the whole mesh, and save it with its UVs.", path.string());
    }
    const auto converted = [](const aiVector3D& v) { return Vec3f{v.x, v.y, v.z}; };
    const std::uint32_t first = mesh.positions.size();
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
        const aiVector3D& uv = part.mTextureCoords[0][i];
        const bool in_tile = std::abs(uv.x - 0.5F) < 0.501F && std::abs(uv.y - 0.5F) < 0.501F;
        if (!in_tile) {
            throw Error("\"{}\" has UVs outside 0 to 1: pack them into one tile.", path.string());
        }
        mesh.positions.push_back(converted(part.mVertices[i]));
        mesh.normals.push_back(unit_or_up(converted(part.mNormals[i])));
        mesh.uvs.push_back({uv.x, uv.y});
        if (!std::isfinite(length(mesh.positions.back())))
            throw Error("\"{}\" has a vertex that is not a number.", path.string());
    }
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
        mesh.faces.push_back({first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
    }
}

// Each `file_from_region` of an export, and what passing through another program's axes and units makes of it.
std::vector<Similarity> likely_frames(const Asset& asset, const Region& region, const ExportOptions& options) {
    ExportOptions printed = options, plain = options, input = options;
    printed.preset = ExportPreset::print;
    plain.preset = ExportPreset::blender;
    printed.frame = plain.frame = ExportFrame::upright;
    input.frame = ExportFrame::input;
    std::vector<Similarity> frames;
    for (const ExportOptions& origin : {plain, printed, input}) {
        const Similarity exported = placement_of(asset, region, MeshFormat::glb, origin).file_from_region;
        for (const Mat3d& axes : {Mat3d::identity(), y_up_from_z_up, transposed(y_up_from_z_up)}) {
            for (const double units : {1, 100, 1000}) frames.push_back(Similarity{axes, {}, units} * exported);
        }
    }
    return frames;
}

void move_into(Mesh& mesh, const Similarity& target_from_source) {
    for (Vec3f& point : mesh.positions) point = (target_from_source * point.as<double>()).as<float>();
    for (Vec3f& normal : mesh.normals) normal = target_from_source.rotation.as<float>() * normal;
}

void move_onto(Mesh& remade, const Box& subject, std::span<const Similarity> frames) {
    const auto misfit = [&](const Similarity& file_from_region) {
        Mesh moved{remade.positions};
        move_into(moved, inverse(file_from_region));
        const Box box = bounds(moved.positions);
        return (length(box.low - subject.low) + length(box.high - subject.high)) / length(subject.size());
    };
    const Similarity best = std::ranges::min(frames, {}, misfit);
    if (!(misfit(best) < most_misfit)) {
        throw Error(
            "The mesh to bake onto does not lie on the subject: keep the place, turn and size that it was exported "
            "with.");
    }
    move_into(remade, inverse(best));
}

}  // namespace

Mesh read_mesh_with_uvs(const fs::path& path) {
    mesh_format_of(path);
    size_within(path, largest_mesh_megabytes);

    Assimp::Importer importer;
    importer.SetPropertyInteger(AI_CONFIG_PP_SBP_REMOVE, aiPrimitiveType_POINT | aiPrimitiveType_LINE);
    const aiScene* scene = importer.ReadFile(
        path.string(), aiProcess_ValidateDataStructure | aiProcess_PreTransformVertices | aiProcess_Triangulate |
                           aiProcess_SortByPType | aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices);
    if (scene == nullptr) throw Error("Cannot read the mesh \"{}\": {}", path.string(), importer.GetErrorString());
    Mesh mesh;
    for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) append(mesh, *part, path);
    if (mesh.faces.empty()) throw Error("\"{}\" has no faces.", path.string());
    return mesh;
}

Asset bake_onto(Mesh remade, const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                const Progress& progress) {
    options.check();
    if (options.texture_size == 0)
        throw Error("Baking onto a mesh needs a texture: give a size, and export as GLB, OBJ or FBX.");
    Subject subject = isolate_subject(field, scene, options, progress.part(0, 0.15));
    Asset asset{.upright_from_region = subject.upright_from_region, .size = subject.size};
    move_onto(remade, bounds(subject.mesh.positions), likely_frames(asset, scene.region, options));
    const Baker baker(std::move(subject.mesh), scene, true, progress.part(0.15, 0.5));
    asset.model = baker.bake(std::move(remade), options.texture_size, progress.part(0.5, 1));
    return asset;
}

}  // namespace gradina
