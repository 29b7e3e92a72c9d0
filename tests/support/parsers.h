// Every parser that Gradina has of its own, as a function of bytes: for libFuzzer, and for a seeded test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gradina {

struct Parser {
    std::string_view name;
    void (*read)(std::string_view bytes);   // may throw an Error, and nothing else
    std::vector<std::string> (*samples)();  // that it accepts
};

const std::vector<Parser>& all_parsers();

}  // namespace gradina
