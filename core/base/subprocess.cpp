#include "core/base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/base/error.h"

namespace gradina {
namespace {

[[noreturn]] void cannot_start(const std::string& program, int code) {
    throw Error("Cannot start \"{}\": {}.", program, std::generic_category().message(code));
}

class Pipe {
public:
    explicit Pipe(const std::string& program) {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0) cannot_start(program, errno);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close(ends_[0]);
        close_writer();
    }

    [[nodiscard]] int reader() const { return ends_[0]; }
    [[nodiscard]] int writer() const { return ends_[1]; }
    void close_writer() {
        if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
    }

private:
    std::array<int, 2> ends_{};
};

std::vector<char*> as_c_list(std::vector<std::string>& words) {
    std::vector<char*> list(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) list[i] = words[i].data();
    return list;
}

// Killed unless it is waited for.
class Child {
public:
    // If the program cannot be run, the reason's errno is written to `failure`.
    Child(std::vector<std::string> command, std::vector<std::string> environment, int output, int failure) {
        for (char** inherited = environ; *inherited != nullptr; ++inherited) environment.emplace_back(*inherited);
        const std::vector<char*> arguments = as_c_list(command);
        const std::vector<char*> variables = as_c_list(environment);
        const pid_t parent = getpid();
        id_ = fork();
        if (id_ < 0) cannot_start(command[0], errno);
        if (id_ > 0) return;

        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(1);
        setpgid(0, 0);  // so that Ctrl-C reaches only us, and reads as a cancel rather than as its failure
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execvpe(arguments[0], arguments.data(), variables.data());
        const int code = errno;
        _exit(write(failure, &code, sizeof code) > 0 ? 127 : 126);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ < 0) return;
        kill(id_, SIGKILL);
        wait();
    }

    int wait() {
        int status = 0;
        TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
        id_ = -1;
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }

private:
    pid_t id_ = -1;
};

void read_lines(int descriptor, const std::function<void(std::string_view)>& on_line, const std::stop_token& stop) {
    constexpr int milliseconds_between_checks = 50;
    std::string pending;
    std::array<char, 4096> chunk{};
    for (;;) {
        if (stop.stop_requested()) throw Cancelled();
        pollfd request{descriptor, POLLIN, 0};
        if (poll(&request, 1, milliseconds_between_checks) <= 0) continue;
        const auto count = TEMP_FAILURE_RETRY(read(descriptor, chunk.data(), chunk.size()));
        if (count <= 0) break;
        pending.append(chunk.data(), count);
        for (auto end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
            on_line(std::string_view(pending).substr(0, end));
            pending.erase(0, end + 1);
        }
    }
    if (!pending.empty()) on_line(pending);
}

}  // namespace

int run_program(const std::vector<std::string>& command, const std::function<void(std::string_view)>& on_line,
                const std::stop_token& stop, const std::vector<std::string>& settings) {
    Pipe output(command[0]);
    Pipe failure(command[0]);
    Child child(command, settings, output.writer(), failure.writer());
    output.close_writer();
    failure.close_writer();
    if (int code = 0; TEMP_FAILURE_RETRY(read(failure.reader(), &code, sizeof code)) > 0)
        cannot_start(command[0], code);
    read_lines(output.reader(), on_line, stop);
    return child.wait();
}

}  // namespace gradina
