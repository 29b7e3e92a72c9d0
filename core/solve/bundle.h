// Cameras and the points that they see. "Frame" is an index into the frames being solved.
#pragma once

#include <optional>
#include <vector>

#include "core/io/lens.h"
#include "core/scene/image.h"

namespace gradina {

struct Sighting {
    int frame = 0;
    Pixel pixel;
};

// One feature, in each frame at most once and in the frames' order.
struct Track {
    std::vector<Sighting> sightings;
    Rgba colour;
    Vec3d position{};  // in the world, once triangulated
};

// For each frame, the rising numbers of the tracks that it is in.
std::vector<std::vector<int>> tracks_by_frame(const std::vector<Track>& tracks, std::size_t frames);

struct Shot {
    int lens = 0;
    std::optional<Rigid> camera_from_world;  // none until the frame is placed
    Vec3d spin{};  // while a rolling shutter reads the frame, a point p in the camera's frame moves by spin x p
};

struct Bundle {
    std::vector<Lens> lenses;
    std::vector<Shot> shots;    // one for each frame
    std::vector<Track> points;  // with only the sightings that agree with the cameras

    [[nodiscard]] int placed() const;

    // In pixels; infinite behind the camera.
    [[nodiscard]] double error(const Vec3d& position, const Sighting& sighting) const;
    [[nodiscard]] std::vector<double> errors() const;

    // How far, in pixels, the second sighting is from the first one's epipolar line.
    [[nodiscard]] double epipolar_error(const Sighting& a, const Sighting& b) const;

    // The widest angle between the first sighting's ray and another's, in degrees.
    [[nodiscard]] double parallax(const Track& point) const;

    // Makes `points` anew from the tracks that are seen with enough parallax. Each gets the position that most of its
    // sightings are within `tolerance` pixels of.
    void triangulate(const std::vector<Track>& tracks, double tolerance);

    // One such point, whatever its parallax. It has no sightings if they do not agree.
    [[nodiscard]] Track triangulated(Track track, double tolerance) const;
};

}  // namespace gradina
