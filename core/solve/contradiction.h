// Where the matches contradict a solve that fits its own points well.
#pragma once

#include "core/solve/verdict.h"

namespace gradina {

// Takes out each group of frames whose matches with the rest contradict where they were placed, as when they were
// fitted to the wrong one of two sides that look alike. Clears the points.
void drop_contradicted(Bundle& bundle, const Evidence& evidence);

// Of the likely matches in the middle of the pictures, the share that fit the cameras. It is low if the subject moves
// among still surroundings.
double stillness_of_subject(const Bundle& bundle, const Evidence& evidence);

}  // namespace gradina
