// Reads a Neuralangelo configuration: YAML that may build on another file, which it names as `_parent_`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gradina {

struct YamlSettings {
    // By dotted name, with a list written as "[1,2]". An empty value is left out.
    std::map<std::string, std::string> values;
    std::vector<std::string> notes;
};

// Throws an Error that names the file and the line. A parent that cannot be found only gets a note.
YamlSettings read_yaml_settings(const std::filesystem::path& file);

// Such files give paths from the root of their checkout, so one is looked for from each folder above the file, and
// then from the working folder. Empty if it is nowhere.
std::filesystem::path find_from(const std::filesystem::path& file, std::string named);

}  // namespace gradina
