#include "core/io/mesh_export.h"

#include <gmock/gmock.h>

#include <cstring>
#include <sstream>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/mesh_cameras.h"
#include "core/io/mesh_import.h"
#include "core/io/picture.h"
#include "core/io/posed_set.h"
#include "tests/support/known_field.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/temp_folder.h"
#include "tests/support/texture_checks.h"

namespace gradina {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T>
T value_at(const std::string& bytes, std::size_t offset) {
    T value{};
    std::memcpy(&value, &bytes.at(offset + sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
}

Mesh read_stl(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    Mesh mesh;
    for (std::uint32_t face = 0; face < value_at<std::uint32_t>(bytes, 80); ++face) {
        for (int k = 1; k <= 3; ++k) mesh.positions.push_back(value_at<Vec3f>(bytes, 84 + 50 * face + 12 * k));
        mesh.faces.push_back({3 * face, 3 * face + 1, 3 * face + 2});
    }
    return mesh;
}

class MeshExport : public testing::Test {
protected:
    static constexpr ExportOptions small{.faces = 1500, .texture_size = 256};

    struct Work {
        Scene scene = synthetic::make_scene({.width = 80, .height = 60, .samples = 1});
        SurfaceField field = field_of(solid_of(synthetic::Shape::figure, scene.region), scene.region, 0.025F);
        Asset asset = build_asset(field, scene, small, {});
    };
    static const Work& work() {
        static const Work done;
        return done;
    }

    ExportResult write(const std::string& name, const ExportOptions& options = {}) {
        return write_asset(work().asset, region, folder / name, options);
    }

    // The farthest that a file's vertex above the base is from the true shape, once taken back to the world.
    static float worst_error(const Mesh& mesh, const Similarity& mesh_from_world) {
        float worst = 0;
        for (const Vec3f& vertex : mesh.positions) {
            const Vec3f point = (inverse(mesh_from_world) * vertex.as<double>()).as<float>();
            if (point.z > 0.05F) worst = std::max(worst, std::abs(distance(synthetic::Shape::figure, point)));
        }
        return worst;
    }

    TempFolder folder;
    Region region = work().scene.region;
};

TEST_F(MeshExport, EveryPresetIsUprightOutwardUnmirroredAndAtTrueSize) {
    struct Case {
        const char* name;
        ExportPreset preset;
        int up;
        double units_per_metre;
    };
    using enum ExportPreset;
    for (const auto& [name, preset, up, units] :
         {Case{"a.glb", blender, 1, 1}, Case{"b.GLB", unreal, 1, 1}, Case{"c.obj", blender, 1, 1},
          Case{"d.obj", unreal, 2, 100}, Case{"e.obj", unity, 1, 1}, Case{"f.stl", print, 2, 1000},
          Case{"g.stl", blender, 2, 1}}) {
        SCOPED_TRACE(name);
        const ExportResult result = write(name, {.preset = preset, .metres_per_unit = 0.2});
        const Mesh mesh =
            std::string_view(name).ends_with("stl") ? read_stl(folder / name) : read_mesh_with_uvs(folder / name);
        EXPECT_EQ(mesh.faces.size(), result.faces);
        EXPECT_TRUE(flaws_of(mesh).watertight());
        EXPECT_GT(volume_of(mesh), 0);
        EXPECT_LT(worst_error(mesh, result.mesh_from_world), 0.01);
        const Box box = bounds(mesh.positions);
        EXPECT_NEAR(box.low[up] / units, 0, 1e-4);
        EXPECT_NEAR(box.centre().x / units, 0, 1e-3);
        EXPECT_NEAR(box.high[up] / units, 0.2 * 0.945, 2e-3);
    }
}

TEST_F(MeshExport, FbxStatesItsAxesAndHoldsItsMaps) {
    write("blender.fbx");
    write("unreal.fbx", {.preset = ExportPreset::unreal});
    const Mesh blender = read_mesh_with_uvs(folder / "blender.fbx"), unreal = read_mesh_with_uvs(folder / "unreal.fbx");
    EXPECT_LT(length(bounds(blender.positions).high * 100.0F - bounds(unreal.positions).high), 0.01);  // both y up
    EXPECT_GT(volume_of(unreal), 0);
    for (const char* picture : {"JFIF", "IHDR"}) EXPECT_TRUE(read_file(folder / "unreal.fbx").contains(picture));
}

TEST_F(MeshExport, AGlbsMaterialIsMattAndWiredToItsMaps) {
    write("a.glb");
    const std::string glb = read_file(folder / "a.glb");
    const std::string text = glb.substr(20, value_at<std::uint32_t>(glb, 12));
    for (const char* part :
         {R"("baseColorTexture":{"index":0})", R"("normalTexture":{"index":1})", R"("occlusionTexture":{"index":2})",
          R"("metallicFactor":0)", R"("material":0)", "TANGENT"})
        EXPECT_THAT(text, HasSubstr(part));
}

TEST_F(MeshExport, UnrealGetsAnInvertedGreen) {
    write("up.obj");
    write("down.obj", {.preset = ExportPreset::unreal});
    const Image up = read_image(folder / "up_normal.png"), down = read_image(folder / "down_normal.png");
    EXPECT_EQ(up.pixels, work().asset.model.normal.pixels);
    EXPECT_TRUE(
        std::ranges::equal(up.pixels, down.pixels, [](Rgba a, Rgba b) { return a.r == b.r && a.g + b.g == 255; }));
}

TEST_F(MeshExport, AnObjNamesItsMaterialAndMapsWhateverItIsCalled) {
    write("-é #1 {}.obj");
    EXPECT_THAT(read_file(folder / "-é #1 {}.obj"), HasSubstr("\nmtllib _-é _1 {}.mtl\n"));
    EXPECT_THAT(read_file(folder / "_-é _1 {}.mtl"), HasSubstr("\nmap_Kd _-é _1 {}_colour.jpg\n"));
    EXPECT_EQ(read_image(folder / "_-é _1 {}_colour.jpg").width, 256);
}

TEST_F(MeshExport, AnObjThatCannotBeWrittenWholeReplacesNothing) {
    write_atomically(folder / "a.obj", "old");
    write_atomically(folder / "a_colour.jpg", "old");
    std::filesystem::create_directory(folder / "a.mtl");
    EXPECT_THROW(write("a.obj"), Error);
    EXPECT_EQ(read_file(folder / "a.obj") + read_file(folder / "a_colour.jpg"), "oldold");
}

TEST_F(MeshExport, CoordinatesInTheMillionsKeepTheirPrecision) {
    region.region_from_world.translation = {-4.2e6, 5.1e6, -300};
    const Vec3d first = inverse(region.region_from_world) * work().asset.model.mesh.positions[0].as<double>();
    const ExportOptions input{.frame = ExportFrame::input};

    write("far.ply", input);
    const std::string ply = read_file(folder / "far.ply");
    EXPECT_LT(length(value_at<Vec3d>(ply, ply.find("end_header\n") + 11) - first), 1e-7);

    write("far.obj", input);
    const std::string obj = read_file(folder / "far.obj");
    Vec3d read{};
    std::istringstream(obj.substr(obj.find("\nv ") + 3)) >> read.x >> read.y >> read.z;
    EXPECT_LT(length(read - first), 1e-6);

    write("far.glb", input);
    const std::string glb = read_file(folder / "far.glb");
    EXPECT_THAT(glb.substr(20, value_at<std::uint32_t>(glb, 12)),
                testing::ContainsRegex(R"("translation":\[-?[0-9]{7}\.[0-9]{5})"));
    EXPECT_THAT([&] { write("far.stl", input); }, ThrowsMessage<Error>(HasSubstr("too far")));
}

TEST_F(MeshExport, MapsCarryNoMetadata) {
    write("a.glb");
    for (const char* marker : {"Exif", "eXIf", "tEXt", "xmpmeta"})
        EXPECT_FALSE(read_file(folder / "a.glb").contains(marker));
}

TEST_F(MeshExport, RefusesBadRequestsBeforeAnyWork) {
    EXPECT_THAT([&] { check_export(folder / "a.usd", {}); }, ThrowsMessage<Error>(HasSubstr(".glb, .obj")));
    EXPECT_THROW(check_export(folder / "missing" / "a.glb", {}), Error);
    EXPECT_THROW(check_export(folder / "a.glb", {.texture_size = 16384}), Error);
    EXPECT_THROW(check_export(folder / "a.glb", {.faces = 0}), Error);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(MeshExport, LevelsOfDetailGoBesideTheFile) {
    const ExportOptions options = options_for("a.stl", {.faces = 1000, .detail_levels = 1});
    write_asset(build_asset(work().field, work().scene, options, {}), region, folder / "a.stl", options);
    EXPECT_NEAR(read_stl(folder / "a_LOD1.stl").faces.size(), 500, 4);
}

TEST_F(MeshExport, CamerasSeeTheMeshAsTheySawTheWorld) {
    const Scene& scene = work().scene;
    const Similarity mesh_from_world = write("a.obj", {.preset = ExportPreset::unreal}).mesh_from_world;
    write_colmap_model(folder / "sparse", scene, mesh_from_world);
    const PosedSet set = read_colmap_model(folder / "sparse");
    ASSERT_EQ(set.photos.size(), scene.views.size());
    const Vec3d point{0.1, -0.2, 0.6};
    for (const SourcePhoto& photo : set.photos) {
        const Camera& camera = std::ranges::find(scene.views, photo.name, &View::name)->camera;
        const Vec3d seen = photo.camera->camera_from_world * (mesh_from_world * point);
        EXPECT_LT(length(seen / mesh_from_world.scale - camera.camera_from_world * point), 1e-9);
    }
}

TEST_F(MeshExport, BakesOntoARemadeMeshWithItsOwnMirroredUvs) {
    Asset remade = build_asset(work().field, work().scene, {.faces = 500, .texture_size = 256}, {});
    const Model plain = remade.model;
    for (Uv& uv : remade.model.mesh.uvs) std::swap(uv.u, uv.v);
    for (const char* name : {"remade.obj", "remade.fbx", "remade.glb"}) {
        SCOPED_TRACE(name);
        write_asset(remade, region, folder / name, {.preset = ExportPreset::unreal});
        const Model model = bake_onto(read_mesh_with_uvs(folder / name), work().field, work().scene, small, {}).model;
        ASSERT_EQ(model.mesh.faces.size(), plain.mesh.faces.size());
        float colour_error = 0, normal_error = 0;
        for (std::size_t i = 0; i < model.mesh.faces.size(); ++i) {
            const Face &ours = model.mesh.faces[i], &theirs = plain.mesh.faces[i];
            ASSERT_NEAR(model.mesh.uvs[ours[0]].u, plain.mesh.uvs[theirs[0]].v, 1e-6);
            colour_error += length(map_at(model.colour, model.mesh, ours) - map_at(plain.colour, plain.mesh, theirs));
            normal_error += length(shading_normal(model, ours) - shading_normal(plain, theirs));
        }
        EXPECT_LT(colour_error / model.mesh.faces.size(), 1);
        EXPECT_LT(normal_error / model.mesh.faces.size(), 0.02);
    }
}

TEST_F(MeshExport, NamesWhatIsWrongWithARemadeMesh) {
    const auto bake = [&](const std::string& text) {
        write_atomically(folder / "remade.obj", "v 7 0 0\nv 8 0 0\nv 7 1 0\n" + text);
        bake_onto(read_mesh_with_uvs(folder / "remade.obj"), work().field, work().scene, small, {});
    };
    EXPECT_THAT([&] { bake("f 1 2 3\n"); }, ThrowsMessage<Error>(HasSubstr("without UVs")));
    EXPECT_THAT([&] { bake("vt 1.5 0\nf 1/1 2/1 3/1\n"); }, ThrowsMessage<Error>(HasSubstr("one tile")));
    EXPECT_THAT([&] { bake("vt 0 0\nf 1/1 2/1 9/1\n"); }, ThrowsMessage<Error>(HasSubstr("Cannot read")));
    EXPECT_THAT([&] { bake("vt 0 0\nf 1/1 2/1 3/1\n"); }, ThrowsMessage<Error>(HasSubstr("does not lie on")));
}

}  // namespace
}  // namespace gradina
