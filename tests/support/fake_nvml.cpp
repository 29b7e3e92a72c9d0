// Three GPUs, on the buses "0", "1" and "2". The first two share an NVLink, and none tells its power.
#include <cstdio>

namespace {

char fake_gpus[3];

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned size) {
    return std::snprintf(version, size, "580.1") < 0 ? 1 : 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus, char** device) {
    if (bus[0] < '0' || bus[0] > '2') return 6;
    *device = &fake_gpus[bus[0] - '0'];
    return 0;
}

int nvmlDeviceGetUtilizationRates(char* /*device*/, unsigned* rates) {
    rates[0] = 90;
    rates[1] = 10;
    return 0;
}

int nvmlDeviceGetMemoryInfo(char* /*device*/, unsigned long long* memory) {
    memory[0] = 24'000'000'000;
    memory[1] = 18'000'000'000;
    memory[2] = 6'000'000'000;
    return 0;
}

int nvmlDeviceGetTemperature(char* /*device*/, int sensor, unsigned* degrees) {
    *degrees = 61;
    return sensor;
}

int nvmlDeviceGetPowerUsage(char* /*device*/, unsigned* /*milliwatts*/) { return 3; }

int nvmlDeviceGetP2PStatus(const char* a, const char* b, int capability, int* status) {
    *status = capability == 2 && a != &fake_gpus[2] && b != &fake_gpus[2] ? 0 : 5;
    return 0;
}

int nvmlDeviceGetTopologyCommonAncestor(char* /*a*/, char* /*b*/, int* level) {
    *level = 30;
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
