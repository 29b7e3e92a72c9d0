#pragma once

#include "core/scene/scene.h"

namespace gradina {

// Gives the view a copy of its photo, to be changed.
inline Image& own_image(View& view) {
    const auto copy = std::make_shared<Image>(*view.image);
    view.image = copy;
    return *copy;
}

}  // namespace gradina
