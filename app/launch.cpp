#include "app/launch.h"

#include <dlfcn.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "app/devices.h"
#include "app/paths.h"
#include "app/wording.h"
#include "core/base/error.h"
#include "core/classic/methods.h"
#include "core/train/followers.h"
#include "core/train/processes.h"

namespace gradina {
namespace {

std::unique_ptr<Processes> launched_processes;

// As MPICH's mpirun, Open MPI's and Slurm's srun tell it.
int launched_count() {
    for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* value = std::getenv(name)) return read_count(value).value_or(1);
    }
    return 1;
}

}  // namespace

Launch::Launch() {
    const int count = launched_count();
    if (count < 2) return;
    void* module = dlopen(resource("libgradina_mpi.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (module == nullptr) throw Error("MPI cannot be loaded: {}.", dlerror());
    launched_processes.reset(reinterpret_cast<Processes* (*)()>(dlsym(module, "gradina_join_processes"))());
    if (launched_processes->size() == count) return;
    launched_processes.reset();
    throw Error("The {} processes cannot find each other: launch them with MPICH's mpirun, or srun --mpi=pmi2.", count);
}

Launch::~Launch() {
    if (launched_processes && leads()) dismiss_followers(*launched_processes);
    launched_processes.reset();
}

Processes* Launch::processes() { return launched_processes.get(); }

bool Launch::leads() const { return !launched_processes || launched_processes->rank() == 0; }

int Launch::follow() const {
    // A launcher passes a signal on to all. The first process then saves, for which it needs the others.
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_IGN);
    try {
        gradina::follow(*launched_processes, choose_devices, make_any_method);
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        launched_processes->abort();
    }
    return 0;
}

}  // namespace gradina
