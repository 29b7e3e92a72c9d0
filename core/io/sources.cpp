#include "core/io/sources.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/system.h"
#include "core/io/capture.h"
#include "core/io/spelling.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

bool has_extension(const fs::path& path, std::initializer_list<const char*> extensions) {
    return std::ranges::any_of(extensions,
                               [&](const char* one) { return strcasecmp(path.extension().c_str(), one) == 0; });
}

bool is_picture(const fs::path& path) {
    return has_extension(path, {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif", ".webp", ".bmp"});
}

bool is_video(const fs::path& path) {
    return has_extension(path,
                         {".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".mxf", ".mpg", ".3gp"});
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

// Hidden files are left out.
Paths list_entries(const fs::path& folder, fs::file_type type) {
    Paths entries;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const bool hidden = entry.path().filename().string().starts_with('.');
        if (!hidden && entry.status(ignored).type() == type) entries.push_back(entry.path());
    }
    std::ranges::sort(entries, in_natural_order, &fs::path::native);
    return entries;
}

fs::path first_of(const fs::path& folder, std::initializer_list<const char*> names) {
    Spellings spellings;
    for (const char* name : names) {
        if (fs::path path = spellings.on_disk(folder / name); is_there(path)) return path;
    }
    return {};
}

std::vector<SourcePhoto> as_photos(const Paths& paths) {
    std::vector<SourcePhoto> photos;
    for (const fs::path& path : paths) photos.push_back({path.filename().string(), path});
    return photos;
}

PosedSet open_neus(const fs::path& file) {
    const fs::path folder = file.parent_path();
    std::vector<SourcePhoto> photos = as_photos(list_pictures(first_of(folder, {"image", "images"})));
    const Paths masks = list_pictures(first_of(folder, {"mask", "masks"}));
    for (std::size_t i = 0; i < masks.size(); ++i) {
        // They are numbered apart from the photos, as in "000007.png" and "007.png".
        const auto number = [](const fs::path& path) { return std::strtol(path.stem().c_str(), nullptr, 10); };
        const auto same = [&](const SourcePhoto& photo) { return number(photo.path) == number(masks[i]); };
        const auto photo =
            masks.size() == photos.size() ? photos.begin() + static_cast<int>(i) : std::ranges::find_if(photos, same);
        if (photo != photos.end()) photo->mask = masks[i];
    }
    return read_neus(file, std::move(photos));
}

Paths colmap_models(const fs::path& folder) {
    Paths models;
    for (const fs::path& parent : {folder, folder / "sparse", folder / "colmap/sparse"}) {
        Paths candidates = list_entries(parent, fs::file_type::directory);
        std::erase_if(candidates, [](const fs::path& path) { return std::isdigit(path.filename().c_str()[0]) == 0; });
        candidates.push_back(parent);
        std::ranges::copy_if(candidates, std::back_inserter(models), [](const fs::path& path) {
            return !first_of(path, {"cameras.bin", "cameras.txt"}).empty() &&
                   !first_of(path, {"images.bin", "images.txt"}).empty();
        });
    }
    return models;
}

// The photos lie in or beside one of the folders that lead to the model.
void find_photos(PosedSet& set, const fs::path& model) {
    fs::path folder = fs::weakly_canonical(fs::absolute(model));
    Spellings spellings;
    for (int level = 0; level < 4; ++level, folder = folder.parent_path()) {
        for (const fs::path& root : {folder / "images", folder / "image", folder / "input", folder}) {
            const auto place = [&](const SourcePhoto& photo) { return spellings.on_disk(root / photo.path); };
            if (std::ranges::none_of(set.photos, is_there, place)) continue;
            for (SourcePhoto& photo : set.photos) photo.path = place(photo);
            return;
        }
    }
    throw Error("The photos of the COLMAP model \"{}\" are missing: put them in a folder \"images\" beside it.",
                model.string());
}

PosedSet open_colmap(const Paths& models) {
    std::vector<PosedSet> sets;
    for (const fs::path& model : models) sets.push_back(read_colmap_model(model));
    const std::size_t largest =
        std::ranges::max_element(sets, {}, [](const PosedSet& set) { return set.photos.size(); }) - sets.begin();
    PosedSet result = sets[largest];
    for (std::size_t i = 0; i < sets.size(); ++i) {
        if (i == largest) continue;
        result.notes.push_back(formatted("The model \"{}\" has {} views and is not used; \"{}\" has {}.",
                                         models[i].string(), sets[i].photos.size(), models[largest].string(),
                                         result.photos.size()));
    }
    if (!result.photos.empty()) find_photos(result, models[largest]);
    return result;
}

std::optional<PosedSet> open_posed(const fs::path& input) {
    const fs::path file = fs::is_directory(input)
                              ? first_of(input, {"transforms.json", "transforms_train.json", "cameras_sphere.npz",
                                                 "cameras.npz", "meta_data.json"})
                              : input;
    if (has_extension(file, {".json"})) return read_transforms(file);
    if (has_extension(file, {".npz"})) return open_neus(fs::absolute(file));
    const Paths models =
        colmap_models(has_extension(file, {".bin", ".txt"}) ? fs::absolute(file).parent_path() : input);
    return models.empty() ? std::nullopt : std::optional(open_colmap(models));
}

void add_folder(const fs::path& folder, Paths& pictures, Paths& videos) {
    Paths found = list_pictures(folder);
    Paths clips = list_entries(folder, fs::file_type::regular);
    // A clip named as a photo is the phone's few seconds round that photo.
    std::erase_if(clips, [&](const fs::path& clip) {
        return !is_video(clip) ||
               std::ranges::any_of(found, [&](const fs::path& photo) { return photo.stem() == clip.stem(); });
    });
    if (found.empty() && clips.empty()) found = list_pictures(first_of(folder, {"images", "image"}));
    if (found.empty() && clips.empty())
        throw Error("The folder \"{}\" holds no photos, video or cameras.", folder.string());
    pictures.insert(pictures.end(), found.begin(), found.end());
    videos.insert(videos.end(), clips.begin(), clips.end());
}

void make_names_unique(std::vector<SourcePhoto>& photos) {
    std::set<std::string> taken;
    for (SourcePhoto& photo : photos) {
        const std::string plain = photo.name;
        for (int copy = 2; !taken.insert(photo.name).second; ++copy) photo.name = formatted("{}_{}", copy, plain);
    }
}

}  // namespace

Paths list_pictures(const fs::path& folder) {
    Paths pictures = list_entries(folder, fs::file_type::regular);
    std::erase_if(pictures, [](const fs::path& path) { return !is_picture(path); });
    return pictures;
}

Sources find_sources(const Paths& inputs) {
    Sources sources;
    Paths pictures;
    for (const fs::path& input : inputs) {
        if (!is_there(input)) throw Error("There is no file or folder \"{}\".", input.string());
        if (std::optional<PosedSet> posed = open_posed(input)) {
            if (inputs.size() > 1)
                throw Error("\"{}\" has its own cameras, so it cannot be joined with other inputs.", input.string());
            if (posed->photos.empty()) throw Error("\"{}\" lists no photos.", input.string());
            sources.stills = std::move(*posed);
        } else if (fs::is_directory(input)) {
            add_folder(input, pictures, sources.videos);
        } else {
            (is_picture(input) ? pictures : sources.videos).push_back(input);
        }
    }
    if (!pictures.empty()) sources.stills.photos = as_photos(pictures);
    if (sources.stills.photos.size() > most_capture_frames) {
        throw Error("There are {} photos, and at most {} can be used.", sources.stills.photos.size(),
                    most_capture_frames);
    }
    if (sources.stills.photos.empty() && sources.videos.empty())
        throw Error("Give a video, photos or a posed data set.");
    make_names_unique(sources.stills.photos);
    return sources;
}

}  // namespace gradina
