// The processes of a run that mpirun or Slurm has launched, with one rank each. The first is the program as the user
// knows it; the others only carry out its orders.
#pragma once

#include <string>

#include "core/train/collective.h"

namespace gradina {

// All that is asked of MPI. Transfers are in main memory, and one thread calls at a time.
class Processes {
public:
    virtual ~Processes() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;
    // The same among the processes of this machine.
    [[nodiscard]] virtual int local_rank() const = 0;
    [[nodiscard]] virtual int local_size() const = 0;

    virtual void post(const Transfer& transfer) = 0;
    virtual bool done() = 0;

    // Ends every process.
    [[noreturn]] virtual void abort() = 0;

    // How long a transfer may take before the run is given up. Zero is for ever.
    double patience_seconds = 0;
};

// Every process gets the first one's bytes.
std::string broadcast_bytes(Processes& processes, std::string bytes);

// The first process gets every one's bytes, which must be of one length.
std::vector<std::string> gather_bytes(Processes& processes, const std::string& bytes);

// For ranks that compute in main memory.
std::unique_ptr<Collective> make_process_collective(Processes& processes);

}  // namespace gradina
