#include "tools/video.h"

#include <algorithm>
#include <opencv2/videoio.hpp>

#include "core/base/error.h"
#include "tools/synthetic/noise.h"

namespace gradina::synthetic {
namespace {

constexpr double frames_per_second = 15;

Camera handheld_camera(const Shoot& shoot, double turn) {
    const auto wobble = [&](float row) { return fractal({static_cast<float>(9 * turn), row, 0.5F}, 2).as<double>(); };
    Camera camera = orbit_camera(shoot, turn);
    camera.camera_from_world = Rigid{rotation_about(wobble(3) * 0.015), wobble(7) * 0.03} * camera.camera_from_world;
    return camera;
}

}  // namespace

std::vector<Camera> write_video(const std::filesystem::path& path, const Shoot& shoot) {
    return write_video(path, shoot, world_of(shoot.shape));
}

std::vector<Camera> write_video(const std::filesystem::path& path, const Shoot& shoot, const World& world) {
    const int codec = path.extension() == ".mkv" ? cv::VideoWriter::fourcc('F', 'F', 'V', '1')
                                                 : cv::VideoWriter::fourcc('a', 'v', 'c', '1');
    cv::VideoWriter writer(std::filesystem::absolute(path), cv::CAP_FFMPEG, codec, frames_per_second,
                           {shoot.width, shoot.height});
    if (!writer.isOpened()) throw Error("Cannot write the video \"{}\".", path.string());

    std::vector<Camera> cameras;
    cv::Mat_<cv::Vec3b> frame(shoot.height, shoot.width);
    for (int index = 0; index < shoot.views; ++index) {
        const double turn = static_cast<double>(index) / shoot.views;
        cameras.push_back(handheld_camera(shoot, turn));
        const Flaws flaws{
            .distortion = 0.08, .vignetting = 0.2F, .exposure = 1 + 0.03F * static_cast<float>(std::sin(11 * turn))};
        std::ranges::transform(render(world, cameras.back(), shoot.samples, flaws).pixels, frame[0],
                               [](const Rgba& pixel) { return cv::Vec3b(pixel.b, pixel.g, pixel.r); });
        writer.write(frame);
    }
    return cameras;
}

}  // namespace gradina::synthetic
