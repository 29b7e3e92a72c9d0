#include "tests/support/parsers.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/base/error.h"

namespace gradina {
namespace {

// Most of what matters is near the start of a file.
std::string mutated(std::string bytes, std::mt19937& random) {
    constexpr std::array<std::string_view, 8> oddities{"-",  "1e308", "99999999999", "[",
                                                       "\"", "null",  "\xff\xff",    "\n"};
    for (unsigned change = random() % 3; change < 3 && !bytes.empty(); ++change) {
        const std::size_t at = random() % std::min<std::size_t>(bytes.size(), random() % 2 == 0 ? 500 : bytes.size());
        const unsigned kind = random() % 8;
        if (kind == 0) bytes.resize(at);
        if (kind == 1) bytes.erase(at, random() % 16);
        if (kind == 2 || kind == 3) bytes.insert(at, oddities[random() % oddities.size()]);
        if (kind > 3) bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    }
    return bytes;
}

TEST(Parsers, TakeTheirSamplesAndRefuseDamagedOnesOnlyWithAnError) {
    std::mt19937 random(1);
    for (const Parser& parser : all_parsers()) {
        SCOPED_TRACE(parser.name);
        int refusals = 0;
        for (const std::string& sample : parser.samples()) {
            EXPECT_NO_THROW(parser.read(sample));
            for (int round = 0; round < 100; ++round) {
                try {
                    parser.read(mutated(sample, random));
                } catch (const Error&) {
                    ++refusals;
                }
            }
        }
        EXPECT_GT(refusals, 0);
    }
}

}  // namespace
}  // namespace gradina
