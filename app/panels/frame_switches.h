// Which frames are used.
#pragma once

#include <string>

#include "app/document.h"

namespace gradina {

bool is_on(const SolveOptions& options, const Frame& frame);
void switch_frame(SolveOptions& options, const Frame& frame, bool on);

// A phrase, or empty for a frame that is used.
std::string why_left_out(const Document& document, const Frame& frame);

}  // namespace gradina
