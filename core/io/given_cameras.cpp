#include "core/io/given_cameras.h"

#include "core/base/error.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

Vec3d centre_of(const SourcePhoto& photo) { return inverse(photo.camera->camera_from_world).translation; }

}  // namespace

std::vector<LeftOut> drop_unusable(std::vector<SourcePhoto>& photos) {
    std::vector<LeftOut> dropped;
    const auto drop = [&](const char* reason, const auto& is_bad) {
        std::erase_if(photos, [&](const SourcePhoto& photo) {
            const bool bad = is_bad(photo);
            if (bad) dropped.push_back({photo.name, reason});
            return bad;
        });
    };
    std::error_code ignored;
    drop("the file is missing", [&](const SourcePhoto& photo) { return !is_regular_file(photo.path, ignored); });
    if (photos.empty() || !photos.front().camera) return dropped;
    drop("the pose is mirrored or not a number",
         [](const SourcePhoto& photo) { return !std::isfinite(length(centre_of(photo))); });
    if (photos.empty()) return dropped;

    Vec3d middle{};
    for (int axis = 0; axis < 3; ++axis) {
        middle[axis] = median(measured(photos, [&](const SourcePhoto& photo) { return centre_of(photo)[axis]; }));
    }
    const auto distance = [&](const SourcePhoto& photo) { return length(centre_of(photo) - middle); };
    const double usual = quantile(measured(photos, distance), 0.6);
    drop("the camera is absurdly far from the others",
         [&](const SourcePhoto& photo) { return usual > 0 && distance(photo) > 50 * usual; });
    return dropped;
}

std::optional<Lens> fit_lens(const SourcePhoto& photo, int width, int height) {
    Lens lens = photo.camera->lens;
    Pinhole& pinhole = lens.pinhole;
    if (pinhole.width == 0 || pinhole.height == 0) {
        const double unit = photo.camera->relative ? width : 1;
        pinhole = {width,
                   height,
                   pinhole.fx * unit,
                   pinhole.fy * unit,
                   pinhole.cx == 0 ? width / 2.0 : pinhole.cx,
                   pinhole.cy == 0 ? height / 2.0 : pinhole.cy};
    }
    const Pixel corner = lens.project(pinhole.ray(0, 0));
    if (pinhole.fx <= 0 || pinhole.fy <= 0 || !std::isfinite(corner.x + corner.y)) {
        throw Error("The lens given for \"{}\" makes no sense: its focal length must be positive, and all else finite.",
                    photo.name);
    }
    const double stretch = static_cast<double>(width) * pinhole.height / (static_cast<double>(height) * pinhole.width);
    if (std::abs(stretch - 1) > 0.02) return std::nullopt;
    pinhole = pinhole.resized(width, height);
    return lens;
}

}  // namespace gradina
