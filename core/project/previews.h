// What the window shows of a model in training. While training runs, previews get a fixed share of its time, however
// slow they are; while it rests they take what they need.
#pragma once

#include <optional>

#include "core/project/board.h"
#include "core/project/training_run.h"

namespace gradina {

// What the viewport would like besides the surface.
struct Wish {
    bool coverage = false;
    std::optional<Camera> render;  // in the world frame

    friend bool operator==(const Wish& a, const Wish& b) {
        return a.coverage == b.coverage && a.render.has_value() == b.render.has_value() &&
               (!a.render ||
                (a.render->lens == b.render->lens && a.render->camera_from_world == b.render->camera_from_world));
    }
};

// Gets a mesh in the region's frame ready for drawing.
Surface make_surface(std::shared_ptr<const Mesh> mesh, const Region& region);

class Previews {
public:
    explicit Previews(Board& board) : board_(board) {}

    void wish(const Wish& wish);

    // Another model, or none, is to be shown.
    void reset();

    // The model has been trained for that much longer.
    void earn(double seconds);

    // Does one short piece of work, and says whether there was any. If `thrifty`, only with time that was earned.
    bool serve(TrainingRun& run, bool thrifty);

private:
    struct Task {
        bool stale = true;
        double credit = 0;  // seconds; negative until the last go is paid for
    };

    void extract(const TrainingRun& run);
    void render_strip(const TrainingRun& run);

    Board& board_;
    Wish wish_;
    Task surface_;
    Task render_;
    Task score_;
    int shrink_ = 1;  // the picture in hand is this many times smaller than the one wished for
    int rows_done_ = 0;
    bool picture_is_current_ = false;
    Image picture_;
};

}  // namespace gradina
