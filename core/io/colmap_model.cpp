// COLMAP's sparse models. Its images files give each photo's whole pose, so rigs and frames need not be read.
#include <algorithm>
#include <charconv>
#include <map>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/posed_set.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int largest_model_megabytes = 4096;

struct CameraModel {
    std::string_view name;
    std::string_view parameters;  // f: both focal lengths, x y: each, u v: centre, digits: k, p q: tangential
    bool fisheye = false;
};

// In the order of COLMAP's numbers for them. Those with no parameters are not supported.
constexpr std::array<CameraModel, 12> camera_models{{{"SIMPLE_PINHOLE", "fuv"},
                                                     {"PINHOLE", "xyuv"},
                                                     {"SIMPLE_RADIAL", "fuv0"},
                                                     {"RADIAL", "fuv01"},
                                                     {"OPENCV", "xyuv01pq"},
                                                     {"OPENCV_FISHEYE", "xyuv0123", true},
                                                     {"FULL_OPENCV", "xyuv01pq2345"},
                                                     {"FOV", ""},
                                                     {"SIMPLE_RADIAL_FISHEYE", "fuv0", true},
                                                     {"RADIAL_FISHEYE", "fuv01", true},
                                                     {"THIN_PRISM_FISHEYE", ""},
                                                     {"RAD_TAN_THIN_PRISM_FISHEYE", ""}}};

class TextRecords {
public:
    explicit TextRecords(const fs::path& path)
        : path_(path), text_(read_file(path, largest_model_megabytes)), rest_(text_) {
        if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    }

    bool next() {
        do {
            if (rest_.empty()) return false;
            take_line();
        } while (line_.empty() || line_.starts_with('#'));
        return true;
    }

    template <class T>
    T read() {
        const std::string_view text = word();
        T value{};
        const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
        if (text.empty()) fail("the line ends too soon");
        if (status != std::errc{} || end != text.end())
            fail(formatted("\"{:.40}\" is not a number that fits there", text));
        return value;
    }

    std::string model_name() { return std::string(word()); }
    std::string photo_name() { return std::string(line_); }

    void end_camera() const {
        if (!line_.empty()) fail("the camera has more parameters than its model");
    }

    // The line of points may be empty, and is then often lost. It holds only numbers, which no photo's line does.
    void end_photo() {
        const std::string_view following = rest_.substr(0, rest_.find('\n'));
        if (following.find_first_not_of("0123456789+-.eE \t\r") == std::string_view::npos) take_line();
    }

    [[noreturn]] void fail(std::string_view why) const {
        throw Error("\"{}\", line {}: {}.", path_.string(), number_, why);
    }

private:
    static constexpr std::string_view blank = " \t\r";

    void take_line() {
        line_ = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
        line_ = line_.substr(0, line_.find_last_not_of(blank) + 1);
        skip_blanks();
        ++number_;
    }

    void skip_blanks() { line_.remove_prefix(std::min(line_.size(), line_.find_first_not_of(blank))); }

    std::string_view word() {
        const std::string_view result = line_.substr(0, line_.find_first_of(blank));
        line_.remove_prefix(result.size());
        skip_blanks();
        return result;
    }

    fs::path path_;
    std::string text_;
    std::string_view rest_;
    std::string_view line_;
    int number_ = 0;
};

class BinaryRecords {
public:
    explicit BinaryRecords(const fs::path& path)
        : path_(path), bytes_(read_file(path, largest_model_megabytes)), rest_(bytes_), left_(read<std::uint64_t>()) {}

    bool next() { return left_-- > 0; }

