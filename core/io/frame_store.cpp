#include "core/io/frame_store.h"

#include <opencv2/core.hpp>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/io/pixels.h"

namespace gradina {

namespace fs = std::filesystem;

FrameStore::FrameStore(const fs::path& folder, const ImportOptions& options)
    : masks_(options.masks), mask_use_(options.mask_use), expects_masks_(!options.masks.empty()), capture_{folder} {}

cv::Mat FrameStore::mask_of(const NewFrame& input, bool& inverted) const {
    if (const fs::path path = masks_.find(input.frame.name); !path.empty()) {
        const cv::Mat white = read_mask(path, input.colour, input.orientation);
        inverted = mask_use_ == MaskUse::subject && is_inverted(white);
        return to_levels(inverted ? ~white : white, mask_use_);
    }
    cv::Mat white;
    if (std::error_code ignored; fs::exists(input.own_mask, ignored)) {
        white = read_mask(input.own_mask, input.colour, input.orientation);
    } else if (!input.alpha.empty()) {
        white = input.alpha > 127;
    } else {
        return {};
    }
    // Black round the edge is the backdrop of a cut-out subject. Elsewhere it hides something, such as a passer-by.
    return is_cut_out(white) ? to_levels(white, MaskUse::subject) : to_levels(~white, MaskUse::ignore);
}

void FrameStore::add(int place, NewFrame input) {
    bool inverted = false;
    const cv::Mat mask = mask_of(input, inverted);
    input.frame.masked = !mask.empty();
    write_pixels(capture_.photo_path(place), input.colour);
    if (input.frame.masked) write_pixels(capture_.mask_path(place), mask);
    const std::scoped_lock lock(mutex_);
    stored_[place] = {input.frame, {input.lens, input.optics}, inverted};
}

void FrameStore::leave_out(const LeftOut& photo) {
    const std::scoped_lock lock(mutex_);
    capture_.left_out.push_back(photo);
}

void FrameStore::note(std::string sentence) {
    const std::scoped_lock lock(mutex_);
    capture_.notes.push_back(std::move(sentence));
}

void FrameStore::note_masks() {
    std::vector<std::string> bare, inverted;
    for (const auto& [place, stored] : stored_) {
        if (!stored.frame.masked) bare.push_back(stored.frame.name);
        if (stored.mask_inverted) inverted.push_back(stored.frame.name);
    }
    if (expects_masks_ && bare.size() == stored_.size()) {
        throw Error("No mask is named as a frame is: the mask of \"{}\" should be \"{}.png\".", bare[0],
                    fs::path(bare[0]).stem().string());
    }
    if (!bare.empty() && bare.size() < stored_.size())
        note(formatted("Used whole, for want of a mask: {}.", name_list(bare)));
    if (!inverted.empty())
        note(formatted("Masks that are black on the subject were inverted: {}.", name_list(inverted)));
}

void FrameStore::note_left_out() {
    std::ranges::sort(capture_.left_out, {}, &LeftOut::name);
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [name, reason] : capture_.left_out) by_reason[reason].push_back(name);
    for (const auto& [reason, names] : by_reason) {
        if (stored_.empty()) throw Error("No photo can be used, as {}: {}.", reason, name_list(names));
        note(formatted("Left out, as {}: {}.", reason, name_list(names)));
    }
}

Capture FrameStore::finish() {
    note_left_out();
    if (stored_.empty()) throw Error("No frame could be decoded.");
    note_masks();
    std::vector<std::pair<Lens, std::string>> lenses;
    for (auto& [place, stored] : stored_) {
        const auto index = static_cast<int>(capture_.frames.size());
        fs::rename(capture_.photo_path(place), capture_.photo_path(index));
        if (stored.frame.masked) fs::rename(capture_.mask_path(place), capture_.mask_path(index));
        stored.frame.lens = static_cast<int>(std::ranges::find(lenses, stored.lens) - lenses.begin());
        if (stored.frame.lens == std::ssize(lenses)) {
            lenses.push_back(stored.lens);
            capture_.lenses.push_back(stored.lens.first);
        }
        capture_.frames.push_back(stored.frame);
    }
    return std::move(capture_);
}

}  // namespace gradina
