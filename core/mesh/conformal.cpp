// Levy, Petitjean, Ray and Maillot, "Least Squares Conformal Maps for Automatic Texture Atlas Generation" (2002).
#include <Eigen/SparseCholesky>
#include <complex>

#include "core/mesh/chart.h"

namespace gradina {
namespace {

using Complex = std::complex<double>;

// The side opposite each corner, in the face's plane, over the root of its area. A conformal map u has sum(w * u) = 0.
std::array<Complex, 3> corner_weights(const Mesh& mesh, const Face& face) {
    const Mat3d frame = frame_about(unit_or_up(mesh.area_normal(face)).as<double>());
    std::array<Complex, 3> weights;
    double squares = 1e-60;
    for (int k = 0; k < 3; ++k) {
        const Point2 side = flatten(frame, mesh.positions[face[(k + 2) % 3]] - mesh.positions[face[(k + 1) % 3]]);
        weights[k] = {side.x, side.y};
        squares += std::norm(weights[k]);
    }
    const double area = std::max<double>(mesh.area(face), 1e-4 * squares);
    for (Complex& weight : weights) weight /= std::sqrt(area);
    return weights;
}

int farthest_from(const Mesh& mesh, int vertex) {
    const auto distance = [&](const Vec3f& point) { return length(point - mesh.positions[vertex]); };
    return static_cast<int>(std::ranges::max_element(mesh.positions, {}, distance) - mesh.positions.begin());
}

}  // namespace

std::vector<Point2> conformal_map(const Mesh& mesh) {
    const int count = static_cast<int>(mesh.positions.size());
    std::vector<Eigen::Triplet<Complex>> entries;
    for (const Face& face : mesh.faces) {
        const std::array<Complex, 3> weights = corner_weights(mesh, face);
        for (int n = 0; n < 9; ++n) {
            const int row = n / 3, column = n % 3;
            if (face[row] >= face[column])
                entries.emplace_back(face[row], face[column], std::conj(weights[row]) * weights[column]);
        }
    }
    // Two far vertices are drawn to 0 and 1. The energy is quadratic, so weak springs change only the scale.
    const int first = farthest_from(mesh, 0), second = farthest_from(mesh, first);
    entries.emplace_back(first, first, 1);
    entries.emplace_back(second, second, 1);
    Eigen::VectorXcd pull = Eigen::VectorXcd::Zero(count);
    pull[second] = 1;

    Eigen::SparseMatrix<Complex> energy(count, count);
    energy.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<Complex>> solver(energy);
    if (solver.info() != Eigen::Success) return {};
    const Eigen::VectorXcd solution = solver.solve(pull);
    std::vector<Point2> points(count);
    for (int i = 0; i < count; ++i) points[i] = {solution[i].real(), solution[i].imag()};
    return points;
}

}  // namespace gradina
