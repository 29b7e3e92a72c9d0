#include "core/train/shared_parameters.h"

#include <algorithm>

#include "core/kernels/parameters.h"
#include "core/train/frame.h"

namespace gradina {

using namespace kernels;

SharedParameters initial_shared_parameters(int views) {
    const std::vector<float> zeros(offset::of_view(views));
    SharedParameters shared{zeros, zeros, zeros};
    const auto set = [&](int first, int end, float spread, float rate, float decay) {
        for (int k = first; k < end; ++k) shared.values[k] = (2 * random_fraction<float>(k, 1) - 1) * spread;
        std::fill(shared.rates.begin() + first, shared.rates.begin() + end, rate);
        std::fill(shared.decays.begin() + first, shared.decays.begin() + end, decay);
    };
    constexpr float network_rate = 4e-3F;
    set(offset::first_layer, offset::second_layer, std::sqrt(6.0F / network_inputs), network_rate, 0);
    set(offset::second_layer, offset::last_layer, std::sqrt(6.0F / network_width), network_rate, 0);
    set(offset::last_layer, offset::reflections, 0.01F, network_rate * 0.3F, 0);
    set(offset::reflections, offset::vignette, 0, 3e-2F, 0.02F);
    set(offset::vignette, offset::loss, 0, 3e-4F, 0.01F);
    for (int view = 0; view < views; ++view) {
        const int first = offset::of_view(view);
        set(first + offset::exposure, first + offset::turn, 0, 1e-3F, 0.1F);
        set(first + offset::turn, first + offset::shift + 3, 0, 5e-6F, 10);
    }
    return shared;
}

CameraCorrection camera_correction(std::span<const float> shared, int view) {
    const float* of_view = &shared[offset::of_view(view)];
    return {rotation_about(-three_from<float>(of_view + offset::turn).as<double>()),
            three_from<float>(of_view + offset::shift).as<double>()};
}

std::vector<Camera> refined_cameras(const Scene& scene, std::span<const float> shared) {
    const std::vector<double> reaches = view_reaches(scene);
    std::vector<Camera> cameras;
    for (std::size_t view = 0; view < scene.views.size(); ++view) {
        const auto [turn, shift] = camera_correction(shared, static_cast<int>(view));
        const Camera camera = in_region_frame(scene.views[view].camera, scene.region);
        const Mat3d rotation = camera.camera_from_world.rotation * turn;
        const Vec3d centre = camera.centre() + shift * reaches[view];
        cameras.push_back({camera.lens, Rigid{rotation, -(rotation * centre)} * scene.region.region_from_world});
    }
    return cameras;
}

}  // namespace gradina
