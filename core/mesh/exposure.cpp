// A measurement is taken to be a factor of its point times a factor of its photo. In logarithms, the two are found by
// turns, as medians, so that highlights and strays have no say.
#include "core/math/statistics.h"
#include "core/mesh/paint_view.h"

namespace gradina {
namespace {

constexpr std::size_t sample_points = 3000;
constexpr std::size_t least_samples = 20;  // of a photo that is to be judged

struct Sample {
    std::uint32_t point, photo;
    std::array<float, 4> logs;  // red, green, blue and contrast
};

// Of an even number, the mean of the middle two: many points are seen just twice.
float middle_of(std::vector<float>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

std::vector<Sample> take_samples(std::span<const PaintView> photos, const Mesh& mesh) {
    std::vector<Sample> samples;
    std::vector<float> qualities(photos.size());
    for (std::uint32_t point = 0; point < sample_points; ++point) {
        const std::size_t vertex = point * mesh.positions.size() / sample_points;
        const Vec3f& position = mesh.positions[vertex];
        std::ranges::transform(photos, qualities.begin(),
                               [&](const PaintView& p) { return p.quality(position, mesh.normals[vertex]); });
        const float enough = 0.25F * std::ranges::max(qualities);
        for (std::uint32_t photo = 0; photo < photos.size(); ++photo) {
            if (qualities[photo] <= enough) continue;
            const Vec3f c = photos[photo].colour(position);
            const float contrast = photos[photo].contrast(position) / (c.y + 20);
            samples.push_back(
                {point, photo, {std::log(c.x + 1), std::log(c.y + 1), std::log(c.z + 1), std::log(contrast + 0.005F)}});
        }
    }
    return samples;
}

// Each photo's factor, with 1 as their median.
std::vector<float> photo_factors(std::span<const Sample> samples, std::size_t photos, int channel) {
    std::vector<float> of_point(sample_points), of_photo(photos);
    const auto update = [&](std::vector<float>& own, auto own_index, const std::vector<float>& other, auto other_index,
                            std::size_t least) {
        std::vector<std::vector<float>> rests(own.size());
        for (const Sample& s : samples) rests[s.*own_index].push_back(s.logs[channel] - other[s.*other_index]);
        std::ranges::transform(rests, own.begin(),
                               [&](auto& rest) { return rest.size() < least ? 0 : middle_of(rest); });
    };
    for (int round = 0; round < 20; ++round) {
        update(of_point, &Sample::point, of_photo, &Sample::photo, 1);
        update(of_photo, &Sample::photo, of_point, &Sample::point, least_samples);
    }
    const float usual = median(of_photo);
    for (float& factor : of_photo) factor = std::exp(factor - usual);
    return of_photo;
}

}  // namespace

void even_out(std::span<PaintView> photos, const Mesh& mesh) {
    const std::vector<Sample> samples = take_samples(photos, mesh);
    for (int channel = 0; channel < 4; ++channel) {
        const std::vector<float> factors = photo_factors(samples, photos.size(), channel);
        for (std::size_t i = 0; i < photos.size(); ++i) {
            if (channel < 3) photos[i].gain[channel] = 1 / factors[i];
            if (channel == 3) photos[i].sharpness = std::min(factors[i], 1.2F);  // more is noise or nearness, not focus
        }
    }
}

}  // namespace gradina
