#include "core/train/processes.h"

#include <cstdio>
#include <cstring>
#include <thread>

#include "core/base/spin.h"
#include "core/base/stopwatch.h"

namespace gradina {
namespace {

// Spins at first, as a step's transfers end within microseconds, and then sleeps, as an order may be minutes away.
void await_transfer(Processes& processes) {
    constexpr double spin_seconds = 0.02;
    constexpr std::chrono::microseconds nap(500);
    const double most_naps = std::chrono::duration<double>(processes.patience_seconds) / nap;
    spin_briefly([&] { return processes.done(); }, spin_seconds);
    for (double naps = 0; !processes.done();) {
        std::this_thread::sleep_for(nap);
        if (most_naps > 0 && ++naps > most_naps) {
            std::fputs("A process has stopped answering. The same command goes on from the last save.\n", stderr);
            processes.abort();
        }
    }
}

class ProcessCollective final : public Collective {
public:
    explicit ProcessCollective(Processes& processes) : processes_(processes) {}

    [[nodiscard]] int rank() const override { return processes_.rank(); }
    [[nodiscard]] int size() const override { return processes_.size(); }
    void abort() override { processes_.abort(); }

private:
    void post(const Transfer& transfer) override {
        const Stopwatch watch;
        processes_.post(transfer);
        posting_seconds_ = watch.seconds();
    }

    // MPI tells nothing of what it did between the calls.
    double complete(const Transfer& /*transfer*/) override {
        const Stopwatch watch;
        await_transfer(processes_);
        return posting_seconds_ + watch.seconds();
    }

    Processes& processes_;
    double posting_seconds_ = 0;
};

std::vector<float> padded_words(const std::string& bytes) {
    std::vector<float> words(bytes.size() / sizeof(float) + 1);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

std::string bytes_from(const std::vector<float>& words, std::size_t size) {
    return {reinterpret_cast<const char*>(words.data()), size};
}

}  // namespace

std::string broadcast_bytes(Processes& processes, std::string bytes) {
    ProcessCollective all(processes);
    std::uint64_t size = bytes.size();
    float size_words[2];
    std::memcpy(size_words, &size, sizeof size);
    all.broadcast(size_words, 0);
    std::memcpy(&size, size_words, sizeof size);
    bytes.resize(size);
    std::vector<float> words = padded_words(bytes);
    all.broadcast(words, 0);
    return bytes_from(words, size);
}

std::vector<std::string> gather_bytes(Processes& processes, const std::string& bytes) {
    std::vector words(processes.rank() == 0 ? processes.size() : 1, padded_words(bytes));
    Transfer transfer;
    if (processes.rank() != 0) transfer.out.push_back({0, words.front()});
    for (int peer = 1; peer < std::ssize(words); ++peer) transfer.in.push_back({peer, words[peer]});
    ProcessCollective(processes).run(std::move(transfer));
    std::vector<std::string> result;
    result.reserve(words.size());
    for (const std::vector<float>& part : words) result.push_back(bytes_from(part, bytes.size()));
    return result;
}

std::unique_ptr<Collective> make_process_collective(Processes& processes) {
    return std::make_unique<ProcessCollective>(processes);
}

}  // namespace gradina
