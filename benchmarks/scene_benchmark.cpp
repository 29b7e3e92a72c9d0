// scene_benchmark SOLVED DECODED CHECKPOINT: trains a solved folder at standard quality with the engine alone, on the
// first GPU if there is one. DECODED holds each view's raw RGBA bytes, as 00000.rgba and so on.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/system.h"
#include "core/cpu/cpu_ranks.h"
#include "core/scene/scene_json.h"
#include "core/train/training.h"

#ifdef GRADINA_CUDA
#include "gpu/gpu_ranks.h"
#endif

namespace gradina {
namespace {

namespace fs = std::filesystem;

Scene decoded_scene(const fs::path& solved, const fs::path& decoded) {
    const Json file = Json::parse(read_file(solved / "solution.json"));
    auto scene = file.at("scene").get<Scene>();
    scene.region.ground = ground_in(file);
    for (std::size_t k = 0; k < scene.views.size(); ++k) {
        View& view = scene.views[k];
        const auto image = std::make_shared<Image>(view.camera.lens.width, view.camera.lens.height);
        const std::string bytes = read_file(decoded / formatted("{:05}.rgba", k));
        if (bytes.size() != image->pixels.size() * sizeof(Rgba)) throw Error("View {} has the wrong size.", k);
        std::memcpy(image->pixels.data(), bytes.data(), bytes.size());
        view.image = image;
    }
    return scene;
}

OpenRanks best_device() {
#ifdef GRADINA_CUDA
    if (!list_gpus().empty()) return gpu_ranks({0});
#endif
    return cpu_ranks(1, core_count());
}

void run(const Scene& scene, const fs::path& checkpoint) {
    Training training(scene, {}, best_device());
    training.start({});
    const double start = training.totals().seconds;
    double memory = 0;
    while (!training.finished()) {
        training.step();
        if (training.totals().iterations % 64 == 0)
            memory = std::max(memory, training.performance().devices[0].reading.memory_used.value_or(0));
    }
    const TrainTotals totals = training.totals();
    std::printf("%s: %.1f s, of which the start took %.1f; then %.2f million rays a second\n",
                training.devices().c_str(), totals.seconds, start,
                static_cast<double>(totals.rays) / (totals.seconds - start) / 1e6);
    if (memory > 0) std::printf("At most %.1f GB of the GPU's memory\n", memory / 1e9);
    training.save(checkpoint);
}

}  // namespace
}  // namespace gradina

int main(int count, char** arguments) try {
    if (count != 4) throw gradina::Error("usage: scene_benchmark SOLVED DECODED CHECKPOINT");
    gradina::run(gradina::decoded_scene(arguments[1], arguments[2]), arguments[3]);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
