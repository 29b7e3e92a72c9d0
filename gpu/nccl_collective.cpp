#include "gpu/nccl_collective.h"

#include <nccl.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "gpu/check.h"

namespace gradina::gpu {
namespace {

// All ranks are in this process, so NCCL's own sockets need not leave the machine.
[[maybe_unused]] const int loopback_only = setenv("NCCL_SOCKET_IFNAME", "lo", 0);

void check(ncclResult_t status) {
    if (status != ncclSuccess && status != ncclInProgress) {
        throw Error("The GPUs cannot exchange data ({}): try again with one GPU.", ncclGetErrorString(status));
    }
}

// The communicator does not block, as only then can it be aborted safely.
class NcclCollective final : public Collective {
public:
    NcclCollective(int device, int rank, int size, const ncclUniqueId& id, std::shared_ptr<std::atomic<bool>> aborted)
        : device_(device), rank_(rank), size_(size), id_(id), aborted_(std::move(aborted)) {}
    NcclCollective(const NcclCollective&) = delete;
    NcclCollective& operator=(const NcclCollective&) = delete;
    ~NcclCollective() override { close(); }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }

    void all_reduce(std::span<float> v) override {
        finish(ncclAllReduce(v.data(), v.data(), v.size(), ncclFloat, ncclSum, open(), nullptr));
    }
    void reduce(std::span<float> v, int root) override {
        finish(ncclReduce(v.data(), v.data(), v.size(), ncclFloat, ncclSum, root, open(), nullptr));
    }
    void broadcast(std::span<float> v, int root) override {
        finish(ncclBroadcast(v.data(), v.data(), v.size(), ncclFloat, root, open(), nullptr));
    }
    void abort() override {
        *aborted_ = true;
        close();
    }

private:
    // The ranks meet at their first exchange, each on its own thread.
    ncclComm_t open() {
        if (*aborted_) throw Cancelled();
        gpu::check(cudaSetDevice(device_), device_);
        if (communicator_ == nullptr) {
            ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
            config.blocking = 0;
            finish(ncclCommInitRankConfig(&communicator_, size_, id_, rank_, &config));
        }
        return communicator_;
    }

    // Waits by polling, so that another rank's failure is noticed.
    void finish(ncclResult_t status) {
        check(status);
        for (;; std::this_thread::yield()) {
            if (*aborted_) throw Cancelled();
            check(ncclCommGetAsyncError(communicator_, &status));
            check(status);
            const cudaError_t stream = status == ncclInProgress ? cudaErrorNotReady : cudaStreamQuery(nullptr);
            if (stream == cudaErrorNotReady) continue;
            gpu::check(stream, device_);
            return;
        }
    }

    void close() {
        if (communicator_ != nullptr) ncclCommAbort(std::exchange(communicator_, nullptr));
    }

    int device_;
    int rank_;
    int size_;
    ncclUniqueId id_;
    std::shared_ptr<std::atomic<bool>> aborted_;
    ncclComm_t communicator_ = nullptr;
};

}  // namespace

std::vector<std::unique_ptr<Collective>> make_nccl_collectives(const std::vector<int>& devices) {
    ncclUniqueId id;
    check(ncclGetUniqueId(&id));
    const auto aborted = std::make_shared<std::atomic<bool>>(false);
    const int size = static_cast<int>(devices.size());
    std::vector<std::unique_ptr<Collective>> result;
    result.reserve(size);
    for (int rank = 0; rank < size; ++rank)
        result.push_back(std::make_unique<NcclCollective>(devices[rank], rank, size, id, aborted));
    return result;
}

}  // namespace gradina::gpu
