#include "core/io/transforms.h"

#include <algorithm>

#include "core/io/manifest.h"
#include "core/io/posed_set.h"
#include "core/io/spelling.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int largest_transforms_megabytes = 256;

// Python writes NaN and Infinity bare, which JSON does not allow. They become null.
std::string without_bare_words(std::string_view text) {
    constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
    std::string result;
    for (bool quoted = false; !text.empty();) {
        const auto* word = std::ranges::find_if(words, [&](std::string_view one) { return text.starts_with(one); });
        const bool is_bare = !quoted && word != words.end();
        const std::string_view piece = text.substr(0, is_bare ? word->size() : text[0] == '\\' ? 2 : 1);
        result += is_bare ? "null" : piece;
        quoted = quoted != (piece == "\"");
        text.remove_prefix(piece.size());
    }
    return result;
}

// A frame, with the file's own values standing in for those it lacks.
class Entry {
public:
    Entry(const Json& file, const Json& frame) : file_(file), frame_(frame) {}

    template <class T>
    T get(const char* key, T fallback) const {
        for (const Json* json : {&frame_, &file_}) {
            if (json->contains(key) && !json->at(key).is_null()) return json->at(key).get<T>();
        }
        return fallback;
    }

    [[nodiscard]] double number(const char* key, double fallback = 0) const { return get(key, fallback); }

    [[nodiscard]] std::string path(const char* key) const {
        std::string text = frame_.value(key, "");
        std::ranges::replace(text, '\\', '/');
        return text;
    }

    [[nodiscard]] Rigid camera_from_world() const {
        Rigid world_from_camera;
        for (int row = 0; row < 3; ++row) {
            const auto at = [&](int column) {
                const Json& value = frame_.at("transform_matrix").at(row).at(column);
                return value.is_null() ? std::nan("") : value.get<double>();
            };
            world_from_camera.rotation[row] = {at(0), at(1), at(2)};
            world_from_camera.translation[row] = at(3);
        }
        // Rounded digits or a scaled world leave the axes off unit length, which far from the origin moves the camera.
        const Mat3d axes = transposed(world_from_camera.rotation);
        if (dot(cross(axes.x, axes.y), axes.z) <= 0) return {.translation = {std::nan("")}};
        const Vec3d z = normalized(axes.z);
        const Vec3d x = normalized(cross(axes.y, z));
        world_from_camera.rotation = transposed(Mat3d{x, cross(z, x), z});
        return inverse(world_from_camera * opencv_from_opengl);
    }

private:
    const Json& file_;
    const Json& frame_;
};

