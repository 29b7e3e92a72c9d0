#include "core/solve/geometry.h"

#include <numbers>
#include <numeric>
#include <opencv2/core.hpp>

namespace gradina {

Vec3d nearest_point(std::span<const Line> lines) {
    const Vec3d anchor = lines[0].origin;  // keeps the sums precise far from the world's origin
    Mat3d sum{};
    Vec3d target{};
    for (const auto& [origin, direction, weight] : lines) {
        for (int row = 0; row < 3; ++row) {
            const Vec3d across = (Mat3d::identity()[row] - direction * direction[row]) * weight;
            sum[row] += across;
            target[row] += dot(across, origin - anchor);
        }
    }
    const Mat3d cofactors{cross(sum.y, sum.z), cross(sum.z, sum.x), cross(sum.x, sum.y)};
    return anchor + target * cofactors / dot(sum.x, cofactors.x);
}

double degrees_between(const Vec3d& a, const Vec3d& b) {
    return std::atan2(length(cross(a, b)), dot(a, b)) * 180 / std::numbers::pi;
}

Vec3d mean(std::span<const Vec3d> vectors) {
    return std::accumulate(vectors.begin(), vectors.end(), Vec3d{}) / static_cast<double>(vectors.size());
}

Mat3d principal_axes(std::span<const Vec3d> vectors) {
    cv::Matx33d moments, axes;
    for (const Vec3d& v : vectors) moments += cv::Matx31d(v.x, v.y, v.z) * cv::Matx13d(v.x, v.y, v.z);
    cv::Vec3d reach;
    cv::eigen(moments, reach, axes);
    const auto row = [&](int i) { return Vec3d{axes(i, 0), axes(i, 1), axes(i, 2)}; };
    return {row(0), row(1), row(2)};
}

}  // namespace gradina
