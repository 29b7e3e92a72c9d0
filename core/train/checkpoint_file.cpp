#include "core/train/checkpoint_file.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ostream>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/train/operator_threads.h"

namespace gradina {
namespace {

constexpr int largest_checkpoint_megabytes = 64 << 10;

bool all_finite(const at::Tensor& part) {
    if (!part.is_floating_point() || part.numel() == 0) return true;
    const auto [least, most] = part.aminmax();  // a NaN spreads to both
    return std::isfinite(least.item<float>()) && std::isfinite(most.item<float>());
}

}  // namespace

// FNV-1a over 64-bit words.
std::uint64_t checksum(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes.data() + at, std::min<std::size_t>(8, bytes.size() - at));
        hash = (hash ^ word) * 0x100000001b3;
    }
    return hash;
}

CheckpointWriter checkpoint_writer(std::string_view header, std::vector<at::Tensor> parts) {
    std::size_t size = header.size();
    for (at::Tensor& part : parts) size += (part = part.cpu()).nbytes();
    return [size, header = std::string(header), parts = std::move(parts)](const std::filesystem::path& file) {
        const OperatorThreads alone(1);
        if (!std::ranges::all_of(parts, all_finite))
            throw Error(
                "The model has broken down, so it is not saved: open the project again to go on from the last save.");
        std::string bytes = header;
        bytes.reserve(size);
        for (const at::Tensor& part : parts) bytes.append(data_of<char>(part), part.nbytes());
        write_atomically(file, [&](std::ostream& out) { out << bytes << bytes_of(checksum(bytes)); });
    };
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path)
    : path_(path), bytes_(read_file(path, largest_checkpoint_megabytes)), rest_(bytes_) {
    require(bytes_.size() > sizeof(std::uint64_t));
    rest_.remove_suffix(sizeof(std::uint64_t));
    require(bytes_.ends_with(bytes_of(checksum(rest_))));
}

void CheckpointReader::require(bool sound) const {
    if (!sound) throw Error("The checkpoint \"{}\" is damaged, or belongs to another capture.", path_.string());
}

void CheckpointReader::take(void* target, std::size_t size) {
    require_room(static_cast<double>(size));
    std::memcpy(target, rest_.data(), size);
    rest_.remove_prefix(size);
}

at::Tensor CheckpointReader::tensor(at::IntArrayRef shape, at::ScalarType type) {
    auto size = static_cast<double>(c10::elementSize(type));
    for (const std::int64_t length : shape) size *= length >= 0 ? static_cast<double>(length) : HUGE_VAL;
    require_room(size);
    at::Tensor result = zeros_on(at::kCPU, shape, type);
    take(result.data_ptr(), result.nbytes());
    return result;
}

}  // namespace gradina