    template <class T>
    T read() {
        T value{};
        take(1, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    std::string model_name() {
        const auto number = read<std::uint32_t>();
        return number < camera_models.size() ? std::string(camera_models[number].name) : formatted("number {}", number);
    }

    std::string photo_name() {
        std::string name(take(rest_.find('\0'), 1));
        take(1, 1);
        return name;
    }

    void end_camera() const {}
    void end_photo() { take(read<std::uint64_t>(), 24); }  // each point is two doubles and an id

    [[noreturn]] void fail(std::string_view why) const { throw Error("\"{}\": {}.", path_.string(), why); }

private:
    std::string_view take(std::size_t count, std::size_t size) {
        if (count > rest_.size() / size) fail("the file is cut short or damaged");
        const std::string_view result = rest_.substr(0, count * size);
        rest_.remove_prefix(result.size());
        return result;
    }

    fs::path path_;
    std::string bytes_;
    std::string_view rest_;
    std::uint64_t left_;
};

void set_parameter(Lens& lens, char which, double value) {
    if (which == 'f' || which == 'x') lens.pinhole.fx = value;
    if (which == 'f' || which == 'y') lens.pinhole.fy = value;
    if (which == 'u') lens.pinhole.cx = value;
    if (which == 'v') lens.pinhole.cy = value;
    if (which == 'p' || which == 'q') lens.p[which - 'p'] = value;
    if (which >= '0' && which <= '5') lens.k[which - '0'] = value;
}

template <class Records>
std::map<std::uint32_t, Lens> read_lenses(Records&& records) {
    std::map<std::uint32_t, Lens> lenses;
    while (records.next()) {
        if (lenses.size() == most_listed_photos)
            records.fail(formatted("it lists over {} cameras", most_listed_photos));
        Lens& lens = lenses[records.template read<std::uint32_t>()];
        const std::string name = records.model_name();
        const auto model = std::ranges::find(camera_models, name, &CameraModel::name);
        if (model == camera_models.end() || model->parameters.empty()) {
            records.fail(
                formatted("the camera model {:.40} is not supported; run COLMAP's image_undistorter first", name));
        }
        lens.fisheye = model->fisheye;
        for (int* side : {&lens.pinhole.width, &lens.pinhole.height}) {
            const auto pixels = records.template read<std::uint64_t>();
            if (pixels == 0 || pixels > 1 << 20) records.fail(formatted("a photo cannot be {} pixels across", pixels));
            *side = static_cast<int>(pixels);
        }
        for (const char which : model->parameters) set_parameter(lens, which, records.template read<double>());
        records.end_camera();
    }
    return lenses;
}

Mat3d rotation_of_quaternion(double w, const Vec3d& v) {
    const double sine = length(v);
    return sine == 0 ? Mat3d::identity() : rotation_about(v * (2 * std::atan2(sine, w) / sine));
}

template <class Records>
PosedSet read_model(const fs::path& cameras_file, const fs::path& images_file) {
    const std::map<std::uint32_t, Lens> lenses = read_lenses(Records(cameras_file));
    PosedSet set{.files = {cameras_file, images_file}};
    for (Records records(images_file); records.next(); records.end_photo()) {
        const auto number = [&] { return records.template read<double>(); };
        records.template read<std::uint32_t>();
        const double w = number();
        const Rigid pose{rotation_of_quaternion(w, {number(), number(), number()}), {number(), number(), number()}};
        const auto lens = records.template read<std::uint32_t>();
        if (!lenses.contains(lens))
            records.fail(formatted("camera {} is not in {}", lens, cameras_file.filename().string()));
        std::string name = records.photo_name();
        if (name.empty()) records.fail("the photo has no name");
        std::ranges::replace(name, '\\', '/');
        if (set.photos.size() == most_listed_photos)
            records.fail(formatted("it lists over {} photos", most_listed_photos));
        set.photos.push_back({name, name, {}, GivenCamera{.lens = lenses.at(lens), .camera_from_world = pose}});
    }
    std::ranges::sort(set.photos, {}, &SourcePhoto::name);
    return set;
}

}  // namespace

PosedSet read_colmap_model(const fs::path& folder) {
    if (fs::exists(folder / "cameras.bin"))
        return read_model<BinaryRecords>(folder / "cameras.bin", folder / "images.bin");
    return read_model<TextRecords>(folder / "cameras.txt", folder / "images.txt");
}

}  // namespace gradina
