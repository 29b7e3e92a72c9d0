#include "core/project/job.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "core/base/files.h"
#include "core/cpu/cpu_ranks.h"
#include "tests/support/posed_capture.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

using Amend = std::function<void(Settings&)>;

OpenRanks on_the_cpu(std::string_view /*choice*/) { return cpu_ranks(1, 2); }

Snapshot wait_until(const Job& job, const std::function<bool(const Snapshot&)>& condition = {}) {
    while (true) {
        const auto snapshot = job.snapshot();
        if (job.at_rest(*snapshot) || (condition && condition(*snapshot))) return *snapshot;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

std::string log_of(const Snapshot& snapshot) {
    std::string text;
    for (const Note& note : *snapshot.log) text += note.text + "\n";
    return text;
}

// Each test gets a copy of one project, whose long training was stopped twice, and so has two checkpoints.
class JobTest : public testing::Test {
protected:
    static void SetUpTestSuite() {
        original = std::make_unique<TempFolder>();
        Job job({*original / "project", on_the_cpu, [](Settings& settings) {
                     settings.inputs = {write_posed_capture(*original / "photos")};
                     settings.training.seconds = 3600;
                 }});
        for (TrainTotals* saved : {&first_save, &last_save}) {
            job.run({.last = Stage::train});
            wait_until(job, [](const Snapshot& now) { return now.totals.iterations > first_save.iterations + 2; });
            job.stop();
            *saved = wait_until(job).totals;
        }
        ASSERT_EQ(job.snapshot()->failure, "");
    }
    static void TearDownTestSuite() { original.reset(); }

    void SetUp() override { fs::copy(original->path(), temp.path(), fs::copy_options::recursive); }

    Job open(const Amend& amend = {}) { return Job({temp / "project", on_the_cpu, amend, true}); }
    Snapshot reopen(const Amend& amend = {}) { return wait_until(open(amend)); }
    Amend use_copy_of_photos() {
        return [this](Settings& settings) { settings.inputs = {temp / "photos"}; };
    }

    static inline std::unique_ptr<TempFolder> original;
    static inline TrainTotals first_save;
    static inline TrainTotals last_save;
    TempFolder temp;
    fs::path training = temp / "project/import-1/solve-1/train-1";
};

TEST_F(JobTest, GoesOnAfterProjectAndInputAreMovedAndTheInputIsDeleted) {
    EXPECT_EQ(reopen(use_copy_of_photos()).totals.iterations, last_save.iterations);
    fs::remove_all(temp / "photos");
    const Snapshot state = reopen();
    EXPECT_EQ(state.totals.iterations, last_save.iterations);
    EXPECT_FALSE(state.history->samples.empty());
    EXPECT_THAT(log_of(state), HasSubstr("no longer there"));
}

TEST_F(JobTest, DamagedCheckpointGivesWayToTheOneBefore) {
    fs::resize_file(training / "checkpoint", fs::file_size(training / "checkpoint") / 2);
    const std::string sound = read_file(training / "checkpoint-before");
    Job job = open();
    const Snapshot state = wait_until(job);
    EXPECT_EQ(state.totals.iterations, first_save.iterations);
    EXPECT_THAT(log_of(state), HasSubstr("the save before it"));

    job.run({.last = Stage::train});
    wait_until(job, [](const Snapshot& now) { return now.totals.iterations > first_save.iterations; });
    job.stop();
    wait_until(job);
    EXPECT_TRUE(read_file(training / "checkpoint-before") == sound) << "the damaged file must not replace it";
}

TEST_F(JobTest, ChangedPhotoIsNoticedAndTheEarlierWorkIsKept) {
    fs::copy_file(temp / "photos/001.png", temp / "photos/000.png", fs::copy_options::overwrite_existing);
    {
        Job job = open(use_copy_of_photos());
        EXPECT_FALSE(wait_until(job).capture);
        job.run({.last = Stage::import});
        const Snapshot state = wait_until(job);
        EXPECT_EQ(state.capture->folder.parent_path().filename(), "import-2");
        EXPECT_FALSE(state.solution);
    }
    const Snapshot back = reopen([](Settings& settings) { settings.inputs = {*original / "photos"}; });
    EXPECT_EQ(back.totals.iterations, last_save.iterations);
}

TEST_F(JobTest, AnotherScheduleIsAnotherTrainingButAnotherBatchIsNot) {
    EXPECT_EQ(reopen([](Settings& settings) { settings.training.rays_per_batch = 2048; }).totals.iterations,
              last_save.iterations);
    EXPECT_EQ(reopen([](Settings& settings) { settings.training.seconds = 60; }).totals.iterations, 0);
    EXPECT_EQ(reopen([](Settings& settings) { settings.training.seconds = 3600; }).totals.iterations,
              last_save.iterations);
}

TEST_F(JobTest, TuningTakesEffectAndIsNeverSaved) {
    Job job = open();
    Settings tuned = *wait_until(job).settings;
    tuned.training.rays_per_batch = 5000;
    tuned.devices = "cpu:987";
    job.tune(tuned);
    job.run({.last = Stage::train});
    wait_until(job, [](const Snapshot& now) { return now.totals.iterations > last_save.iterations; });
    job.stop();
    EXPECT_EQ(wait_until(job).performance->rays_per_batch, 5000);
    for (const fs::path& record : {temp / "project/gradina.json", training / "work.json"})
        EXPECT_THAT(read_file(record), testing::Not(HasSubstr(tuned.devices)));
}

TEST_F(JobTest, RefusedEditChangesNothing) {
    Job job = open();
    Settings settings = *wait_until(job).settings;
    settings.inputs = {temp / "missing.mp4"};
    job.edit(settings);
    const Snapshot state = wait_until(job);
    EXPECT_THAT(state.failure, HasSubstr("missing.mp4"));
    EXPECT_EQ(state.totals.iterations, last_save.iterations);
    EXPECT_EQ(saved_settings(temp / "project").inputs.front(), *original / "photos");
}

TEST_F(JobTest, FailedSaveLosesNothing) {
    Job job = open();
    fs::create_directories(training / ".checkpoint.part/in the way");
    job.run({.last = Stage::train});
    wait_until(job, [](const Snapshot& now) { return now.totals.iterations > last_save.iterations; });
    job.stop();
    const Snapshot state = wait_until(job);
    EXPECT_THAT(state.failure, HasSubstr("checkpoint"));

    Settings elsewhere = *state.settings;
    elsewhere.devices = "cpu:2";
    job.edit(elsewhere);
    EXPECT_EQ(wait_until(job).totals.iterations, state.totals.iterations) << "nor does a change of devices";

    fs::remove_all(training / ".checkpoint.part");
    job.close();
    while (!job.snapshot()->closed) std::this_thread::yield();
    EXPECT_EQ(reopen().totals.iterations, state.totals.iterations) << "closing tries the save again";
}

TEST_F(JobTest, OneIsFinishedAndThenAnotherIsContinued) {
    {
        Job first({temp / "other", on_the_cpu, [&](Settings& settings) {
                       settings.inputs = {temp / "photos"};
                       settings.training.seconds = 1;
                   }});
        first.run({.last = Stage::train});
        EXPECT_TRUE(wait_until(first).status(Stage::train).done);
    }
    Job second = open();
    second.run({.last = Stage::train});
    const auto went_on = [](const Snapshot& now) { return now.totals.iterations > last_save.iterations; };
    EXPECT_TRUE(went_on(wait_until(second, went_on)));
}

TEST_F(JobTest, LinksLeadNoWriteOutOfTheProject) {
    const fs::path outside = temp / "outside";
    fs::create_directory(outside);
    write_atomically(outside / "file", "mine");
    for (const fs::path& name : {temp / "project/.gradina.json.part", training / ".checkpoint.part",
                                 training / "checkpoint-before", training / "history.json"}) {
        fs::remove(name);
        fs::create_symlink(outside / "file", name);
    }
    fs::create_directory_symlink(outside, temp / "project/import-2");
    fs::create_directory_symlink(outside, training.parent_path() / "train-2");
    {
        Job job = open();
        job.run({.last = Stage::train});
        EXPECT_EQ(
            wait_until(job, [](const Snapshot& now) { return now.totals.iterations > last_save.iterations; }).failure,
            "");
    }
    fs::remove(temp / "project/gradina.lock");
    fs::create_symlink(outside / "lock", temp / "project/gradina.lock");
    EXPECT_THAT(reopen().failure, HasSubstr("Cannot write"));
    EXPECT_EQ(std::distance(fs::directory_iterator(outside), {}), 1);
    EXPECT_EQ(read_file(outside / "file"), "mine");
}

// The limit on a file's size makes a write fail half way, as a full disk does.
TEST_F(JobTest, ASaveThatRunsOutOfRoomLeavesTheLastOne) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit cramped{fs::file_size(training / "checkpoint") / 2, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &cramped);
    std::string failure;
    {
        Job job = open();
        job.run({.last = Stage::train});
        wait_until(job, [](const Snapshot& now) { return now.totals.iterations > last_save.iterations; });
        job.stop();
        failure = wait_until(job).failure;
    }
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_THAT(failure, HasSubstr("Cannot write"));
    EXPECT_EQ(reopen().totals.iterations, last_save.iterations);
}

// Its photos are gone, and its training was stopped part of the way.
TEST(SavedProject, OfFormatOneOpensWholeAndIsContinued) {
    const TempFolder temp;
    fs::copy(GRADINA_SAVED_PROJECT, temp / "project", fs::copy_options::recursive);
    Job job({temp / "project", on_the_cpu, {}, true});
    const Snapshot opened = wait_until(job);
    ASSERT_EQ(opened.failure, "");
    EXPECT_EQ(opened.capture->frames.size(), 12U);
    EXPECT_EQ(opened.solution->scene.views.size(), 12U);
    EXPECT_EQ(opened.settings->training.quality, Quality::draft);
    ASSERT_GT(opened.totals.progress, 0.2);
    EXPECT_LT(opened.totals.progress, 1);
    EXPECT_FALSE(opened.history->samples.empty());

    job.run({.first = Stage::train, .outputs = Outputs{temp / "mesh.ply"}});
    const Snapshot ended = wait_until(job);
    ASSERT_EQ(ended.failure, "");
    EXPECT_EQ(ended.totals.progress, 1);
    EXPECT_GT(ended.written->faces, 1000U);
    EXPECT_FALSE(fs::exists(temp / "project/import-1/solve-1/train-2"));
}

}  // namespace
}  // namespace gradina
