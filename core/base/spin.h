// Waiting without sleeping.
#pragma once

#include <thread>

#include "core/base/stopwatch.h"

namespace gradina {

// Call it before a wait that is usually short. Waking a thread costs as much as a short loop, and threads that are
// woken together are often put on one core. Other threads may run meanwhile.
template <class Done>
void spin_briefly(const Done& done, double seconds = 2e-3) {
    const Stopwatch waited;
    while (!done() && waited.seconds() < seconds) std::this_thread::yield();
}

}  // namespace gradina
