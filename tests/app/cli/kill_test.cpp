#include <gtest/gtest.h>

#include <array>
#include <random>
#include <thread>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/subprocess.h"
#include "core/scene/geometry_json.h"
#include "tests/support/temp_folder.h"
#include "tools/video.h"

namespace gradina {
namespace {

// Sends SIGKILL after that long, unless the program has ended. Says whether it had to.
bool run_and_kill(const std::vector<std::string>& command, double seconds) {
    const std::stop_source kill;
    const std::jthread timer([&] {
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
        kill.request_stop();
    });
    try {
        run_program(command, [](std::string_view /*line*/) {}, kill.get_token());
        return false;
    } catch (const Cancelled&) {
        return true;
    }
}

// GRADINA_KILLS sets their number. The stages take turns, and changes of device make training save often.
TEST(Killed, AtRandomMomentsTheProjectOpensAndFinishes) {
    const char* asked = std::getenv("GRADINA_KILLS");
    const int kills = asked != nullptr ? std::stoi(asked) : 4;
    const TempFolder temp;
    synthetic::write_video(temp / "film.mp4", {.views = 24, .width = 400, .height = 300});
    std::vector<std::string> command{
        GRADINA_PROGRAM, "reconstruct", temp / "film.mp4", "-o", temp / "m.glb", "--time",       "2s",
        "--texture",     "512",         "--faces",         "5k", "--report",     temp / "r.json"};
    for (const char* cue : {"20%:devices=cpu", "40%:devices=cpu:1", "60%:devices=cpu", "80%:devices=cpu:1"})
        command.insert(command.end(), {"--at", cue});
    const auto finish = [&] {
        std::string said;
        EXPECT_EQ(run_program(command, [&](std::string_view line) { said += std::string(line) + '\n'; }), 0) << said;
        const auto report = nlohmann::json::parse(read_file(temp / "r.json"));
        EXPECT_EQ(report["train"]["progress"], 1);
        EXPECT_GT(report["mesh"]["faces"], 1000);
        EXPECT_TRUE(read_file(temp / "m.glb").starts_with("glTF"));
        return report["seconds"];
    };
    const nlohmann::json seconds = finish();

    // Each stage, and how the names begin of what is removed for it to be the first with work to do.
    constexpr std::array<std::array<const char*, 2>, 4> turns{
        {{"import", "m.gradina"}, {"solve", "solve-"}, {"train", "train-"}, {"export", "m.glb"}}};
    std::mt19937 random(1);
    for (int killed = 0; killed < kills && !HasFailure();) {
        const auto [stage, made] = turns[killed % turns.size()];
        std::vector<std::filesystem::path> doomed{temp / "m.glb", temp / "r.json"};
        for (const auto& entry : std::filesystem::recursive_directory_iterator(temp.path())) {
            if (entry.path().filename().string().starts_with(made)) doomed.push_back(entry);
        }
        for (const auto& path : doomed) remove_all(path);
        constexpr double loading_seconds = 0.5;
        const double moment =
            std::uniform_real_distribution(0.0, seconds[stage].get<double>() + loading_seconds)(random);
        SCOPED_TRACE(formatted("killed {:.2f} s into {}", moment, stage));
        if (run_and_kill(command, moment)) ++killed;
        finish();
    }
}

}  // namespace
}  // namespace gradina
