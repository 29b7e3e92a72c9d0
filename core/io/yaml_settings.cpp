#include "core/io/yaml_settings.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/files.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

// Aliases can make a short file endless, so what is read is counted too.
constexpr int largest_yaml_megabytes = 1;
constexpr int deepest_yaml = 16;

class YamlReader {
public:
    void read(const fs::path& file, int generation = 0) {
        if (generation > deepest_yaml) throw Error("\"{}\" is its own _parent_, directly or not.", file.string());
        try {
            const YAML::Node root = YAML::Load(read_file(file, largest_yaml_megabytes));
            if (!root.IsMap()) throw Error("\"{}\" holds no settings: it must be a YAML mapping.", file.string());
            if (const YAML::Node parent = root[parent_key]) inherit(file, parent.as<std::string>(), generation);
            flatten(file, root, "", 0);
            result.values.erase(parent_key);
        } catch (const YAML::Exception& error) {
            throw Error("\"{}\", line {}, is not valid YAML: {:.100}.", file.string(), error.mark.line + 1, error.msg);
        }
    }

    YamlSettings result;

private:
    static constexpr const char* parent_key = "_parent_";

    void inherit(const fs::path& file, const std::string& named, int generation) {
        if (const fs::path parent = find_from(file, named); !parent.empty()) return read(parent, generation + 1);
        result.notes.push_back(formatted("The _parent_ \"{}\" was not found, so the published defaults apply.", named));
    }

    void count(const fs::path& file, std::size_t bytes, int depth) {
        bytes_ += bytes + 1;
        if (bytes_ > 4 * largest_yaml_megabytes << 20 || depth > deepest_yaml)
            throw Error("\"{}\" is too large: settings may take 1 MB, nested {} deep.", file.string(), deepest_yaml);
    }

    std::string text_of(const fs::path& file, const YAML::Node& node, int depth) {
        count(file, node.Scalar().size(), depth);
        if (!node.IsSequence()) return node.Scalar();
        std::string list;
        for (const YAML::Node& item : node) list += (list.empty() ? "" : ",") + text_of(file, item, depth + 1);
        return "[" + list + "]";
    }

    void flatten(const fs::path& file, const YAML::Node& node, const std::string& name, int depth) {
        count(file, name.size(), depth);
        if (node.IsNull()) {
            result.values.erase(name);
        } else if (!node.IsMap()) {
            result.values[name] = text_of(file, node, depth);
        } else {
            if (const YAML::Node merged = node["<<"]) flatten(file, merged, name, depth + 1);
            for (const auto& entry : node) {
                const std::string& key = entry.first.Scalar();
                if (key != "<<")
                    flatten(file, entry.second, name.empty() ? key : formatted("{}.{}", name, key), depth + 1);
            }
        }
    }

    std::size_t bytes_ = 0;
};

}  // namespace

YamlSettings read_yaml_settings(const fs::path& file) {
    YamlReader reader;
    reader.read(file);
    return reader.result;
}

fs::path find_from(const fs::path& file, std::string named) {
    std::ranges::replace(named, '\\', '/');
    std::error_code ignored;
    for (fs::path folder = fs::absolute(file).lexically_normal(); folder.has_relative_path();) {
        folder = folder.parent_path();
        if (fs::exists(folder / named, ignored)) return folder / named;
    }
    return fs::exists(named, ignored) ? fs::absolute(named) : fs::path();
}

}  // namespace gradina
