#include "core/train/operator_threads.h"

#include <ATen/Parallel.h>
#include <dlfcn.h>

namespace gradina {
namespace {

// OpenMP's setting is the thread's own, while at::set_num_threads would change every later thread's. It is looked up
// because LibTorch brings its own OpenMP.
void set_own_threads(int count) {
    static const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"));
    if (set != nullptr) set(count);
}

}  // namespace

OperatorThreads::OperatorThreads(int count) : before_(at::get_num_threads()) { set_own_threads(count); }

OperatorThreads::~OperatorThreads() { set_own_threads(before_); }

}  // namespace gradina
