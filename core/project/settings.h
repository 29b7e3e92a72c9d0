// All that a user has chosen for a project, as one value: undo keeps copies of it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/import.h"
#include "core/mesh/options.h"
#include "core/solve/solve.h"
#include "core/train/options.h"

namespace gradina {

enum class Stage { import, solve, train, mesh };

constexpr std::array stages{Stage::import, Stage::solve, Stage::train, Stage::mesh};

// The user's correction of a solve's guess. Another solve has another world frame, so it holds only for that guess.
struct Framing {
    Region guessed;
    Region region;
    std::optional<double> metres_per_unit;
};

struct Settings {
    std::vector<std::filesystem::path> inputs;  // absolute
    ImportOptions importing;
    SolveOptions solving;
    std::optional<Framing> framing;
    TrainOptions training;
    std::string devices = "auto";
    ExportOptions exporting;
    std::filesystem::path bake_onto;  // the artist's own mesh, to take the maps in place of ours; empty for none
    SurfaceDetail meshing;

    // The framing in force for a solve that guessed this region.
    [[nodiscard]] Framing framing_for(const Region& guessed) const;

    // Throws an Error that names a value out of range.
    void check() const;
};

bool same_frames(const Settings& a, const Settings& b);
bool same_method(const Settings& a, const Settings& b);
bool same_schedule(const Settings& a, const Settings& b);
bool same_tuning(const Settings& a, const Settings& b);

// The first stage whose work in hand the change makes void. A training run takes its own options in its stride.
std::optional<Stage> first_voided(const Settings& before, const Settings& after);

}  // namespace gradina
