#include "tools/video.h"

#include <gtest/gtest.h>

#include <opencv2/videoio.hpp>

#include "core/base/error.h"
#include "tests/support/temp_folder.h"

namespace gradina::synthetic {
namespace {

TEST(SyntheticVideo, EachFrameShowsWhatItsCameraSees) {
    const TempFolder folder;
    const std::vector<Camera> cameras = write_video(folder / "a.mkv", {.views = 5, .width = 64, .height = 48});
    ASSERT_EQ(cameras.size(), 5U);
    cv::VideoCapture video((folder / "a.mkv").string(), cv::CAP_FFMPEG);
    for (const Camera& camera : cameras) {
        cv::Mat frame;
        ASSERT_TRUE(video.read(frame));
        const Rgba middle = render(world_of(Shape::figure), camera, 2).at(32, 24);  // where the lens has no flaws
        EXPECT_NEAR(frame.at<cv::Vec3b>(24, 32)[2], middle.r, 0.04 * middle.r + 1);
    }
    EXPECT_THROW(write_video(folder / "missing" / "a.mp4"), Error);
}

}  // namespace
}  // namespace gradina::synthetic
