// How many threads LibTorch's operators may use on the CPU.
#pragma once

namespace gradina {

// Holds for the calling thread while it lives. Ranks would otherwise fight for the cores.
class OperatorThreads {
public:
    explicit OperatorThreads(int count);
    OperatorThreads(const OperatorThreads&) = delete;
    OperatorThreads& operator=(const OperatorThreads&) = delete;
    ~OperatorThreads();

private:
    int before_;
};

}  // namespace gradina
