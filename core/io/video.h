// Decodes a video one frame at a time, through FFmpeg.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

namespace cv {
class Mat;
}

namespace gradina {

// Of several video tracks, the one with the most frames is read.
class Video {
public:
    // Throws an Error if the file holds no video that can be decoded.
    explicit Video(const std::filesystem::path& path);
    ~Video();

    // As the file claims it, in seconds; 0 if it does not.
    [[nodiscard]] double duration() const;

    // Moves to the next frame. False at the end.
    bool next();

    // Moves on to a later frame by its `stamp`, skipping what need not be decoded. False if it is not there.
    bool advance_to(std::int64_t wanted);

    // The rest are of the current frame.
    [[nodiscard]] std::int64_t stamp() const;
    [[nodiscard]] double seconds() const;

    // Whether it, or a frame that it is predicted from, had errors.
    [[nodiscard]] bool damaged() const;

    // Upright, with square pixels, in sRGB. HDR is tone-mapped with one curve for the whole clip.
    cv::Mat colour(int longest_side);

    // Quick, for measuring: neither turned nor tone-mapped.
    cv::Mat grey(int longest_side);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gradina
