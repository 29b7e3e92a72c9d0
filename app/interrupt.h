// Ctrl-C and a request to terminate, turned into a flag so that work can be saved first.
#pragma once

namespace gradina {

// While one exists, the first signal only sets the flag. A second Ctrl-C ends the process at once.
class Interrupt {
public:
    Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    // The signal's number, or 0.
    [[nodiscard]] static int received();
};

}  // namespace gradina
