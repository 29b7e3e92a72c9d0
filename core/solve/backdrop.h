// What stands still in the picture while a subject turns before a fixed camera.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace gradina {

// `samples` are colour frames of one size, from all through the capture. True if part of the picture moves and a
// textured part never does; if `plain_counts`, the still part need have no texture.
bool shows_turntable(const std::vector<cv::Mat>& samples, bool plain_counts);

// The backdrop repeats to within noise from frame to frame, which a turning surface does only where it is plain.
class Backdrop {
public:
    explicit Backdrop(const std::vector<cv::Mat>& samples);

    // White where the frame shows the backdrop.
    [[nodiscard]] cv::Mat shown_in(const cv::Mat& colour) const;

private:
    cv::Mat plate_;    // the backdrop's colours, smoothed
    cv::Mat known_;    // where enough samples agree on them
    cv::Mat certain_;  // where the plate has texture, or touches the picture's edge
};

}  // namespace gradina
