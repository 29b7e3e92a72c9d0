#include "app/devices.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/thread_pool.h"
#include "core/cpu/cpu_ranks.h"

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

OpenRanks on_gpus(const std::vector<int>& numbers) {
    const int present = static_cast<int>(gpu_names().size());
    for (const int number : numbers) {
        if (number >= present)
            throw Error("There is no GPU {}: this program can use {} on this machine.", number, present);
        if (std::ranges::count(numbers, number) > 1) throw Error("GPU {} is named twice.", number);
    }
#ifdef GRADINA_CUDA
    return gpu_ranks(numbers);
#else
    return {};  // not reached: there is no GPU to name
#endif
}

}  // namespace

std::vector<std::string> gpu_names() {
#ifdef GRADINA_CUDA
    return list_gpus();
#else
    return {};
#endif
}

OpenRanks choose_devices(std::string_view choice) {
    if (choice == "auto") return gpu_names().empty() ? on_cpu(1) : on_gpus({0});
    if (choice == "cpu") return on_cpu(1);
    if (choice.starts_with("cpu:")) return on_cpu(number_in(choice.substr(4), choice));
    std::vector<int> numbers;
    for (const auto part : std::views::split(choice, ','))
        numbers.push_back(number_in({part.begin(), part.end()}, choice));
    return on_gpus(numbers.empty() ? std::vector{number_in(choice, choice)} : numbers);
}

std::string describe_machine() {
    const std::vector<std::string> gpus = gpu_names();
    const std::string processor = formatted("{} processor cores with {}", core_count(), name_of(best_simd()));
    if (gpus.empty()) return formatted("No GPU in use: training runs on {}.", processor);
    return formatted("{} x {}, and {}.", gpus.size(), gpus.front(), processor);
}

}  // namespace gradina
