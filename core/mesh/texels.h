// Which face of a mesh each pixel of its texture belongs to.
#pragma once

#include "core/mesh/mesh.h"

namespace gradina {

// Pixels are numbered as in an Image. The mesh must have UVs, and outlive it.
class Texels {
public:
    // A pixel belongs to the face that holds its centre, or else to one that comes within a pixel of that.
    Texels(const Mesh& mesh, int size);

    // Null in the gaps between charts.
    [[nodiscard]] const Face* face(std::uint32_t pixel) const;

    // Of the face's corners, at the pixel's centre or as near to it as the face comes.
    [[nodiscard]] Vec3f weights(std::uint32_t pixel) const;

    // Counts the pixel as part of the gaps. Threads may do so for different pixels at once.
    void disown(std::uint32_t pixel);

    // Fills the gaps of each image from the nearest pixel that has a face, which pads the charts at every mip level.
    void pad(std::span<Image* const> images) &&;

private:
    void claim(std::uint32_t face, double margin);

    const Mesh& mesh_;
    int size_;
    std::vector<std::uint32_t> owners_;
};

}  // namespace gradina
