#pragma once
#include <cstdlib>
namespace gradina {
inline float knob_value(const char* name, float fallback) { const char* v = std::getenv(name); return v ? std::strtof(v, nullptr) : fallback; }
#define KNOB(name, fallback) ([] { static const float v = knob_value(#name, fallback); return v; }())
}
