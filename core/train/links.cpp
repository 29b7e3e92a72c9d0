#include "core/train/links.h"

#include <algorithm>
#include <thread>

#include "core/base/error.h"
#include "core/base/spin.h"
#include "core/base/stopwatch.h"
#include "core/train/rank.h"
#include "core/train/tensors.h"

namespace gradina {
namespace {

constexpr int link_trials = 4;  // the first also sets the connection up

void expect_arrival(const at::Tensor& arrived, double value) {
    if (!(arrived == value).all().item<bool>()) throw DeviceFault("data reaches it changed");
}

double least_seconds(Collective& ranks, const Transfer& transfer) {
    double least = HUGE_VAL;
    for (int trial = 0; trial < link_trials; ++trial) {
        ranks.begin(transfer);
        least = std::min(least, ranks.finish());
    }
    return least;
}

class LimitedLink final : public Collective {
public:
    LimitedLink(std::unique_ptr<Collective> inner, const LinkLimit& limit) : inner_(std::move(inner)), limit_(limit) {}

    [[nodiscard]] int rank() const override { return inner_->rank(); }
    [[nodiscard]] int size() const override { return inner_->size(); }
    void abort() override { inner_->abort(); }

private:
    void post(const Transfer& transfer) override {
        since_post_.lap();
        inner_->begin(transfer);
    }

    double complete(const Transfer& transfer) override {
        const double bytes =
            std::max(transfer.bytes_sent(size()), Transfer{transfer.sum, transfer.in}.bytes_sent(size()));
        const int hops = transfer.sum.empty() ? 1 : 2 * (size() - 1);
        const double seconds = hops * limit_.hop_seconds + bytes / limit_.bytes_per_second;
        const double unlimited = inner_->finish();
        spin_briefly([&] { return since_post_.seconds() >= seconds; });  // as a wait for a real link does
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds - since_post_.seconds()));
        return std::max(seconds, unlimited);
    }

    std::unique_ptr<Collective> inner_;
    LinkLimit limit_;
    Stopwatch since_post_;
};

}  // namespace

Links measure_links(const Rank& rank) {
    Collective& ranks = *rank.collective;
    const int size = ranks.size();
    if (size == 1) return {};
    const c10::Device device = rank.backend->device();
    const at::Tensor small = zeros_on(device, {64}) + 1;
    ranks.all_reduce(floats_of(small));
    expect_arrival(small, size);
    const double hop = least_seconds(ranks, {floats_of(small.zero_())}) / (2 * (size - 1));

    const at::Tensor sent = zeros_on(device, {device.is_cpu() ? 1 << 16 : 1 << 20}) + ranks.rank();
    const at::Tensor arrived = sent.clone();
    std::vector<float> found(size * (size + 1));
    found[size * size + ranks.rank()] = static_cast<float>(hop);
    for (int round = 1; round < size; ++round) {
        const int from = (ranks.rank() + size - round) % size;
        const double seconds = least_seconds(
            ranks, {{}, {{(ranks.rank() + round) % size, floats_of(sent)}}, {{from, floats_of(arrived)}}});
        expect_arrival(arrived, from);
        found[from * size + ranks.rank()] =
            static_cast<float>(static_cast<double>(sent.nbytes()) / std::max(seconds - hop, seconds / 10));
    }
    const at::Tensor table = upload(found, device);
    ranks.all_reduce(floats_of(table));
    found = download<float>(table);
    Links links{*std::min_element(found.end() - size, found.end())};
    for (auto row = found.begin(); row != found.end() - size; row += size)
        links.bytes_per_second.emplace_back(row, row + size);
    return links;
}

OpenRanks with_link_limit(OpenRanks ranks, const LinkLimit& limit) {
    ranks.open = [open = ranks.open, limit](const std::vector<int>& chosen) {
        std::vector<Rank> opened = open(chosen);
        for (Rank& rank : opened) rank.collective = std::make_unique<LimitedLink>(std::move(rank.collective), limit);
        return opened;
    };
    return ranks;
}

}  // namespace gradina
