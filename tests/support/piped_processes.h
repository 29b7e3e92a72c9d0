// Two processes that talk through named pipes, in place of MPI, which a GPU machine may lack.
#pragma once

#include <cassert>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/train/processes.h"

namespace gradina {

// It carries orders and reports, which go one way at a time, and sums nothing. `folder` holds the pipes "0" and "1",
// each written by that rank. The constructor waits for the other process.
class PipedProcesses final : public Processes {
public:
    PipedProcesses(int rank, const std::filesystem::path& folder) : rank_(rank) {
        for (const int writer : {0, 1})
            pipes_[writer].open(folder / std::to_string(writer), writer == rank ? std::ios::out : std::ios::in);
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return 2; }
    [[nodiscard]] int local_rank() const override { return rank_; }
    [[nodiscard]] int local_size() const override { return 2; }

    void post(const Transfer& transfer) override {
        assert(transfer.sum.empty());
        for (const auto& [peer, data] : transfer.out)
            pipes_[rank_].write(reinterpret_cast<const char*>(data.data()), std::ssize(as_bytes(data))).flush();
        for (const auto& [peer, data] : transfer.in) {
            if (!pipes_[peer].read(reinterpret_cast<char*>(data.data()), std::ssize(as_bytes(data)))) abort();
        }
    }
    bool done() override { return true; }
    [[noreturn]] void abort() override { std::_Exit(1); }

private:
    int rank_;
    std::fstream pipes_[2];
};

}  // namespace gradina
