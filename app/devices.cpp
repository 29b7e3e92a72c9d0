#include "app/devices.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <ranges>

#include "app/launch.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/system.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/device_check.h"
#include "core/train/processes.h"

#ifdef GRADINA_CUDA
#include "gpu/gpu_ranks.h"
#endif

namespace gradina {
namespace {

constexpr int most_cpu_ranks = 64;

int number_in(std::string_view digits, std::string_view choice) {
    int number = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
    if (failure != std::errc() || end != digits.end() || number < 0) {
        throw Error("\"{}\" names no devices: give auto, cpu, cpu:N, or GPU numbers such as 0,1.", choice);
    }
    return number;
}

OpenRanks on_cpu(int ranks) {
    if (ranks < 1 || ranks > most_cpu_ranks)
        throw Error("The number of CPU ranks must be from 1 to {}.", most_cpu_ranks);
    return cpu_ranks(ranks, std::max(1, core_count() / ranks));
}

OpenRanks unchecked_gpus([[maybe_unused]] const std::vector<int>& numbers,
                         [[maybe_unused]] Processes* processes = nullptr) {
#ifdef GRADINA_CUDA
    return processes != nullptr ? gpu_ranks(*processes, numbers.front()) : gpu_ranks(numbers);
#else
    return {};  // not reached: there is no GPU to name
#endif
}

void require_gpus(const std::vector<int>& numbers) {
    const int present = static_cast<int>(gpu_names().size());
    for (const int number : numbers) {
        if (present == 0) throw Error("There is no GPU {}: none can be used here, so give --devices cpu.", number);
        if (number >= present)
            throw Error("There is no GPU {}: this program can use {} on this machine.", number, present);
        if (std::ranges::count(numbers, number) > 1) throw Error("GPU {} is named twice.", number);
    }
    const std::vector<std::optional<std::string>> refusals = gpu_refusals(numbers);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (refusals[k]) throw Error("GPU {} is refused, as {}: choose other devices.", numbers[k], *refusals[k]);
    }
}

std::vector<int> numbers_in(std::string_view choice) {
    std::vector<int> numbers;
    for (const auto part : std::views::split(choice, ',')) numbers.push_back(number_in(std::string_view(part), choice));
    return numbers.empty() ? std::vector{number_in(choice, choice)} : numbers;
}

// Every GPU that passes its check, or else the CPU.
OpenRanks on_any() {
    std::vector<int> sound;
    std::vector<std::string> remarks;
    const std::vector<std::optional<std::string>> refusals = gpu_refusals(gpu_numbers());
    for (const int number : gpu_numbers()) {
        if (refusals[number]) remarks.push_back(formatted("GPU {} is not used, as {}.", number, *refusals[number]));
        if (!refusals[number]) sound.push_back(number);
    }
    OpenRanks devices = sound.empty() ? on_cpu(1) : unchecked_gpus(sound);
    devices.automatic = true;
    devices.remarks = remarks;
    return devices;
}

// Each process has one rank. The first settles what "auto" means, so that all are of one kind.
OpenRanks across(Processes& processes, std::string_view choice) {
    constexpr std::string_view own_gpu = "gpu";
    if (choice == "auto") choice = gpu_names().empty() ? "cpu" : own_gpu;
    if (choice.starts_with("cpu:") && number_in(choice.substr(4), choice) != processes.size())
        throw Error("{} processes were launched, and each is one rank: give --devices cpu.", processes.size());
    OpenRanks devices;
    if (choice == "cpu" || choice.starts_with("cpu:")) {
        // A launcher that binds processes to cores has already divided them.
        const int machine = static_cast<int>(std::thread::hardware_concurrency());
        devices = cpu_ranks(processes, std::clamp(machine / processes.local_size(), 1, core_count()));
    } else {
        const std::vector<int> numbers = choice == own_gpu ? gpu_numbers() : numbers_in(choice);
        const int number = numbers.empty() ? 0 : numbers[processes.local_rank() % numbers.size()];
        require_gpus({number});
        devices = unchecked_gpus({number}, &processes);
    }
    devices.choice = choice;
    return devices;
}

}  // namespace

std::vector<std::string> gpu_names() {
#ifdef GRADINA_CUDA
    return list_gpus();
#else
    return {};
#endif
}

std::vector<int> gpu_numbers() { return OpenRanks{gpu_names()}.all(); }

std::optional<std::string> gpu_driver() {
#ifdef GRADINA_CUDA
    return driver_version();
#else
    return std::nullopt;
#endif
}

std::vector<std::optional<std::string>> gpu_refusals(const std::vector<int>& numbers) {
    static std::mutex mutex;
    static std::map<int, std::optional<std::string>> known;
    const std::scoped_lock lock(mutex);
    std::vector<int> unknown = numbers;
    std::erase_if(unknown, [](int number) { return known.contains(number); });
    if (!unknown.empty()) {
        const auto verdicts = check_devices(unchecked_gpus(unknown), on_cpu(1));
        for (std::size_t k = 0; k < unknown.size(); ++k) known[unknown[k]] = verdicts[k];
    }
    return {std::from_range, numbers | std::views::transform([](int number) { return known[number]; })};
}

OpenRanks choose_devices(std::string_view choice) {
    if (Processes* processes = Launch::processes()) return across(*processes, choice);
    if (choice == "auto") return on_any();
    if (choice == "cpu") return on_cpu(1);
    if (choice.starts_with("cpu:")) return on_cpu(number_in(choice.substr(4), choice));
    require_gpus(numbers_in(choice));
    return unchecked_gpus(numbers_in(choice));
}

std::string describe_machine() {
    const std::vector<std::string> gpus = gpu_names();
    const std::string processor =
        formatted("{} processor core{} with {}", core_count(), core_count() == 1 ? "" : "s", name_of(best_simd()));
    if (gpus.empty()) return formatted("No GPU in use: training runs on {}.", processor);
    return formatted("{} x {}, and {}.", gpus.size(), gpus.front(), processor);
}

}  // namespace gradina
