#include "core/solve/pair_stereo.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace gradina {
namespace {

Camera turned(const Camera& camera, const Mat3d& rotation, const Pinhole& lens) {
    return {lens, {rotation, -(rotation * camera.centre())}};
}

// Where the view's corners fall in the picture of a camera at the same place, in OpenCV's pixel positions.
std::vector<cv::Point2f> corners_in(const Camera& target, const Camera& view) {
    std::vector<cv::Point2f> corners;
    for (int i = 0; i < 4; ++i) {
        const Vec3d ray = view.lens.ray(0.5 + (i & 1) * view.lens.width, 0.5 + (i >> 1) * view.lens.height) *
                          view.camera_from_world.rotation;
        const Vec3d pixel = target.lens.project(target.camera_from_world.rotation * ray);
        if (pixel.z <= 0) return {};
        corners.emplace_back(pixel.x - 0.5, pixel.y - 0.5);
    }
    return corners;
}

cv::Mat seen_by(const Camera& target, const SmallView& view) {
    const auto width = static_cast<float>(view.grey.cols);
    const auto height = static_cast<float>(view.grey.rows);
    const std::vector<cv::Point2f> own{{0, 0}, {width, 0}, {0, height}, {width, height}};
    cv::Mat result;
    cv::warpPerspective(view.grey, result, cv::getPerspectiveTransform(own, corners_in(target, view.camera)),
                        {target.lens.width, target.lens.height});
    return result;
}

}  // namespace

DepthMap match_stereo(const SmallView& first, const SmallView& second, double near, double far) {
    const Vec3d baseline = second.camera.centre() - first.camera.centre();
    const Vec3d x = normalized(baseline);
    const Vec3d y = normalized(cross(first.camera.forward() + second.camera.forward(), x));
    const Mat3d rotation{x, y, cross(x, y)};
    const double focal = first.camera.lens.fx;
    const Camera centred{{0, 0, focal, focal, 0, 0}, {rotation}};
    if (corners_in(centred, first.camera).empty() || corners_in(centred, second.camera).empty()) return {};
    const int reach = std::max(first.grey.cols, first.grey.rows);
    const cv::Rect box =
        cv::boundingRect(corners_in(centred, first.camera)) & cv::Rect(-reach, -reach, 2 * reach, 2 * reach);
    if (box.empty()) return {};

    // The second picture is shifted so that `far` has no disparity. The matcher skips the leftmost `range` columns.
    const double gain = focal * length(baseline);
    const double shift = gain / far;
    const int range = 16 * cvCeil(std::clamp((gain / near - shift) / 16, 1.0, 16.0));
    const Pinhole lens{box.width + range,          box.height, focal, focal, static_cast<double>(range - box.x),
                       static_cast<double>(-box.y)};
    Pinhole shifted = lens;
    shifted.cx += shift;
    DepthMap map{turned(first.camera, rotation, lens), cv::Mat_<float>::zeros(lens.height, lens.width)};
    const cv::Mat left = seen_by(map.camera, first);
    const cv::Mat right = seen_by(turned(second.camera, rotation, shifted), second);

    constexpr int block = 5;
    cv::Mat_<short> sixteenths;
    cv::StereoSGBM::create(0, range, block, 4 * block * block, 32 * block * block, 1, 31, 10, 40, 1)
        ->compute(left, right, sixteenths);
    for (int row = 0; row < lens.height; ++row) {
        for (int column = range; column < lens.width; ++column) {
            const int found = sixteenths(row, column);
            if (found <= 0 || left.at<uchar>(row, column) == 0 || right.at<uchar>(row, column - found / 16) == 0)
                continue;
            map.depth(row, column) = static_cast<float>(gain / (found / 16.0 + shift));
        }
    }
    return map;
}

}  // namespace gradina
