// NeuS and IDR keep each view's projection matrix as "world_mat_N" in a NumPy archive.
#include <zip.h>

#include <cstring>
#include <memory>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/io/posed_set.h"

namespace gradina {
namespace {

using Projection = std::array<std::array<double, 4>, 3>;

// Empty if the archive has no such member. A matrix is far smaller than the most that is read.
std::string read_member(zip_t* archive, const std::string& name) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen(archive, name.c_str(), 0), zip_fclose);
    std::string bytes(4096, '\0');
    bytes.resize(member ? std::max<zip_int64_t>(0, zip_fread(member.get(), bytes.data(), bytes.size())) : 0);
    return bytes;
}

template <class T>
double element(std::string_view data, int index) {
    T value{};
    std::memcpy(&value, data.data() + index * sizeof value, sizeof value);
    return value;
}

// A .npy file is a line that describes the array, then its elements.
std::optional<Projection> parse_matrix(std::string_view bytes) {
    const std::string_view header = bytes.substr(0, bytes.find('\n', 10));
    const std::string_view data = bytes.substr(std::min(bytes.size(), header.size() + 1));
    const int rows = header.contains("(4, 4)") ? 4 : header.contains("(3, 4)") ? 3 : 0;
    const std::size_t size = header.contains("<f8") ? 8 : header.contains("<f4") ? 4 : 0;
    if (data.empty() || data.size() != size * rows * 4) return std::nullopt;
    Projection matrix{};
    for (int i = 0; i < 12; ++i) {
        const int index = header.contains("'fortran_order': True") ? i % 4 * rows + i / 4 : i;
        matrix[i / 4][i % 4] = size == 8 ? element<double>(data, index) : element<float>(data, index);
    }
    return matrix;
}

// Splits K [R | t] by Gram-Schmidt from the last row up. These matrices put the first pixel's centre at 0.
GivenCamera decompose(const Projection& p) {
    const auto row = [&](int i) { return Vec3d{p[i][0], p[i][1], p[i][2]}; };
    const double scale = std::copysign(1 / length(row(2)), dot(cross(row(0), row(1)), row(2)));
    const Vec3d z = row(2) * scale;
    const double cx = dot(row(0), z) * scale;
    const double cy = dot(row(1), z) * scale;
    const Vec3d y = normalized(row(1) * scale - z * cy);
    const Vec3d x = cross(y, z);
    const Pinhole lens{0, 0, dot(row(0), x) * scale, dot(row(1), y) * scale, cx + 0.5, cy + 0.5};
    const double tz = p[2][3] * scale;
    const double ty = (p[1][3] * scale - cy * tz) / lens.fy;
    const double tx = (p[0][3] * scale - cx * tz - dot(row(0), y) * scale * ty) / lens.fx;
    return {.lens = {lens}, .camera_from_world = {{x, y, z}, {tx, ty, tz}}};
}

}  // namespace

PosedSet read_neus(const std::filesystem::path& file, std::vector<SourcePhoto> photos) {
    const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(file.c_str(), ZIP_RDONLY, nullptr),
                                                                 zip_discard);
    if (!archive) throw Error("\"{}\" is damaged, or is not a NumPy archive.", file.string());
    const auto member = [&](std::size_t i) { return read_member(archive.get(), formatted("world_mat_{}.npy", i)); };
    if (!member(photos.size()).empty()) {
        throw Error("\"{}\" has more cameras than the {} photos, so they cannot be paired.", file.string(),
                    photos.size());
    }
    for (std::size_t i = 0; i < photos.size(); ++i) {
        const std::optional<Projection> matrix = parse_matrix(member(i));
        if (!matrix) throw Error("\"{}\" has no matrix world_mat_{} for \"{}\".", file.string(), i, photos[i].name);
        photos[i].camera = decompose(*matrix);
    }
    return {std::move(photos), {file}};
}

}  // namespace gradina
