#include "app/widgets/pictures.h"

#include <utility>

#include "app/widgets/theme.h"
#include "core/io/capture.h"
#include "core/io/picture.h"

namespace gradina::ui {
namespace {

constexpr std::size_t most_idle_pixels = 16 << 20;

Image read_or_empty(const PictureName& name) {
    try {
        Image image = read_image(name.path, name.longest_side);
        for (Rgba& pixel : image.pixels) {
            pixel.a = 255;
            if (name.is_mask) pixel = {220, 60, 90, static_cast<std::uint8_t>(pixel.g == mask_kept ? 0 : 140)};
        }
        return image;
    } catch (const std::exception&) {
        return {};
    }
}

}  // namespace

Pictures::Pictures() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Pictures::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (asked_.wait(lock, stop, [this] { return !wanted_.empty(); }) && !stop.stop_requested()) {
        PictureName name = std::move(wanted_.back());
        wanted_.pop_back();
        lock.unlock();
        Image image = read_or_empty(name);
        lock.lock();
        arrived_.emplace_back(std::move(name), std::move(image));
    }
}

const gl::Texture* Pictures::get(const PictureName& name) {
    const auto [entry, is_new] = entries_.try_emplace(name);
    entry->second.last_used = frame_;
    if (is_new) {
        const std::scoped_lock lock(mutex_);
        wanted_.push_back(name);
        asked_.notify_one();
    }
    return entry->second.texture ? &*entry->second.texture : nullptr;
}

void Pictures::update() {
    std::unique_lock lock(mutex_);
    const auto arrived = std::exchange(arrived_, {});
    // What has scrolled out of sight is no longer worth reading.
    std::erase_if(wanted_, [&](const PictureName& name) {
        return entries_[name].last_used < frame_ && entries_.erase(name) > 0;
    });
    lock.unlock();

    std::size_t idle_pixels = 0;
    for (const auto& [name, entry] : entries_) {
        if (entry.texture && entry.last_used < frame_) idle_pixels += entry.texture->width() * entry.texture->height();
    }
    if (idle_pixels > most_idle_pixels)
        std::erase_if(entries_, [&](const auto& entry) { return entry.second.last_used < frame_; });
    for (const auto& [name, image] : arrived) {
        const auto entry = entries_.find(name);
        if (entry != entries_.end() && !image.pixels.empty()) entry->second.texture.emplace(image);
    }
    ++frame_;
}

bool Pictures::have_arrived() const {
    const std::scoped_lock lock(mutex_);
    return !arrived_.empty();
}

void Pictures::clear() { entries_.clear(); }

Area fit(const Area& area, float width, float height) {
    const ImVec2 size = ImVec2{width, height} * std::min(area.size.x / width, area.size.y / height);
    return {area.centre() - size / 2, size};
}

void draw_cropped(const gl::Texture& texture, const Area& area, ImU32 tint) {
    const ImVec2 size(texture.width(), texture.height());
    const Area part = fit({{}, size}, area.size.x, area.size.y);
    ImGui::GetWindowDrawList()->AddImageRounded(texture.id(), area.corner, area.end(), part.corner / size,
                                                part.end() / size, tint, px(5));
}

}  // namespace gradina::ui
