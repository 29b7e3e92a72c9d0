// Shared by the tests of import and solve. The pictures that they start from are made by the environment's FFmpeg.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/subprocess.h"
#include "core/io/import.h"
#include "core/io/picture.h"
#include "tests/support/temp_folder.h"

namespace gradina {

inline void ffmpeg(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"ffmpeg", "-v", "error", "-y"});
    std::string log;
    ASSERT_EQ(run_program(arguments, [&](std::string_view line) { log += line; }), 0) << log;
}

inline auto throws_saying(const std::string& words) { return testing::ThrowsMessage<Error>(testing::HasSubstr(words)); }

inline auto has_note(const std::string& words) { return testing::Contains(testing::HasSubstr(words)); }

class Importing : public testing::Test {
protected:
    Importing() { std::filesystem::create_directory(input); }

    Capture import_input(const ImportOptions& options = {}) {
        return import_capture({input}, folder / "capture", options, {});
    }

    [[nodiscard]] auto importing(const ImportOptions& options = {}) {
        return [this, options] { import_input(options); };
    }

    const TempFolder folder;
    const std::filesystem::path input = folder / "-in 'é' \"写\" $x {}";
};

// Plain, with a red corner at the top left and a green one at the top right.
inline Image marked_picture(int width = 96, int height = 64) {
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            image.at(x, y) = y >= height / 2 ? Rgba{128, 128, 128}
                             : x < width / 2 ? Rgba{200, 40, 40}
                                             : Rgba{40, 200, 40};
        }
    }
    return image;
}

MATCHER_P(is_marked_picture_within, tolerance, "") {
    const Image expected = marked_picture();
    if (arg.width != expected.width || arg.height != expected.height) return false;
    for (const auto& [x, y] : {std::pair(20, 12), {76, 12}, {48, 52}}) {
        const Rgba a = arg.at(x, y);
        const Rgba b = expected.at(x, y);
        *result_listener << +a.r << ',' << +a.g << ',' << +a.b << ' ';
        if (std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > tolerance) return false;
    }
    return true;
}

}  // namespace gradina
