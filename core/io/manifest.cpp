#include "core/io/manifest.h"

namespace gradina {
namespace {

constexpr int deepest_json = 64;

// Builds nothing. The parser's own callback would also tell the depth, but makes long lists take quadratic time.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template over this type
struct DepthGauge : nlohmann::detail::json_sax_acceptor<Json> {
    bool start_object(std::size_t /*size*/) { return ++depth <= deepest_json; }
    bool start_array(std::size_t /*size*/) { return ++depth <= deepest_json; }
    bool end_object() { return --depth >= 0; }
    bool end_array() { return --depth >= 0; }

    int depth = 0;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace

Json parse_json(const std::string& text, const std::filesystem::path& file) {
    DepthGauge gauge;
    Json::sax_parse(text, &gauge, Json::input_format_t::json, true, true);
    if (gauge.depth > deepest_json) throw Error("\"{}\" is nested over {} deep.", file.string(), deepest_json);
    return Json::parse(text, nullptr, true, true);
}

}  // namespace gradina
