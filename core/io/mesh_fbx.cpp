// Binary FBX with its maps inside, through Assimp. Assimp's types own what they are given, by `new`.
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Exporter.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/mesh_writers.h"

namespace gradina {
namespace {

template <class Out, class In, class Convert>
Out* new_array(const std::vector<In>& values, const Convert& convert) {
    auto* result = new Out[values.size()];
    std::ranges::transform(values, result, convert);
    return result;
}

aiMesh* new_mesh(const Model& model, const Placement& placement, const std::string& name) {
    const Mesh& mesh = model.mesh;
    const auto converted = [](const Vec3f& v) { return aiVector3D(v.x, v.y, v.z); };
    auto result = std::make_unique<aiMesh>();
    result->mName = name;
    result->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    result->mNumVertices = mesh.positions.size();
    result->mVertices = new_array<aiVector3D>(
        mesh.positions, [&](const Vec3f& p) { return converted(placement.point(p).as<float>()); });
    result->mNormals =
        new_array<aiVector3D>(mesh.normals, [&](const Vec3f& n) { return converted(placement.direction(n)); });
    if (model.textured()) {
        result->mNumUVComponents[0] = 2;
        result->mTextureCoords[0] =
            new_array<aiVector3D>(mesh.uvs, [](const Uv& uv) { return aiVector3D(uv.u, uv.v, 0); });
    } else {
        result->mColors[0] = new_array<aiColor4D>(mesh.colours, [](const Rgba& colour) {
            const Vec3f c = as_vector(colour) / 255.0F;
            return aiColor4D(c.x, c.y, c.z, 1);
        });
    }
    result->mNumFaces = mesh.faces.size();
    result->mFaces = new aiFace[mesh.faces.size()];
    for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
        result->mFaces[i].mNumIndices = 3;
        result->mFaces[i].mIndices = new unsigned[3]{mesh.faces[i][0], mesh.faces[i][1], mesh.faces[i][2]};
    }
    return result.release();
}

void add_material(aiScene& scene, const std::vector<MapFile>& maps, const std::string& name) {
    auto* material = new aiMaterial;
    scene.mMaterials = new aiMaterial*[1]{material};
    scene.mNumMaterials = 1;
    const aiString label(name);
    const aiColor3D white(1, 1, 1);
    material->AddProperty(&label, AI_MATKEY_NAME);
    material->AddProperty(&white, 1, AI_MATKEY_COLOR_DIFFUSE);

    constexpr std::array slots{aiTextureType_DIFFUSE, aiTextureType_NORMALS, aiTextureType_AMBIENT};
    scene.mTextures = new aiTexture*[slots.size()];
    for (const MapFile& map : maps) {
        auto* texture = new aiTexture;
        texture->mFilename = formatted("{}_{}.{}", name, map.role, map.extension);
        texture->mWidth = map.bytes.size();  // with no height, this marks an encoded file
        texture->pcData = new aiTexel[map.bytes.size() / sizeof(aiTexel) + 1];
        std::ranges::copy(map.bytes, reinterpret_cast<char*>(texture->pcData));
        std::ranges::copy(map.extension, texture->achFormatHint);
        material->AddProperty(&texture->mFilename, AI_MATKEY_TEXTURE(slots.at(scene.mNumTextures), 0));
        scene.mTextures[scene.mNumTextures++] = texture;
    }
}

// FBX states its axes and its unit, in centimetres, and importers convert from them.
aiMetadata* new_settings(const Placement& placement) {
    auto* settings = new aiMetadata;
    settings->Add("UpAxis", placement.z_up ? 2 : 1);
    settings->Add("FrontAxis", placement.z_up ? 1 : 2);
    settings->Add("FrontAxisSign", placement.z_up ? -1 : 1);
    settings->Add("UnitScaleFactor", 100 / placement.units_per_metre);
    return settings;
}

}  // namespace

void write_fbx(const std::filesystem::path& path, const Model& model, const Placement& placement) {
    const std::string name = path.stem().string();
    aiScene scene;
    scene.mMetaData = new_settings(placement);
    scene.mMeshes = new aiMesh*[1]{new_mesh(model, placement, name)};
    scene.mNumMeshes = 1;
    add_material(scene, encode_maps(model, placement), name);

    auto* node = new aiNode(name);
    scene.mRootNode = new aiNode;
    scene.mRootNode->addChildren(1, &node);
    node->mMeshes = new unsigned[1]{0};
    node->mNumMeshes = 1;

    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, "fbx", aiProcess_JoinIdenticalVertices);
    if (blob == nullptr) throw Error("Cannot write \"{}\": {}.", path.string(), exporter.GetErrorString());
    write_atomically(path, {static_cast<const char*>(blob->data), blob->size});
}

}  // namespace gradina
