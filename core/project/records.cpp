#include "core/project/records.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/manifest.h"
#include "core/project/names.h"
#include "core/project/snapshot.h"
#include "core/project/work.h"

using nlohmann::json;

namespace {

template <gradina::Named T>
T choice_from(const json& name) {
    const std::optional<T> found = gradina::named<T>(name.get<std::string>());
    if (!found) throw gradina::Error("{} is not one of the choices", name.dump());
    return *found;
}

}  // namespace

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};

// The solve's own file says how a SceneKind and a Region are written there. A second definition for either would be
// merged with that one by the linker, so here they are only ever written as a part of something else.
template <class T>
    requires gradina::Named<T> && (!std::same_as<T, gradina::SceneKind>)
struct nlohmann::adl_serializer<T> {
    static void to_json(json& out, T value) { out = gradina::name_of(value); }
    static void from_json(const json& in, T& value) { value = choice_from<T>(in); }
};

template <>
struct nlohmann::adl_serializer<std::optional<gradina::SceneKind>> {
    using Kind = std::optional<gradina::SceneKind>;
    static void to_json(json& out, const Kind& kind) { out = kind ? json(gradina::name_of(*kind)) : json(); }
    static void from_json(const json& in, Kind& kind) {
        kind = in.is_null() ? Kind() : choice_from<gradina::SceneKind>(in);
    }
};

namespace gradina {

void to_json(json& out, const Framing& framing) {
    const auto write = [](const Region& region) {
        return json{{"region_from_world", region.region_from_world},
                    {"half_size", region.half_size},
                    {"ground", region.ground}};
    };
    out = {{"guessed", write(framing.guessed)},
           {"region", write(framing.region)},
           {"metres_per_unit", framing.metres_per_unit}};
}

void from_json(const json& in, Framing& framing) {
    const auto number = [](const json& value) { return value.get<std::optional<double>>(); };
    const auto read = [&](const json& region) {
        return Region{region.at("region_from_world").get<Rigid>(), region.at("half_size").get<Vec3d>(),
                      number(region.at("ground"))};
    };
    framing = {read(in.at("guessed")), read(in.at("region")), number(in.at("metres_per_unit"))};
}

#define GRADINA_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
GRADINA_RECORD(Trim, from, to)
GRADINA_RECORD(ImportOptions, masks, mask_use, frames, from_seconds, to_seconds, trims, stride)
GRADINA_RECORD(SolveOptions, kind, switched_off, switched_on)
GRADINA_RECORD(TrainOptions, quality, seconds, rays_per_batch, accumulation, method, settings, exchange)
GRADINA_RECORD(SurfaceDetail, resolution, block)
GRADINA_RECORD(ExportOptions, faces, texture_size, detail_levels, frame, preset, keep_ground, metres_per_unit,
               largest_piece)
GRADINA_RECORD(Settings, inputs, importing, solving, framing, training, devices, exporting, bake_onto, meshing)
GRADINA_RECORD(Manifest, format, settings)
GRADINA_RECORD(Fingerprint, stamp, digest)
GRADINA_RECORD(Work, settings, sources, seconds, finished)
GRADINA_RECORD(Sample, end, iterations, seconds, all_reduce_seconds, rays, loss, compute_seconds, exposed_seconds,
               waiting_seconds, host_seconds, bytes_sent, utilisation, readings)
GRADINA_RECORD(Score, end, psnr)
GRADINA_RECORD(Mark, end, label)
GRADINA_RECORD(History, samples, scores, marks, sample_seconds)
GRADINA_RECORD(Preferences, recent, browsed, window_width, window_height, side_width, dock_height, scale)

namespace {

namespace fs = std::filesystem;

constexpr int largest_record_megabytes = 16;

template <class T>
T record_from(const json& record, const fs::path& path) {
    try {
        if (const int format = record.value("format", 0); format > project_format)
            throw Error("it has format {}, so it needs a newer Gradina", format);
        return record.get<T>();
    } catch (const Error& error) {
        throw Error("Cannot use \"{}\": {}.", path.string(), error.what());
    }
}

}  // namespace

template <class T>
T read_record(const fs::path& path) {
    try {
        return record_from<T>(parse_json(read_file(path, largest_record_megabytes), path), path);
    } catch (const json::exception& error) {
        const std::string_view reason = error.what();  // begins with a code in brackets
        throw Error("\"{}\" is damaged: {}.", path.string(), reason.substr(reason.find(' ') + 1));
    }
}

template <class T>
void write_record(const fs::path& path, const T& record) {
    write_json(path, record, 2);
}

template Manifest read_record(const fs::path&);
template Work read_record(const fs::path&);
template History read_record(const fs::path&);
template Preferences read_record(const fs::path&);
template void write_record(const fs::path&, const Manifest&);
template void write_record(const fs::path&, const Work&);
template void write_record(const fs::path&, const History&);
template void write_record(const fs::path&, const Preferences&);

bool operator==(const Settings& a, const Settings& b) { return json(a) == json(b); }

void write_report(const fs::path& path, const Snapshot& snapshot) {
    json report;
    double total = 0;
    for (const Stage stage : stages) {
        report["seconds"][name_of(stage)] = snapshot.status(stage).seconds;
        total += snapshot.status(stage).seconds;
    }
    report["seconds"]["total"] = total;
    if (const auto& solution = snapshot.solution) {
        report["views"] = {{"total", solution->total_views},
                           {"placed", solution->scene.views.size()},
                           {"reprojection_error", solution->reprojection_error},
                           {"scene", name_of(solution->scene.kind)},
                           {"verdict", solution->verdict}};
    }
    if (const TrainTotals& totals = snapshot.totals; totals.iterations > 0) {
        report["train"] = {{"iterations", totals.iterations},
                           {"rays", totals.rays},
                           {"bytes_sent_per_iteration", totals.bytes_sent / totals.iterations},
                           {"progress", totals.progress},
                           {"method", snapshot.settings->training.method},
                           {"devices", snapshot.devices}};
    }
    if (snapshot.written) report["mesh"] = {{"faces", snapshot.written->faces}};
    write_json(path, report, 2);
}

}  // namespace gradina
