#include "app/interrupt.h"

#include <array>
#include <atomic>
#include <csignal>

namespace gradina {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> last_signal = 0;

// A signal that the caller has us ignore, as nohup does, stays ignored.
void handle_with(void (*handler)(int)) {
    for (const int number : signals) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;
        action.sa_handler = handler;
        action.sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0);
        sigaction(number, &action, nullptr);
    }
}

}  // namespace

Interrupt::Interrupt() {
    last_signal = 0;
    handle_with([](int number) { last_signal = number; });
}

Interrupt::~Interrupt() { handle_with(SIG_DFL); }

int Interrupt::received() { return last_signal; }

}  // namespace gradina
