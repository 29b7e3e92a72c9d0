#include "core/project/project.h"

#include <gmock/gmock.h>

#include <random>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/project/history.h"
#include "core/project/records.h"
#include "core/project/work.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

void expect_refusal(const fs::path& folder, const std::string& words) {
    EXPECT_THAT([&] { const Project project(folder); }, testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
}

TEST(Project, KeepsItsSettingsExactly) {
    const TempFolder temp;
    Settings settings{{"/films/a \"b\" é.mp4"}};
    settings.solving = {SceneKind::turntable, {"000001.jpg"}};
    settings.framing = Framing{{}, {{rotation_about({0.1, 0.2, 0.3}), {1e6 / 3, 2, 3}}, {1, 2, 3}, -0.7}, 0.01};
    settings.training = {Quality::fine, 90};
    settings.exporting.faces.reset();
    Project(temp.path()).save(settings);

    const Settings read = Project(temp.path()).settings();
    EXPECT_EQ(read.inputs, settings.inputs);
    EXPECT_TRUE(read.solving == settings.solving);
    EXPECT_TRUE(read.framing->region == settings.framing->region);
    EXPECT_EQ(read.training.seconds, 90);
    EXPECT_FALSE(read.exporting.faces);
}

TEST(Project, IsHeldByOneAtATime) {
    const TempFolder temp;
    {
        const Project first(temp / "p");
        expect_refusal(temp / "p", "open in another");
        EXPECT_TRUE(is_project(temp / "p"));
    }
    EXPECT_FALSE(fs::exists(temp / "p")) << "it held no work";
}

TEST(Project, LeavesOtherFoldersAndFilesAlone) {
    const TempFolder temp;
    write_atomically(temp / "letter.txt", "Dear");
    expect_refusal(temp.path(), "not a Gradina project");
    expect_refusal(temp / "letter.txt", "not a Gradina project");
    EXPECT_EQ(std::distance(fs::directory_iterator(temp.path()), {}), 1);
    EXPECT_EQ(read_file(temp / "letter.txt"), "Dear");
}

TEST(Project, NamesWhatIsWrongWithItsManifestAndKeepsIt) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"({"format": 2, "settings": 7})", "newer Gradina"},
        {R"({"format": 1, "sett)", "damaged"},
        {"{}", "no format"},
        {R"({"format": 1, "settings": {"importing": {"stride": 1e99}}})", "out of range"},
        {R"({"format": 1, "settings": {"training": {"quality": "best"}}})", "\"best\""},
        {std::string(100'000, '['), "nested"}};
    for (const auto& [text, words] : cases) {
        const TempFolder temp;
        write_atomically(temp / "gradina.json", text);
        expect_refusal(temp.path(), words);
        EXPECT_EQ(read_file(temp / "gradina.json"), text);
    }
}

TEST(Work, NewestSoundOneInsideTheProjectIsFound) {
    const TempFolder temp;
    const TempFolder outside;
    for (int i = 0; i < 11; ++i) begin_work(temp.path(), Stage::train, {});
    write_atomically(temp / "train-11/work.json", "{");
    fs::create_directory_symlink(begin_work(outside.path(), Stage::train, {}).folder, temp / "train-12");
    EXPECT_EQ(find_work(temp.path(), Stage::train, [](const Work&) { return true; })->folder, temp / "train-10");
    EXPECT_EQ(begin_work(temp.path(), Stage::train, {}).folder, temp / "train-13");
}

TEST(Work, OnlyUnfinishedLeftoversAreRemoved) {
    const TempFolder temp;
    Work finished = begin_work(temp.path(), Stage::solve, {});
    finished.finished = true;
    finished.save();
    const Work crashed = begin_work(temp.path(), Stage::solve, {});
    begin_work(temp.path(), Stage::solve, {});
    EXPECT_TRUE(fs::exists(finished.folder));
    EXPECT_FALSE(fs::exists(crashed.folder));
}

TEST(Settings, FramingHoldsOnlyForTheSolveThatItCorrected) {
    const Region guess{{}, {1, 1, 1}};
    const Region other_guess{{}, {2, 2, 2}};
    const Settings settings{.framing = Framing{guess, {{}, {3, 3, 3}}, 0.5}};
    EXPECT_EQ(settings.framing_for(guess).region.half_size.x, 3);
    EXPECT_EQ(settings.framing_for(other_guess).region.half_size.x, 2);
    EXPECT_FALSE(settings.framing_for(other_guess).metres_per_unit);
    EXPECT_EQ(first_voided({}, settings), Stage::train);
    EXPECT_FALSE(first_voided({}, {.framing = Framing{guess, guess, 0.5}})) << "a true size needs no new training";
}

TEST(History, StaysSmallAndLosesNoIteration) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    History history;
    double end = 0;
    constexpr int iterations = 100'000;
    for (int i = 0; i < iterations; ++i) {
        const double seconds = std::uniform_real_distribution(0.001, 0.05)(random);
        history.add({.seconds = seconds, .rays = 1000}, end += seconds);
    }
    double counted = 0;
    for (const Sample& sample : history.samples) counted += sample.iterations;
    EXPECT_LE(history.samples.size(), History::most_entries);
    EXPECT_EQ(counted, iterations);
    EXPECT_EQ(history.samples.front().rays_per_batch(), 1000);
    history.rewind(end / 2);
    EXPECT_LE(history.samples.back().end, end / 2);
}

}  // namespace
}  // namespace gradina
