// make_video SUBJECT OUTPUT [FRAMES WIDTH HEIGHT]: films one of the generator's scenes.
#include <iostream>
#include <map>
#include <string>

#include "core/base/error.h"
#include "tools/sample.h"
#include "tools/video.h"

namespace gradina::synthetic {
namespace {

void film(const std::vector<std::string>& arguments) {
    const std::map<std::string, Shape> shapes{
        {"sphere", Shape::sphere}, {"figure", Shape::figure}, {"room", Shape::room}, {"sample", Shape::figure}};
    if ((arguments.size() != 2 && arguments.size() != 5) || !shapes.contains(arguments[0])) {
        throw Error("Usage: make_video sphere|figure|room|sample OUTPUT [FRAMES WIDTH HEIGHT]");
    }
    const bool is_sample = arguments[0] == "sample";
    Shoot shoot = is_sample ? sample_video : small_video;
    shoot.shape = shapes.at(arguments[0]);
    if (arguments.size() == 5) {
        shoot.views = std::stoi(arguments[2]);
        shoot.width = std::stoi(arguments[3]);
        shoot.height = std::stoi(arguments[4]);
    }
    write_video(arguments[1], shoot, is_sample ? sample_world() : world_of(shoot.shape));
}

}  // namespace
}  // namespace gradina::synthetic

int main(int argc, char** argv) {
    try {
        gradina::synthetic::film({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