Lens read_distortion(const Entry& entry, const fs::path& file) {
    const auto model = entry.get<std::string>("camera_model", "OPENCV");
    constexpr std::array known{"OPENCV", "OPENCV_FISHEYE", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL"};
    if (!std::ranges::contains(known, model)) {
        throw Error("\"{}\": the camera model {:.40} is not supported.", file.string(), model);
    }
    Lens lens{.fisheye = model == "OPENCV_FISHEYE" || entry.get("is_fisheye", false),
              .k = {entry.number("k1"), entry.number("k2"), entry.number("k3"), entry.number("k4")},
              .p = {entry.number("p1"), entry.number("p2")}};
    if (const auto list = entry.get<std::vector<double>>("distortion_params", {}); !list.empty()) {
        lens.k = {list.at(0), list.at(1), list.at(2), list.at(3)};
        lens.p = {list.at(4), list.at(5)};
    }
    if (!lens.fisheye && lens.k[3] != 0) {
        throw Error("\"{}\" gives k4 for a lens that is not a fisheye, and tools differ on its meaning.",
                    file.string());
    }
    return lens;
}

GivenCamera read_camera(const Entry& entry, const fs::path& file) {
    GivenCamera camera{.lens = read_distortion(entry, file), .camera_from_world = entry.camera_from_world()};
    const auto side = [&](const char* key) { return static_cast<int>(std::clamp(entry.number(key), 0.0, 1e6)); };
    Pinhole& pinhole = camera.lens.pinhole;
    pinhole = {side("w"),
               side("h"),
               entry.number("fl_x"),
               0,
               entry.number("cx", side("w") / 2.0),
               entry.number("cy", side("h") / 2.0)};
    if (pinhole.fx == 0) {
        const double angle = entry.number("camera_angle_x");
        if (angle == 0) throw Error("\"{}\" gives neither fl_x nor camera_angle_x.", file.string());
        camera.relative = pinhole.width == 0;
        pinhole.fx = std::max(pinhole.width, 1) / (2 * std::tan(angle / 2));
    }
    pinhole.fy = camera.relative ? pinhole.fx : entry.number("fl_y", pinhole.fx);
    return camera;
}

fs::path with_extension(const fs::path& path, Spellings& spellings) {
    for (const char* extension : {"", ".png", ".jpg", ".jpeg"}) {
        std::error_code ignored;
        if (fs::path whole = spellings.on_disk(path.string() + extension); fs::is_regular_file(whole, ignored))
            return whole;
    }
    return path;
}

// sdfstudio's meta_data.json, in the words of a transforms.json. Its cameras have OpenCV's axes.
Json from_meta_data(const Json& meta) {
    Json json{{"w", meta.value("width", 0)},
              {"h", meta.value("height", 0)},
              {"camera_model", meta.value("camera_model", "OPENCV")}};
    for (const Json& frame : meta.at("frames")) {
        Json pose = frame.at("camtoworld");
        for (Json& row : pose) {
            for (const int column : {1, 2}) {
                if (!row.at(column).is_null()) row[column] = -row[column].get<double>();
            }
        }
        const Json& lens = frame.at("intrinsics");
        json["frames"].push_back(
            {{"file_path", frame.at("rgb_path")},
             {"mask_path", meta.value("has_foreground_mask", false) ? frame.value("foreground_mask", "") : ""},
             {"transform_matrix", pose},
             {"fl_x", lens.at(0).at(0)},
             {"fl_y", lens.at(1).at(1)},
             {"cx", lens.at(0).at(2)},
             {"cy", lens.at(1).at(2)}});
    }
    if (!meta.contains("scene_box")) return json;
    const Json& box = meta["scene_box"];
    const Vec3d low = box.at("aabb").at(0), high = box.at("aabb").at(1);
    json["sphere_center"] = (low + high) / 2.0;
    json["sphere_radius"] = box.value("collider_type", "") == "box" ? length(high - low) / 2 : box.value("radius", 1.0);
    return json;
}

std::optional<Sphere> read_sphere(const Json& json, const fs::path& file) {
    if (!json.contains("sphere_radius") && !json.contains("sphere_center")) return std::nullopt;
    const Sphere sphere{json.value("sphere_center", Vec3d{}), json.value("sphere_radius", 1.0)};
    if (sphere.radius <= 0) throw Error("\"{}\": the bounding sphere's radius must be above zero.", file.string());
    return sphere;
}

// Keys that the tools which write them would act on.
std::vector<std::string> note_unused_keys(const Json& json, const fs::path& file) {
    std::vector<std::string> unused;
    for (const char* key : {"aabb_range", "sk_x", "sk_y", "has_mono_prior", "has_sensor_depth", "has_sparse_sfm_points",
                            "pairs", "worldtogt"}) {
        const Json value = json.value(key, Json());
        if (!value.is_null() && value != Json(0) && value != Json(false)) unused.emplace_back(key);
    }
    if (unused.empty()) return {};
    return {formatted("In \"{}\", these have no effect here: {}.", file.filename().string(), name_list(unused))};
}

PosedSet read_frames(const Json& given, const fs::path& file) {
    const Json& frames = given.at("frames");
    if (frames.size() > most_listed_photos)
        throw Error("\"{}\" lists over {} photos.", file.string(), most_listed_photos);
    const Json json = !frames.empty() && frames.front().contains("camtoworld") ? from_meta_data(given) : given;
    PosedSet set{.files = {file}, .notes = note_unused_keys(given, file), .sphere = read_sphere(json, file)};
    Spellings spellings;
    for (const Json& frame : json.at("frames")) {
        const Entry entry(json, frame);
        const fs::path path = with_extension(file.parent_path() / entry.path("file_path"), spellings);
        const std::string mask = entry.path("mask_path");
        set.photos.push_back({path.filename().string(), path,
                              mask.empty() ? fs::path() : spellings.on_disk(file.parent_path() / mask),
                              read_camera(entry, file)});
    }
    return set;
}

Json lens_keys(const Pinhole& lens) {
    return {{"w", lens.width}, {"h", lens.height}, {"fl_x", lens.fx},
            {"fl_y", lens.fy}, {"cx", lens.cx},    {"cy", lens.cy}};
}

}  // namespace

PosedSet read_transforms(const fs::path& file) {
    try {
        return read_frames(parse_json(without_bare_words(read_file(file, largest_transforms_megabytes)), file), file);
    } catch (const Json::exception& error) {
        const std::string_view why = error.what();
        throw Error("\"{}\" is not a valid transforms file: {:.200}.", file.string(), why.substr(why.find(' ') + 1));
    } catch (const std::out_of_range&) {
        throw Error("\"{}\": distortion_params needs six numbers.", file.string());
    }
}

void write_transforms(const fs::path& path, const std::vector<NamedCamera>& cameras,
                      const std::optional<Sphere>& sphere) {
    Json frames = Json::array();
    for (const auto& [name, camera] : cameras) {
        const auto [r, t] = inverse(camera.camera_from_world) * opencv_from_opengl;
        Json matrix;
        for (int row = 0; row < 3; ++row) matrix.push_back({r[row].x, r[row].y, r[row].z, t[row]});
        matrix.push_back({0.0, 0.0, 0.0, 1.0});
        frames.push_back(lens_keys(camera.lens));
        frames.back().update({{"file_path", name}, {"transform_matrix", matrix}});
    }
    Json json{{"camera_model", "OPENCV"}, {"frames", frames}};
    if (sphere) {
        json.update(
            {{"sphere_center", sphere->centre}, {"sphere_radius", sphere->radius}, {"sk_x", 0.0}, {"sk_y", 0.0}});
        // Neuralangelo knows only one lens for all frames.
        const auto shares_lens = [&](const NamedCamera& other) { return other.camera.lens == cameras[0].camera.lens; };
        if (!cameras.empty() && std::ranges::all_of(cameras, shares_lens))
            json.update(lens_keys(cameras[0].camera.lens));
    }
    write_json(path, json, 2);
}

}  // namespace gradina
