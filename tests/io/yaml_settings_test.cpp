#include "core/io/yaml_settings.h"

#include "core/base/files.h"
#include "tests/support/importing.h"

namespace gradina {
namespace {

using testing::Pair;

class YamlFiles : public testing::Test {
protected:
    YamlFiles() { std::filesystem::create_directories(temp / "projects/configs/custom"); }

    YamlSettings read(const std::string& text) {
        write_atomically(temp / "projects/configs/custom/a.yaml", text);
        return read_yaml_settings(temp / "projects/configs/custom/a.yaml");
    }

    TempFolder temp;
};

TEST_F(YamlFiles, AChildOverridesAParentThatIsNamedFromTheCheckoutsRoot) {
    write_atomically(temp / "projects/configs/base.yaml", "a:\n  b: 1\n  c: 5e-4  # small\n  d: 3\ne: {}\n");
    const YamlSettings found = read(
        "\xEF\xBB\xBF_parent_: projects\\configs/base.yaml\r\na:\r\n    b:\r\n    - 0.0\r\n    - -1\r\n    d:\r\n"
        "f: &f {g: 'x y', i: 1}\r\nh: {i: 2, <<: *f}\r\n");
    EXPECT_THAT(found.values, testing::ElementsAre(Pair("a.b", "[0.0,-1]"), Pair("a.c", "5e-4"), Pair("f.g", "x y"),
                                                   Pair("f.i", "1"), Pair("h.g", "x y"), Pair("h.i", "2")));
    EXPECT_THAT(found.notes, testing::IsEmpty());
}

TEST_F(YamlFiles, AMissingParentIsNamed) {
    const YamlSettings found = read("_parent_: projects/elsewhere/base.yaml\na: 1\n");
    EXPECT_THAT(found.values, testing::ElementsAre(Pair("a", "1")));
    EXPECT_THAT(found.notes, has_note("projects/elsewhere/base.yaml"));
}

TEST_F(YamlFiles, BadOnesAreRefusedWithTheCause) {
    const auto reading = [this](const std::string& text) { return [=, this] { read(text); }; };
    EXPECT_THAT(reading("a: 1\nb: [1,\nc: {\n"), throws_saying("line"));
    EXPECT_THAT(reading("just words"), throws_saying("holds no settings"));
    EXPECT_THAT(reading("_parent_: a.yaml"), throws_saying("its own _parent_"));
    EXPECT_THAT(reading("a: &a {b: *a}"), throws_saying("too large"));
}

}  // namespace
}  // namespace gradina
