// Keeps a picture's header from claiming gigabytes.
#pragma once

#include <filesystem>

namespace gradina {

// While one lives, OpenCV's decoders on this thread throw an Error in place of making too large a picture.
class PixelLimit {
public:
    explicit PixelLimit(std::filesystem::path file);
    PixelLimit(const PixelLimit&) = delete;
    PixelLimit& operator=(const PixelLimit&) = delete;
    ~PixelLimit();

    // Throws that Error, which names the file, if the size is over the limit.
    void check(int width, int height) const;

private:
    std::filesystem::path file_;
};

}  // namespace gradina
