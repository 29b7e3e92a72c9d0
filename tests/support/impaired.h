// Ranks whose back ends are slow, wrong or failing.
#pragma once

#include <thread>

#include "core/base/stopwatch.h"
#include "core/train/open_ranks.h"
#include "core/train/rank.h"

namespace gradina {

// Runs in place of each descent, and is given the sound one to call.
using Descend = std::function<void(const kernels::Descent&)>;
using Impairment = std::function<void(const kernels::Descent&, const Descend&)>;

class ImpairedBackend final : public Backend {
public:
    ImpairedBackend(std::unique_ptr<Backend> inner, Impairment impairment)
        : inner_(std::move(inner)), impairment_(std::move(impairment)) {}

    [[nodiscard]] c10::Device device() const override { return inner_->device(); }
    [[nodiscard]] std::string name() const override { return inner_->name(); }
    [[nodiscard]] int sections() const override { return inner_->sections(); }
    DeviceReading read() override { return inner_->read(); }
    double spare_bytes() override { return spare.value_or(inner_->spare_bytes()); }
    void wait() override { inner_->wait(); }
    double stand_by(const std::function<void()>& wait) override { return inner_->stand_by(wait); }
    void run(const kernels::Kernel& kernel, int groups, int items) override {
        if (before_run) before_run(kernel);
        inner_->run(kernel, groups, items);
    }
    void share_out(int count, const std::function<void(int index)>& body) override {
        if (before_sharing) before_sharing();
        Backend::share_out(count, body);
    }
    void descend(const kernels::Descent& descent, std::span<const kernels::Section> sections) override {
        impairment_(descent, [&](const kernels::Descent& given) { inner_->descend(given, sections); });
    }
    void update(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections) override {
        inner_->update(kernel, sections);
    }

    std::optional<double> spare;  // in place of the true memory
    std::function<void(const kernels::Kernel&)> before_run;
    std::function<void()> before_sharing;

private:
    std::unique_ptr<Backend> inner_;
    Impairment impairment_;
};

// Changes the rank of one device each time that it is opened.
inline OpenRanks with_changed_rank(OpenRanks ranks, int device, const std::function<void(Rank&)>& change) {
    ranks.open = [open = ranks.open, device, change](const std::vector<int>& chosen) {
        std::vector<Rank> opened = open(chosen);
        for (std::size_t k = 0; k < chosen.size(); ++k) {
            if (chosen[k] == device) change(opened[k]);
        }
        return opened;
    };
    return ranks;
}

inline OpenRanks impaired(OpenRanks ranks, int device, const Impairment& impairment) {
    return with_changed_rank(std::move(ranks), device, [impairment](Rank& rank) {
        rank.backend = std::make_unique<ImpairedBackend>(std::move(rank.backend), impairment);
    });
}

// Sound descents, on a back end that is otherwise as `change` leaves it.
inline OpenRanks impaired_by(OpenRanks ranks, int device, const std::function<void(ImpairedBackend&)>& change) {
    const auto sound = [](const kernels::Descent& descent, const Descend& descend) { descend(descent); };
    return with_changed_rank(impaired(std::move(ranks), device, sound), device,
                             [change](Rank& rank) { change(static_cast<ImpairedBackend&>(*rank.backend)); });
}

inline void sleep_seconds(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

inline Impairment slower_by(double factor) {
    return [factor](const kernels::Descent& descent, const Descend& descend) {
        const Stopwatch watch;
        descend(descent);
        sleep_seconds((factor - 1) * watch.seconds());
    };
}

}  // namespace gradina
