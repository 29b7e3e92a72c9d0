// Fills a capture folder with frames, from any number of threads.
#pragma once

#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <string>

#include "core/io/import.h"
#include "core/io/masks.h"

namespace gradina {

struct NewFrame {
    Frame frame;  // its `lens` and `masked` are set by the store
    cv::Mat colour;
    Lens lens;
    std::string optics;  // frames share a lens if this and `lens` are equal

    cv::Mat alpha;                   // may be empty
    std::filesystem::path own_mask;  // as SourcePhoto::mask
    int orientation = 1;             // that `colour` was turned by
};

class FrameStore {
public:
    FrameStore(const std::filesystem::path& folder, const ImportOptions& options);

    // The frames end up in the order of their places, which need not be consecutive.
    void add(int place, NewFrame input);
    void leave_out(const LeftOut& photo);
    void note(std::string sentence);

    // Throws an Error if there is no frame.
    Capture finish();

private:
    struct Stored {
        Frame frame;
        std::pair<Lens, std::string> lens;
        bool mask_inverted = false;
    };

    cv::Mat mask_of(const NewFrame& input, bool& inverted) const;
    void note_masks();
    void note_left_out();

    MaskFolder masks_;
    MaskUse mask_use_;
    bool expects_masks_;
    std::mutex mutex_;
    Capture capture_;
    std::map<int, Stored> stored_;
};

}  // namespace gradina
