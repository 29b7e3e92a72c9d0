// The module that speaks MPI. The program loads it only when a launcher has started it.
#include <mpi.h>

#include <cstdlib>

#include "core/train/processes.h"

namespace gradina {
namespace {

// MPI's default is to end the job on any error, so no result is checked.
class MpiProcesses final : public Processes {
public:
    MpiProcesses() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine_);
    }
    MpiProcesses(const MpiProcesses&) = delete;
    MpiProcesses& operator=(const MpiProcesses&) = delete;
    ~MpiProcesses() override {
        MPI_Comm_free(&machine_);
        MPI_Finalize();
    }

    [[nodiscard]] int rank() const override { return ask(MPI_Comm_rank, MPI_COMM_WORLD); }
    [[nodiscard]] int size() const override { return ask(MPI_Comm_size, MPI_COMM_WORLD); }
    [[nodiscard]] int local_rank() const override { return ask(MPI_Comm_rank, machine_); }
    [[nodiscard]] int local_size() const override { return ask(MPI_Comm_size, machine_); }

    void post(const Transfer& transfer) override {
        requests_.clear();
        requests_.reserve(1 + transfer.in.size() + transfer.out.size());
        for (const auto& [peer, data] : transfer.in)
            MPI_Irecv_c(data.data(), std::ssize(data), MPI_FLOAT, peer, 0, MPI_COMM_WORLD, &requests_.emplace_back());
        for (const auto& [peer, data] : transfer.out)
            MPI_Isend_c(data.data(), std::ssize(data), MPI_FLOAT, peer, 0, MPI_COMM_WORLD, &requests_.emplace_back());
        if (const std::span<float> sum = transfer.sum; !sum.empty())
            MPI_Iallreduce_c(MPI_IN_PLACE, sum.data(), std::ssize(sum), MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD,
                             &requests_.emplace_back());
    }

    bool done() override {
        int all_done = 0;
        std::vector<MPI_Status> statuses(requests_.size());
        MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &all_done, statuses.data());
        return all_done != 0;
    }

    void abort() override {
        MPI_Abort(MPI_COMM_WORLD, 1);
        std::_Exit(1);
    }

private:
    static int ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
        int answer = 0;
        question(group, &answer);
        return answer;
    }

    MPI_Comm machine_ = MPI_COMM_NULL;
    std::vector<MPI_Request> requests_;
};

}  // namespace
}  // namespace gradina

// The caller owns the result.
extern "C" gradina::Processes* gradina_join_processes() { return new gradina::MpiProcesses(); }
