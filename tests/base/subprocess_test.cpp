#include "core/base/subprocess.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <thread>

#include "core/base/error.h"
#include "core/base/files.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> sleeper() { return {"sh", "-c", "echo $$; exec sleep 600"}; }

bool is_running(const std::string& id) {
    try {
        const std::string status = read_file("/proc/" + id + "/stat");
        return !status.empty() && !status.contains(") Z");
    } catch (const Error&) {
        return false;
    }
}

TEST(Subprocess, PassesWordsAndSettingsAsTheyAreAndReturnsBothStreams) {
    std::vector<std::string> lines;
    const int status =
        run_program({"sh", "-c", R"(echo "$0"; echo "$GRADINA_WORD" >&2; printf end; exit 3)", "a 'b' $c; %d"},
                    [&](std::string_view line) { lines.emplace_back(line); }, {}, {"GRADINA_WORD=set"});
    EXPECT_EQ(status, 3);
    EXPECT_THAT(lines, ElementsAre("a 'b' $c; %d", "set", "end"));
}

TEST(Subprocess, NamesAProgramThatIsMissing) {
    EXPECT_THAT([] { run_program({"no-such-program"}, {}); }, ThrowsMessage<Error>(HasSubstr("no-such-program")));
}

TEST(Subprocess, ACancelEndsTheProgram) {
    const std::stop_source stop;
    std::string id;
    const auto cancel = [&](std::string_view line) {
        id = line;
        std::stop_source(stop).request_stop();
    };
    EXPECT_THROW(run_program(sleeper(), cancel, stop.get_token()), Cancelled);
    EXPECT_FALSE(is_running(id));
}

TEST(Subprocess, TheProgramDiesWithUs) {
    const TempFolder folder;
    const pid_t parent = fork();
    if (parent == 0) {
        run_program(sleeper(), [&](std::string_view line) {
            write_atomically(folder / "id", line);
            _exit(0);
        });
        _exit(1);
    }
    waitpid(parent, nullptr, 0);
    const std::string id = read_file(folder / "id");
    for (int i = 0; i < 1000 && is_running(id); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_FALSE(is_running(id));
}

}  // namespace
}  // namespace gradina
