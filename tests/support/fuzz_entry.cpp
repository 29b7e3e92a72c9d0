// libFuzzer's entry points. GRADINA_FUZZ names the parser, and the last argument is its corpus, which is given the
// samples. With no parser named, the program lists them.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "core/base/error.h"
#include "core/base/files.h"
#include "tests/support/parsers.h"

namespace {

const gradina::Parser* fuzzed = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* name = std::getenv("GRADINA_FUZZ");
    for (const gradina::Parser& parser : gradina::all_parsers()) {
        if (name == nullptr) std::cout << parser.name << '\n';
        if (name != nullptr && parser.name == name) fuzzed = &parser;
    }
    if (fuzzed == nullptr) std::exit(name == nullptr ? 0 : 2);
    const std::filesystem::path corpus = (*arguments)[*count - 1];
    if (!is_directory(corpus)) return 0;
    for (int number = 0; const std::string& sample : fuzzed->samples())
        gradina::write_atomically(corpus / gradina::formatted("sample-{}", number++), sample);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    try {
        fuzzed->read({reinterpret_cast<const char*>(bytes), size});
    } catch (const gradina::Error&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
