#include "core/solve/colmap_input.h"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/math/quaternion.h"

namespace gradina {
namespace {

class Database {
public:
    explicit Database(const std::filesystem::path& file) : file_(file) {
        sqlite3* handle = nullptr;
        const int status = sqlite3_open(std::filesystem::absolute(file).c_str(), &handle);
        handle_.reset(handle);
        check(status);
    }

    // A "?" in the statement stands for the bytes of `blob`.
    template <class Blob = std::vector<char>>
    void run(const std::string& sql, const Blob& blob = {}) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
        if (!blob.empty()) sqlite3_bind_blob64(statement, 1, blob.data(), blob.size() * sizeof blob[0], SQLITE_STATIC);
        sqlite3_step(statement);
        check(sqlite3_finalize(statement));
    }

private:
    void check(int status) const {
        if (status != SQLITE_OK) throw Error("Cannot write \"{}\": {}.", file_.string(), sqlite3_errmsg(handle_.get()));
    }

    std::filesystem::path file_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

}  // namespace

void fill_database(const std::filesystem::path& file, const Bundle& bundle, const std::vector<Track>& tracks) {
    constexpr std::size_t reach = 8;  // sightings this far apart in a track count as matched, for wide first pairs
    std::vector<std::vector<std::array<float, 2>>> keypoints(bundle.shots.size());
    std::map<std::int64_t, std::vector<std::array<std::uint32_t, 2>>> matches;
    for (const Track& track : tracks) {
        const std::vector<Sighting>& seen = track.sightings;
        const auto index = [&](std::size_t i) {
            return static_cast<std::uint32_t>(keypoints[seen[i].frame].size() - 1);
        };
        for (std::size_t b = 0; b < seen.size(); ++b) {
            keypoints[seen[b].frame].push_back(
                {static_cast<float>(seen[b].pixel.x), static_cast<float>(seen[b].pixel.y)});
            for (std::size_t a = b - std::min(b, reach); a < b; ++a) {
                matches[(seen[a].frame + 1LL) * INT32_MAX + seen[b].frame + 1].push_back({index(a), index(b)});
            }
        }
    }

    constexpr int simple_radial = 2;
    constexpr int simple_radial_fisheye = 8;
    constexpr int uncalibrated = 3;
    Database database(file);
    database.run("BEGIN");
    for (std::size_t i = 0; i < bundle.lenses.size(); ++i) {
        const Pinhole& lens = bundle.lenses[i].pinhole;
        database.run(
            formatted("INSERT INTO cameras VALUES ({}, {}, {}, {}, ?, 1)", i + 1,
                      bundle.lenses[i].fisheye ? simple_radial_fisheye : simple_radial, lens.width, lens.height),
            std::array{lens.fx, lens.cx, lens.cy, bundle.lenses[i].k[0]});
    }
    for (std::size_t i = 0; i < bundle.shots.size(); ++i) {
        database.run(formatted("INSERT INTO images VALUES ({}, '{}', {})", i + 1, i, bundle.shots[i].lens + 1));
        database.run(formatted("INSERT INTO keypoints VALUES ({}, {}, 2, ?)", i + 1, keypoints[i].size()),
                     keypoints[i]);
    }
    for (const auto& [pair, list] : matches) {
        database.run(
            formatted("INSERT INTO two_view_geometries (pair_id, rows, cols, data, config) VALUES ({}, {}, 2, ?, {})",
                      pair, list.size(), uncalibrated),
            list);
    }
    database.run("COMMIT");
}

void write_text_model(const std::filesystem::path& folder, const Bundle& bundle) {
    std::string cameras, images, points;
    for (std::size_t i = 0; i < bundle.lenses.size(); ++i) {
        const auto& [width, height, focal, unused, cx, cy] = bundle.lenses[i].pinhole;
        cameras +=
            formatted("{} {} {} {} {} {} {} {} {}\n", i + 1, bundle.lenses[i].fisheye ? "RADIAL_FISHEYE" : "RADIAL",
                      width, height, focal, cx, cy, bundle.lenses[i].k[0], bundle.lenses[i].k[1]);
    }
    std::vector<std::string> sightings(bundle.shots.size());
    std::vector<int> counts(bundle.shots.size());
    for (std::size_t i = 0; i < bundle.points.size(); ++i) {
        const auto& [x, y, z] = bundle.points[i].position;
        points += formatted("{} {} {} {} 0 0 0 0", i + 1, x, y, z);
        for (const auto& [frame, pixel] : bundle.points[i].sightings) {
            sightings[frame] += formatted("{:.3f} {:.3f} {} ", pixel.x, pixel.y, i + 1);
            points += formatted(" {} {}", frame + 1, counts[frame]++);
        }
        points += '\n';
    }
    for (std::size_t i = 0; i < bundle.shots.size(); ++i) {
        if (!bundle.shots[i].camera_from_world) continue;
        const auto& [rotation, t] = *bundle.shots[i].camera_from_world;
        const auto [w, x, y, z] = quaternion_of(rotation);
        images += formatted("{} {} {} {} {} {} {} {} {} {}\n{}\n", i + 1, w, x, y, z, t.x, t.y, t.z,
                            bundle.shots[i].lens + 1, i, sightings[i]);
    }
    write_atomically(folder / "cameras.txt", cameras);
    write_atomically(folder / "images.txt", images);
    write_atomically(folder / "points3D.txt", points);
}

}  // namespace gradina
