// Binary glTF 2.0. It is written here because Assimp holds a node's place in floats, which lose a far-off origin.

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/mesh_writers.h"
#include "core/scene/geometry_json.h"

namespace gradina {
namespace {

enum Component { unsigned_short = 5123, unsigned_int = 5125, single_float = 5126 };
enum Target { no_target = 0, vertex_buffer = 34962, index_buffer = 34963 };

std::uint16_t linear_from_srgb(std::uint8_t byte) {
    const double value = byte / 255.0;
    return std::lround(65535 * (value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4)));
}

class Document {
public:
    Document(const Model& model, const Placement& placement, const std::string& name) {
        const Mesh& mesh = model.mesh;
        const Vec3d origin = placement.needs_doubles(mesh) ? placement.point(bounds(mesh.positions).centre()) : Vec3d{};
        Json attributes = {{"POSITION", add_positions(mesh, placement, origin)}};
        attributes["NORMAL"] =
            add(mesh.normals, "VEC3", single_float, [&](const Vec3f& n) { return placement.direction(n); });
        Json material = {{"name", name}, {"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.85}}}};
        if (model.textured()) {
            add_texturing(model, placement, attributes, material);
        } else {
            attributes["COLOR_0"] = add_colours(mesh);
        }
        const int view = add_view({reinterpret_cast<const char*>(mesh.faces.data()), mesh.faces.size() * sizeof(Face)},
                                  index_buffer);
        const int indices = add_accessor(view, 3 * mesh.faces.size(), "SCALAR", unsigned_int);

        const Json primitive = {{"attributes", attributes}, {"indices", indices}, {"material", 0}};
        root_["materials"].push_back(material);
        root_["meshes"].push_back({{"name", name}, {"primitives", Json::array({primitive})}});
        root_["nodes"].push_back({{"name", name}, {"mesh", 0}, {"translation", origin}});
        root_["scenes"].push_back({{"nodes", Json::array({0})}});
        root_["buffers"].push_back({{"byteLength", binary_.size()}});
    }

    void write(std::ostream& out) const {
        std::string text = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::size_t total = 28 + text.size() + binary_.size();
        if (total > UINT32_MAX) throw Error("A GLB file holds 4 GB at most: ask for fewer faces, or write a PLY.");
        put(out << "glTF", std::uint32_t{2}, static_cast<std::uint32_t>(total),
            static_cast<std::uint32_t>(text.size()));
        put(out << "JSON" << text, static_cast<std::uint32_t>(binary_.size()), "BIN");
        out << binary_;
    }

private:
    int append(const char* list, Json entry) {
        root_[list].push_back(std::move(entry));
        return static_cast<int>(root_[list].size()) - 1;
    }

    int add_view(std::string_view bytes, Target target) {
        Json view = {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
        if (target != no_target) view["target"] = target;
        binary_ += bytes;
        binary_.resize((binary_.size() + 3) / 4 * 4);
        return append("bufferViews", view);
    }

    int add_accessor(int view, std::size_t count, const char* type, Component component) {
        return append("accessors",
                      {{"bufferView", view}, {"count", count}, {"type", type}, {"componentType", component}});
    }

    template <class T, class Convert>
    int add(const std::vector<T>& values, const char* type, Component component, const Convert& convert) {
        std::string bytes;
        for (const T& value : values) {
            const auto converted = convert(value);
            bytes.append(reinterpret_cast<const char*>(&converted), sizeof converted);
        }
        return add_accessor(add_view(bytes, vertex_buffer), values.size(), type, component);
    }

    int add_positions(const Mesh& mesh, const Placement& placement, const Vec3d& origin) {
        std::vector<Vec3f> placed = mesh.positions;
        for (Vec3f& position : placed) position = (placement.point(position) - origin).as<float>();
        const int accessor = add(placed, "VEC3", single_float, std::identity{});
        const Box box = bounds(placed);
        root_["accessors"].back().update({{"min", box.low}, {"max", box.high}});
        return accessor;
    }

    int add_colours(const Mesh& mesh) {
        const int accessor = add(mesh.colours, "VEC4", unsigned_short, [](const Rgba& c) {
            return std::array<std::uint16_t, 4>{linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b),
                                                65535};
        });
        root_["accessors"].back()["normalized"] = true;
        return accessor;
    }

    Json add_map(const MapFile& map) {
        const char* type = map.extension == "png" ? "image/png" : "image/jpeg";
        const int image =
            append("images", {{"name", map.role}, {"mimeType", type}, {"bufferView", add_view(map.bytes, no_target)}});
        return {{"index", append("textures", {{"source", image}})}};
    }

    // glTF counts v from the top, but its bitangent still points up the picture, so the signs stay.
    void add_texturing(const Model& model, const Placement& placement, Json& attributes, Json& material) {
        attributes["TEXCOORD_0"] =
            add(model.mesh.uvs, "VEC2", single_float, [](const Uv& uv) { return Uv{uv.u, 1 - uv.v}; });
        attributes["TANGENT"] = add(model.mesh.tangents, "VEC4", single_float, [&](const Tangent& tangent) {
            return Tangent{placement.direction(tangent.direction), tangent.sign};
        });
        const std::vector<MapFile> maps = encode_maps(model, placement);
        material["pbrMetallicRoughness"]["baseColorTexture"] = add_map(maps[0]);
        material["normalTexture"] = add_map(maps[1]);
        material["occlusionTexture"] = add_map(maps[2]);
    }

    Json root_ = {{"asset", {{"version", "2.0"}, {"generator", "Gradina"}}}, {"scene", 0}};
    std::string binary_;
};

}  // namespace

void write_glb(const std::filesystem::path& path, const Model& model, const Placement& placement) {
    const Document document(model, placement, path.stem().string());
    write_atomically(path, [&](std::ostream& out) { document.write(out); });
}

}  // namespace gradina
