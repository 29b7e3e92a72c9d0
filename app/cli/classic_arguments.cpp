#include "app/cli/classic_arguments.h"

#include <algorithm>
#include <array>

#include "app/devices.h"
#include "app/launch.h"
#include "app/paths.h"
#include "app/wording.h"
#include "core/base/error.h"
#include "core/classic/settings.h"
#include "core/project/method_settings.h"
#include "core/project/names.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

// Neuralangelo's options that have no dot.
constexpr std::array bare_flags{"single_gpu", "debug", "profile", "show_pbar", "wandb", "resume"};
constexpr std::array bare_options{"logdir",     "checkpoint", "seed",           "local_rank",
                                  "wandb_name", "max_epoch",  "speed_benchmark"};

bool is_parser(std::string_view word) { return word == "nerfstudio-data" || word == "sdfstudio-data"; }

bool is_numeric(std::string_view word) {
    return word.find_first_not_of("+-.,_0123456789e") > word.size() && word.find_first_of("0123456789") < word.size();
}

using Word = std::vector<std::string>::const_iterator;

// Neuralangelo writes --a.b=c, --a.b for true and --a.b! for false; sdfstudio writes --a.b c, or --a.b 1 2.
void take_setting(std::string name, Word& word, Word end, MethodSettings& settings) {
    const auto follows = [&](bool any_word) {
        return word + 1 != end &&
               (is_numeric(word[1]) || (any_word && !word[1].starts_with('-') && !is_parser(word[1])));
    };
    std::string value = "True";
    if (const std::size_t equals = word->find('='); equals != std::string::npos) {
        value = word->substr(equals + 1);
    } else if (name.ends_with('!')) {
        name.pop_back();
        value = "False";
    } else if (!std::ranges::contains(bare_flags, name) && follows(true)) {
        value = *++word;
        while (follows(false)) value += ' ' + *++word;
    }
    settings[name] = value;
}

std::optional<std::string> take_value(MethodSettings& settings, const char* name) {
    auto found = settings.extract(name);
    return found ? std::optional(found.mapped()) : std::nullopt;
}

void use_gpus(Request& request, const std::string& typed) {
    const int wanted = read_count(typed).value_or(-1);
    if (wanted < 0) throw Error("--machine.num-gpus takes a whole number, not \"{}\".", typed);
    const int present = static_cast<int>(gpu_names().size());
    std::string devices = wanted == 0 ? "cpu" : "0";
    for (int number = 1; number < std::min(wanted, present); ++number) devices += formatted(",{}", number);
    if (wanted > present) {
        devices = "auto";
        request.notes.push_back(formatted(
            "{} GPU{} asked for and this machine has {}, so training uses {}.", wanted, wanted == 1 ? " is" : "s are",
            present == 0 ? "none" : std::to_string(present), present == 0 ? "the CPU" : "what there is"));
    }
    if (Launch::processes() == nullptr)
        request.changes.insert(request.changes.begin(), [devices](Settings& s) { s.devices = devices; });
}

// A checkpoint's path only says which project is meant, as a project goes on from its own.
fs::path project_round(const fs::path& checkpoint) {
    if (checkpoint.extension() == ".pt" && fs::exists(checkpoint))
        throw Error("\"{}\" is Neuralangelo's own checkpoint, which cannot be read: train here first.",
                    checkpoint.string());
    for (fs::path folder = full_path(checkpoint); folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_project(folder)) return folder;
    }
    throw Error("\"{}\" is not in a Gradina project.", checkpoint.string());
}

void choose_project(Request& request, const fs::path& data) {
    MethodSettings& given = request.classic.settings;
    if (!request.project.empty()) return;
    if (const auto logdir = take_value(given, "logdir")) {
        request.project = *logdir;
    } else if (const auto checkpoint = take_value(given, "checkpoint")) {
        request.project = project_round(*checkpoint);
    } else if (request.plan.first == request.plan.last && !(request.classic.config.empty() && data.empty())) {
        const fs::path source = full_path(request.classic.config.empty() ? data : request.classic.config);
        const std::string name = take_value(given, "experiment_name").value_or(source.stem().string());
        request.project = fs::path(take_value(given, "output_dir").value_or(".")) / (name + ".gradina");
    }
}

}  // namespace

ClassicArguments take_classic_arguments(std::vector<std::string>& arguments,
                                        const std::function<bool(const std::string& option)>& is_own) {
    ClassicArguments taken;
    std::vector<std::string> rest{arguments.front()};
    auto word = arguments.cbegin() + 1;
    if (rest[0] == "train" && word != arguments.cend() && !is_project(*word)) taken.method = named<MethodKind>(*word);
    const bool as_ns_train = taken.method.has_value();
    for (word += as_ns_train ? 1 : 0; word != arguments.cend() && *word != "--"; ++word) {
        const std::string option = word->substr(0, word->find('='));
        const std::string name =
            option.starts_with("--") && !is_own(option) ? classic::setting_name(option.substr(2)) : "";
        if (as_ns_train && is_parser(*word)) {
            taken.settings[classic::parser_setting] = *word;
        } else if (as_ns_train && name.empty() && word->ends_with("-data") && !rest.back().starts_with('-')) {
            throw Error("The data parser {} is not supported: give nerfstudio-data or sdfstudio-data.", *word);
        } else if (!name.empty() &&
                   (as_ns_train || name.contains('.') || name.ends_with("_iter") ||
                    std::ranges::contains(bare_flags, name) || std::ranges::contains(bare_options, name))) {
            take_setting(name, word, arguments.cend(), taken.settings);
        } else {
            rest.push_back(*word);
        }
    }
    rest.insert(rest.end(), word, arguments.cend());
    arguments = std::move(rest);
    taken.replaces = as_ns_train;
    return taken;
}

void resolve_classic_arguments(Request& request) {
    ClassicArguments& classic = request.classic;
    MethodSettings& given = classic.settings;
    if (request.plan.last < Stage::train) return;
    const bool trains = request.plan.first <= Stage::train;
    const fs::path data = trains ? take_value(given, "data").value_or("") : "";
    choose_project(request, data);
    if (!trains) {
        given.erase("single_gpu");  // one device makes the mesh
        return;
    }
    if (!classic.config.empty()) {
        Config config = read_config(classic.config);
        given.merge(config.settings);
        request.notes = config.notes;
        classic.method = classic.method.value_or(MethodKind::neuralangelo);
        classic.replaces = true;
    }
    given.erase("resume");  // a project always does
    if (const auto count = take_value(given, "machine.num_gpus")) use_gpus(request, *count);
    if (take_value(given, "single_gpu")) use_gpus(request, "1");

    // The configuration's data serves only where the command names none, and the project has no other.
    if (!data.empty()) request.inputs.push_back(data);
    if (request.inputs.empty() && !request.sample && given.contains("data.root")) {
        const bool has_other = request.plan.first == Stage::train && is_project(request.project) &&
                               saved_settings(request.project).inputs != std::vector{full_path(given["data.root"])};
        if (!has_other) request.inputs.emplace_back(*take_value(given, "data.root"));
    }
    if (!request.inputs.empty()) request.plan.first = Stage::import;
}

}  // namespace gradina
