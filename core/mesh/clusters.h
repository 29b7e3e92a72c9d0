// A hierarchy of connected, compact and nearly flat groups of faces: the candidates for charts.
#pragma once

#include <span>
#include <vector>

#include "core/mesh/mesh.h"

namespace gradina {

// Clusters are numbered. Those below the mesh's face count are single faces, and each later one joins two others.
class ClusterTree {
public:
    // No cluster of several faces has more than `largest_area`, or bends round much further than a half ball.
    ClusterTree(const Mesh& mesh, double largest_area);

    [[nodiscard]] const std::vector<std::uint32_t>& roots() const { return roots_; }
    [[nodiscard]] const std::array<std::uint32_t, 2>& halves(std::uint32_t cluster) const {
        return halves_.at(cluster - face_count_);
    }
    [[nodiscard]] bool is_face(std::uint32_t cluster) const { return cluster < face_count_; }
    [[nodiscard]] double area(std::uint32_t cluster) const { return areas_[cluster]; }
    [[nodiscard]] std::vector<std::uint32_t> faces(std::uint32_t cluster) const;

private:
    std::uint32_t face_count_;
    std::vector<std::array<std::uint32_t, 2>> halves_;
    std::vector<double> areas_;
    std::vector<std::uint32_t> roots_;
};

}  // namespace gradina
