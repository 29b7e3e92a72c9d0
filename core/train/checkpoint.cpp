#include "core/train/checkpoint.h"

#include <array>
#include <cstring>
#include <ostream>

#include "core/base/error.h"
#include "core/base/files.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr std::array<char, 8> signature{'G', 'R', 'A', 'D', 'I', 'N', 'A', '1'};

struct Header {
    std::array<char, 8> kind = signature;
    Course course;
    LatticeFrame frame;
    std::int64_t views = 0;
};
static_assert(sizeof(Header) == 104, "the layout is the file format");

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

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Takes the parts of a file in turn, and never more than it holds.
class Reader {
public:
    explicit Reader(const std::filesystem::path& path) : path_(path), bytes_(read_file(path)), rest_(bytes_) {
        require(bytes_.size() > sizeof(Header) + sizeof(std::uint64_t));
        rest_.remove_suffix(sizeof(std::uint64_t));
        require(bytes_.ends_with(bytes_of(checksum(rest_))));
    }

    void require(bool sound) const {
        if (!sound) throw Error("The checkpoint \"{}\" is damaged, or belongs to another capture.", path_.string());
    }

    void require_room(double bytes) const { require(bytes >= 0 && bytes <= static_cast<double>(rest_.size())); }

    void take(void* target, std::size_t size) {
        require_room(static_cast<double>(size));
        std::memcpy(target, rest_.data(), size);
        rest_.remove_prefix(size);
    }

    at::Tensor tensor(at::IntArrayRef shape, at::ScalarType type) {
        auto size = static_cast<double>(c10::elementSize(type));
        for (const std::int64_t length : shape) size *= length >= 0 ? static_cast<double>(length) : HUGE_VAL;
        require_room(size);
        at::Tensor result = zeros_on(at::kCPU, shape, type);
        take(result.data_ptr(), result.nbytes());
        return result;
    }

    [[nodiscard]] bool finished() const { return rest_.empty(); }

private:
    std::filesystem::path path_;
    std::string bytes_;
    std::string_view rest_;
};

}  // namespace

void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
    const TrainedModel& model = checkpoint.model;
    const Bricks& bricks = model.bricks;
    std::string bytes(bytes_of(Header{signature, checkpoint.course, bricks.frame(), model.backdrops.size(0)}));
    for (const at::Tensor& part :
         {bricks.stored(), bricks.solid(), bricks.values().to(at::kHalf), model.shared, model.backdrops}) {
        const at::Tensor host = part.cpu();
        bytes.append(data_of<char>(host), host.nbytes());
    }
    write_atomically(path, [&](std::ostream& out) { out << bytes << bytes_of(checksum(bytes)); });
}

Checkpoint load_checkpoint(const std::filesystem::path& path, const Scene& scene, c10::Device device) {
    Reader file(path);
    Header header;
    file.take(&header, sizeof header);
    const Course& course = header.course;
    file.require(header.kind == signature && header.views == std::ssize(scene.views) && course.level >= 0 &&
                 course.level < level_count);
    file.require(header.frame.voxel >= pixel_footprint(scene) / 4 &&
                 course.budget.finest_voxel >= pixel_footprint(scene) / 4 && course.budget.rays > 0);
    const Vec3i size = header.frame.bricks;
    file.require(size == LatticeFrame::covering(scene.region, header.frame.voxel).bricks);
    const at::Tensor stored = file.tensor({size.z, size.y, size.x}, at::kByte) != 0;
    const at::Tensor solid = file.tensor({size.z, size.y, size.x}, at::kByte) != 0;
    const at::Tensor values =
        file.tensor({first_stored_slot + stored.count_nonzero().item<std::int64_t>(), brick_quads, 4}, at::kHalf);
    TrainedModel model{Bricks(header.frame, stored.to(device), solid.to(device)),
                       file.tensor({offset::of_view(static_cast<int>(header.views))}, at::kFloat).to(device),
                       file.tensor({header.views, Backdrops::side * Backdrops::side, 4}, at::kFloat).to(device)};
    file.require(file.finished());
    model.bricks.values().copy_(values);
    return {course, model};
}

}  // namespace gradina
