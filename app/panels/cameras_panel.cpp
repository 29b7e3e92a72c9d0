#include <array>

#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

namespace gradina {
namespace {

constexpr std::size_t most_listed = 20;

constexpr std::array<ui::Option, 4> kinds{{{"Object", "A thing that you walked round"},
                                           {"Room", "A space seen from inside"},
                                           {"Site", "A building or a piece of land"},
                                           {"Turntable", "The subject turned, and the camera stood still"}}};

void draw_verdict(const Solution& solution) {
    ui::card(solution.verdict, solution.thin ? ui::colour::warning : ui::colour::good);
    ui::fact("Way round", formatted("{:.0f}° of 360°", solution.coverage));
    ui::tooltip("What no camera faces cannot be reconstructed");
    if (solution.reprojection_error > 0) {
        ui::fact("Agreement", formatted("{:.2f} px", solution.reprojection_error));
        ui::tooltip("How closely the cameras agree on where things are. Under a pixel is good");
    }
    ui::fact("Points", say_count(std::ssize(solution.scene.points)));
}

void draw_kind(Document& document) {
    const auto& solution = document.state().solution;
    std::optional<SceneKind>& kind = document.draft.solving.kind;
    int index = kind ? static_cast<int>(*kind) : solution ? static_cast<int>(solution->scene.kind) : -1;
    const int before = index;
    ui::heading("Kind of scene");
    {
        const ui::Font font(14);
        if (ui::choose_index("kind", kinds, index) && index != before) kind = static_cast<SceneKind>(index);
    }
    if (!kind) {
        ui::hint(solution ? "Detected. If it is wrong, pick another and find the cameras again."
                          : "It is detected unless you pick one.");
    } else if (ui::button("Detect it instead", "", {.width = ui::share_of_row()})) {
        kind.reset();
    }
}

}  // namespace

void draw_cameras_panel(Workspace& space) {
    Document& document = space.document;
    const auto& solution = document.state().solution;
    ui::title("Cameras");
    if (solution) {
        draw_verdict(*solution);
    } else {
        ui::hint("Gradina works out where each frame was shot from.");
        if (!document.state().failure.empty()) ui::card(document.state().failure, ui::colour::bad);
        const ui::ButtonStyle style{.width = ui::share_of_row(), .enabled = !document.state().running};
        if (ui::button("Find the cameras", "Only that, so that you can check the framing before training", style)) {
            document.run({Stage::import, Stage::solve});
        }
    }
    draw_kind(document);
    if (!solution || solution->left_out.empty()) return;
    ui::heading("Left out");
    for (const LeftOut& frame : std::span(solution->left_out).first(std::min(most_listed, solution->left_out.size()))) {
        ui::hint(formatted("{}: {}", frame.name, frame.reason));
    }
    if (solution->left_out.size() > most_listed) ui::hint("The filmstrip marks the rest.");
}

}  // namespace gradina
