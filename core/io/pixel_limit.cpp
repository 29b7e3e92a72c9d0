// OpenCV reads its own limit from the environment as it is loaded, and cannot tell a picture's size without decoding
// it. So the size is caught where the decoder asks for memory.
#include "core/io/pixel_limit.h"

#include <opencv2/core/mat.hpp>

#include "core/base/error.h"

namespace gradina {
namespace {

constexpr int most_megapixels = 256;

thread_local const PixelLimit* pixel_limit_in_force = nullptr;

class WatchedAllocator final : public cv::MatAllocator {
public:
    cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* steps,
                           cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
        if (pixel_limit_in_force != nullptr && dimensions == 2) pixel_limit_in_force->check(sizes[1], sizes[0]);
        return plain_.allocate(dimensions, sizes, type, data, steps, access, usage);
    }
    bool allocate(cv::UMatData* data, cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
        return plain_.allocate(data, access, usage);
    }
    void deallocate(cv::UMatData* data) const override { plain_.deallocate(data); }

private:
    const cv::MatAllocator& plain_ = *cv::Mat::getStdAllocator();
};

// Never destroyed, like OpenCV's own.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): before any thread can be making a picture
[[maybe_unused]] const bool allocator_is_watched = (cv::Mat::setDefaultAllocator(new WatchedAllocator), true);

}  // namespace

PixelLimit::PixelLimit(std::filesystem::path file) : file_(std::move(file)) { pixel_limit_in_force = this; }

PixelLimit::~PixelLimit() { pixel_limit_in_force = nullptr; }

void PixelLimit::check(int width, int height) const {
    if (1e-6 * width * height <= most_megapixels) return;
    throw Error("\"{}\" has {}x{} pixels, and the limit is {} million.", file_.string(), width, height,
                most_megapixels);
}

}  // namespace gradina
