// What all methods' checkpoints share: a header of plain structs, then tensors, then a 64-bit checksum of all before
// it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/train/checkpoint_writer.h"
#include "core/train/tensors.h"

namespace gradina {

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::uint64_t checksum(std::string_view bytes);

// The parts must be copies, which training will not change.
CheckpointWriter checkpoint_writer(std::string_view header, std::vector<at::Tensor> parts);

// Takes the parts of a file in turn, and never more than it holds. Throws an Error if the file is damaged.
class CheckpointReader {
public:
    explicit CheckpointReader(const std::filesystem::path& path);

    void require(bool sound) const;
    void take(void* target, std::size_t size);
    at::Tensor tensor(at::IntArrayRef shape, at::ScalarType type);

    [[nodiscard]] bool finished() const { return rest_.empty(); }

private:
    void require_room(double bytes) const { require(bytes >= 0 && bytes <= static_cast<double>(rest_.size())); }

    std::filesystem::path path_;
    std::string bytes_;
    std::string_view rest_;
};

}  // namespace gradina
