// JSON files. For source files only: it is slow to compile.
#pragma once

#include <filesystem>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/capture.h"
#include "core/scene/geometry_json.h"

namespace gradina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LeftOut, name, reason)

// Parses the text of `file`. Comments are allowed. Throws an Error if it is nested too deep, or a Json::exception.
Json parse_json(const std::string& text, const std::filesystem::path& file);

// File names need not be UTF-8, so bytes that are not are replaced.
inline void write_json(const std::filesystem::path& path, const Json& json, int indent = -1) {
    write_atomically(path, json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n');
}

[[noreturn]] inline void throw_damaged(const std::filesystem::path& path) {
    throw Error("\"{}\" is damaged: delete its folder to have it made again.", path.string());
}

// Returns what `read` makes of the file. A missing or mistyped value becomes an Error.
template <class Read>
auto read_manifest(const std::filesystem::path& path, Read read) {
    try {
        return read(parse_json(read_file(path), path));
    } catch (const Json::exception&) {
        throw_damaged(path);
    }
}

}  // namespace gradina
