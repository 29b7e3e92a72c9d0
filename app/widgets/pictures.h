// Picture files as textures. A thread of its own reads them, so asking never waits, and only those in use are kept.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "app/viewport/gl.h"
#include "app/widgets/landmarks.h"

namespace gradina::ui {

struct PictureName {
    std::filesystem::path path;
    int longest_side = 256;
    bool is_mask = false;  // then it becomes a wash over the part that it leaves out

    friend auto operator<=>(const PictureName&, const PictureName&) = default;
};

class Pictures {
public:
    Pictures();

    // Null until it has been read, and for ever if it cannot be.
    const gl::Texture* get(const PictureName& name);

    // Call once a frame, before any `get`.
    void update();

    // Whether pictures have been read that `update` has yet to take.
    [[nodiscard]] bool have_arrived() const;

    void clear();

private:
    struct Entry {
        std::optional<gl::Texture> texture;
        int last_used = 0;
    };

    void serve(const std::stop_token& stop);

    std::map<PictureName, Entry> entries_;
    int frame_ = 0;
    mutable std::mutex mutex_;
    std::condition_variable_any asked_;
    std::vector<PictureName> wanted_;
    std::vector<std::pair<PictureName, Image>> arrived_;
    std::jthread thread_;
};

// The largest area of that shape in the middle of another.
Area fit(const Area& area, float width, float height);

// Fills the area, cutting off what does not fit.
void draw_cropped(const gl::Texture& texture, const Area& area, ImU32 tint = IM_COL32_WHITE);

}  // namespace gradina::ui
