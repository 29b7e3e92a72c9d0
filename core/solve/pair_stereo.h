// Coarse depth from two views, by semi-global matching (Hirschmueller, 2008), which also fills plain surfaces.
#pragma once

#include <opencv2/core/mat.hpp>

#include "core/scene/camera.h"

namespace gradina {

struct SmallView {
    Camera camera;
    cv::Mat grey;  // 0 where there is nothing to match
};

struct DepthMap {
    Camera camera;          // the first view's, turned so that its rows run along the baseline
    cv::Mat_<float> depth;  // along the camera's z; 0 where unknown
};

// Looks for surface between two distances. The second view must lie more beside the first than ahead or behind it.
DepthMap match_stereo(const SmallView& first, const SmallView& second, double near, double far);

}  // namespace gradina
