// A training run over one or more ranks: the engine as the rest of the program sees it. No LibTorch type shows here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/scene/scene.h"
#include "core/scene/surface_field.h"
#include "core/train/checkpoint_writer.h"
#include "core/train/open_ranks.h"
#include "core/train/options.h"
#include "core/train/telemetry.h"

namespace gradina {

// The run so far, earlier sittings included.
struct TrainTotals {
    double progress = 0;  // from 0 to 1, in step with time
    double seconds = 0;
    std::int64_t iterations = 0;
    std::int64_t rays = 0;
    double bytes_sent = 0;  // the mean over ranks
};

class Method;
struct Division;

// Makes one rank's part of a method. The default one is all that this layer knows.
using MakeMethod = std::unique_ptr<Method> (*)(MethodKind, const Scene&, Rank, Division);
std::unique_ptr<Method> make_default_method(MethodKind kind, const Scene& scene, Rank rank, Division division);

// Use it from one thread. The scene must outlive it.
class Training {
public:
    Training(const Scene& scene, const TrainOptions& options, const OpenRanks& open_ranks,
             MakeMethod make_method = make_default_method);
    ~Training();

    // Call one of these first. `start` makes a first surface, which takes seconds. `restore` throws an Error
    // if the file is damaged, and may then be called with another file. If the run is known to have `ended` with
    // these options, it stays finished even where they would now mean more rays.
    void start(const Progress& progress);
    void restore(const std::filesystem::path& file, bool ended = false);

    // Takes milliseconds, or up to a second when it changes the level of detail.
    Iteration step();
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const TrainTotals& totals() const;

    // Nothing restarts for these, and the optimiser keeps its state. No rays per batch is Auto. If the devices cannot
    // be opened, an Error is thrown and the old ones stay.
    void set_batch(std::optional<int> rays, int accumulation = 1);
    void set_devices(const OpenRanks& open_ranks);
    void set_exchange(GradientExchange exchange);

    [[nodiscard]] Performance performance() const;

    // What Auto or a lack of memory has changed and which ranks were lost, since it was last called.
    std::vector<Event> take_events();

    // Fits the rest of the schedule to another quality, or to a time for the whole run. A finished run goes on if that
    // asks for more than it had. `restore` does the same with the options that this was made with.
    void set_budget(Quality quality, std::optional<double> seconds);

    // Takes a copy, and leaves the slow part to the writer. The file can be restored on any devices, with any batch.
    [[nodiscard]] CheckpointWriter checkpoint() const;
    void save(const std::filesystem::path& file) const { checkpoint()(file); }

    // The surface as it stands. Takes up to a second at the finest level.
    [[nodiscard]] SurfaceField surface(const SurfaceDetail& detail = {}) const;

    // The views' cameras as training has refined them, in the world frame.
    [[nodiscard]] std::vector<Camera> cameras() const;

    // The model seen through any camera in the region's frame. Alpha is coverage. The cost follows the pixels.
    [[nodiscard]] Image render(const Camera& camera) const;

    // On the surface, in views that are left out of training. None if there are too few views to spare any.
    [[nodiscard]] std::optional<double> held_out_psnr() const;

    // Such as "CPU, 2 threads, AVX-512".
    [[nodiscard]] std::string devices() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gradina
