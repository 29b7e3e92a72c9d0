#include "core/train/collective.h"

#include <utility>

#include "core/base/stopwatch.h"

namespace gradina {

double Transfer::bytes_sent(int ranks) const {
    double bytes = 2.0 * (ranks - 1) / ranks * static_cast<double>(sum.size_bytes());
    for (const Parcel& parcel : out) bytes += static_cast<double>(parcel.data.size_bytes());
    return bytes;
}

void Collective::begin(Transfer transfer) {
    if (size() == 1) return;
    transfer_ = std::move(transfer);
    for (auto* parcels : {&transfer_.out, &transfer_.in})
        std::erase_if(*parcels, [](const Parcel& parcel) { return parcel.data.empty(); });
    traffic_.bytes_sent += transfer_.bytes_sent(size());
    const Stopwatch blocked;
    ++crossings_;
    post(transfer_);
    ++crossings_;
    traffic_.blocked_seconds += blocked.seconds();
}

double Collective::finish() {
    if (size() == 1) return 0;
    const Stopwatch blocked;
    ++crossings_;
    const double seconds = complete(transfer_);
    ++crossings_;
    traffic_.blocked_seconds += blocked.seconds();
    traffic_.seconds += seconds;
    return seconds;
}

void Collective::run(Transfer transfer) {
    begin(std::move(transfer));
    finish();
}

void Collective::broadcast(std::span<float> values, int root) {
    Transfer transfer;
    if (rank() != root) transfer.in.push_back({root, values});
    for (int peer = 0; rank() == root && peer < size(); ++peer) {
        if (peer != root) transfer.out.push_back({peer, values});
    }
    run(std::move(transfer));
}

Traffic Collective::take_traffic() { return std::exchange(traffic_, {}); }

}  // namespace gradina
