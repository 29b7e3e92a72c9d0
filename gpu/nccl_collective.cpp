#include "gpu/nccl_collective.h"

#include <nccl.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "core/base/stopwatch.h"
#include "gpu/check.h"

namespace gradina::gpu {
namespace {

void check(ncclResult_t status) {
    if (status != ncclSuccess && status != ncclInProgress)
        throw DeviceFault(formatted("it cannot exchange data ({})", ncclGetErrorString(status)));
}

// The communicator does not block, as only then can it be aborted safely. Transfers have a stream of their own, with
// priority, so that they run beside the ray kernel.
class NcclCollective final : public Collective {
public:
    NcclCollective(int device, int rank, int size, const ncclUniqueId& id, std::shared_ptr<std::atomic<bool>> aborted,
                   const Processes* processes = nullptr)
        : device_(device), rank_(rank), size_(size), id_(id), aborted_(std::move(aborted)), processes_(processes) {}
    NcclCollective(const NcclCollective&) = delete;
    NcclCollective& operator=(const NcclCollective&) = delete;
    ~NcclCollective() override {
        if (stream_ == nullptr) return;
        cudaSetDevice(device_);
        close();
        for (cudaEvent_t event : {ready_, done_}) cudaEventDestroy(event);
        cudaStreamDestroy(stream_);
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }
    void abort() override { *aborted_ = true; }

private:
    void post(const Transfer& transfer) override {
        waited_.lap();
        open();
        gpu::check(cudaEventRecord(ready_, nullptr), device_);
        gpu::check(cudaStreamWaitEvent(stream_, ready_), device_);
        check(ncclGroupStart());
        if (const std::span<float> sum = transfer.sum; !sum.empty())
            check(ncclAllReduce(sum.data(), sum.data(), sum.size(), ncclFloat, ncclSum, communicator_, stream_));
        for (const auto& [peer, data] : transfer.out)
            check(ncclSend(data.data(), data.size(), ncclFloat, peer, communicator_, stream_));
        for (const auto& [peer, data] : transfer.in)
            check(ncclRecv(data.data(), data.size(), ncclFloat, peer, communicator_, stream_));
        check(ncclGroupEnd());
        await_communicator();  // only then is the work on the stream
        gpu::check(cudaEventRecord(done_, stream_), device_);
    }

    double complete(const Transfer& /*transfer*/) override {
        waited_.lap();
        gpu::check(cudaSetDevice(device_), device_);
        while (cudaEventQuery(done_) == cudaErrorNotReady) poll();
        float milliseconds = 0;
        gpu::check(cudaEventElapsedTime(&milliseconds, ready_, done_), device_);
        return milliseconds / 1000;
    }

    // The ranks meet at their first transfer, each on its own thread.
    void open() {
        if (*aborted_) throw Cancelled();
        gpu::check(cudaSetDevice(device_), device_);
        if (stream_ != nullptr) return;
        int highest = 0;
        gpu::check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), device_);
        for (cudaEvent_t* event : {&ready_, &done_}) gpu::check(cudaEventCreate(event), device_);
        gpu::check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, highest), device_);
        ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
        config.blocking = 0;
        check(ncclCommInitRankConfig(&communicator_, size_, id_, rank_, &config));
        await_communicator();
    }

    void await_communicator() {
        while (poll() == ncclInProgress) {
        }
    }

    // All waits poll, so that another rank's failure is noticed.
    ncclResult_t poll() {
        if (*aborted_) {
            close();
            throw Cancelled();
        }
        if (processes_ != nullptr && processes_->patience_seconds > 0 &&
            waited_.seconds() > processes_->patience_seconds)
            throw DeviceFault("another rank has stopped answering");
        ncclResult_t status = ncclSuccess;
        check(ncclCommGetAsyncError(communicator_, &status));
        check(status);
        std::this_thread::yield();
        return status;
    }

    void close() {
        if (communicator_ != nullptr) ncclCommAbort(std::exchange(communicator_, nullptr));
    }

    int device_;
    int rank_;
    int size_;
    ncclUniqueId id_;
    std::shared_ptr<std::atomic<bool>> aborted_;
    const Processes* processes_;  // if the ranks are processes, which no watchdog sees
    Stopwatch waited_;
    ncclComm_t communicator_ = nullptr;
    cudaStream_t stream_ = nullptr;
    cudaEvent_t ready_ = nullptr;
    cudaEvent_t done_ = nullptr;
};

}  // namespace

std::vector<std::unique_ptr<Collective>> make_nccl_collectives(const std::vector<int>& devices) {
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);  // all ranks are in this process, so NCCL must not listen beyond it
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

std::unique_ptr<Collective> make_nccl_collective(Processes& processes, int device) {
    ncclUniqueId id{};
    if (processes.rank() == 0) check(ncclGetUniqueId(&id));
    std::memcpy(id.internal, broadcast_bytes(processes, {id.internal, sizeof id.internal}).data(), sizeof id.internal);
    return std::make_unique<NcclCollective>(device, processes.rank(), processes.size(), id,
                                            std::make_shared<std::atomic<bool>>(false), &processes);
}

}  // namespace gradina::gpu
