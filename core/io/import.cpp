#include "core/io/import.h"

#include <atomic>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/thread_pool.h"
#include "core/io/draft_folder.h"
#include "core/io/frame_choice.h"
#include "core/io/frame_store.h"
#include "core/io/given_cameras.h"
#include "core/io/photo.h"
#include "core/io/pixels.h"
#include "core/io/sources.h"
#include "core/io/video.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int longest_frame_side = 2048;
constexpr int shortest_frame_side = 32;

// With nothing to go by, about the main camera of a phone.
Lens guess_lens(const cv::Mat& frame, double focal_35mm = 0) {
    constexpr double full_frame_diagonal = 43.27;
    const double focal = std::hypot(frame.cols, frame.rows) * (focal_35mm > 0 ? focal_35mm : 36) / full_frame_diagonal;
    return {{frame.cols, frame.rows, focal, focal, frame.cols / 2.0, frame.rows / 2.0}};
}

std::optional<Photo> try_to_read(const fs::path& path) {
    try {
        return read_photo(path);
    } catch (const Error&) {
        return std::nullopt;
    }
}

// Given cameras describe the pixels as stored, as COLMAP reads them, unless the lens has the shape of the upright
// photo. Returns why the photo cannot be used, or nothing.
std::string import_photo(const SourcePhoto& source, int place, FrameStore& store) {
    const std::optional<Photo> photo = try_to_read(source.path);
    if (!photo) return "the file cannot be decoded";
    NewFrame input{.frame = {source.name}, .own_mask = source.mask, .orientation = photo->orientation};
    std::optional<Lens> given;
    if (source.camera) {
        input.frame.camera_from_world = source.camera->camera_from_world;
        given = fit_lens(source, photo->colour.cols, photo->colour.rows);
        if (given) input.orientation = 1;
        if (!given && photo->orientation > 4) given = fit_lens(source, photo->colour.rows, photo->colour.cols);
        if (!given) return "the photo is not the shape that its camera says";
    }
    input.colour = upright(shrunk(photo->colour, longest_frame_side), input.orientation);
    if (std::min(input.colour.cols, input.colour.rows) < shortest_frame_side) return "the photo is too small";
    input.alpha = upright(shrunk(photo->alpha, longest_frame_side), input.orientation);
    input.lens = given.value_or(guess_lens(input.colour, photo->focal_35mm));
    input.lens.pinhole = input.lens.pinhole.resized(input.colour.cols, input.colour.rows);
    input.optics = given ? "" : photo->optics;
    cv::Mat grey;
    cv::cvtColor(input.colour, grey, cv::COLOR_BGR2GRAY);
    input.frame.sharpness = sharpness_of(grey);
    store.add(place, std::move(input));
    return {};
}

void import_photos(std::vector<SourcePhoto> photos, FrameStore& store, const Progress& progress) {
    for (const LeftOut& dropped : drop_unusable(photos)) store.leave_out(dropped);
    std::atomic<int> done = 0;
    ThreadPool pool(std::min(core_count(), 8));  // a decoded photo can take 300 MB
    pool.for_each(static_cast<int>(photos.size()), [&](int i, int) {
        const std::string reason = import_photo(photos[i], i, store);
        if (!reason.empty()) store.leave_out({photos[i].name, reason});
        progress.advance(++done / static_cast<double>(photos.size()), "Reading photos");
    });
}

void make_photo_sharpness_relative(std::vector<Frame>& frames) {
    const auto photos = std::ranges::subrange(
        frames.begin(), std::ranges::find_if(frames, [](const Frame& frame) { return frame.clip >= 0; }));
    if (photos.empty()) return;
    const double typical = std::max(median(measured(photos, &Frame::sharpness)), 1e-6);
    for (Frame& photo : photos) photo.sharpness /= typical;
}

struct Clip {
    fs::path path;
    int number = 0;
    std::string prefix;  // of its frames' names
    ClipSurvey survey;
};

void store_clip(const Clip& clip, const std::vector<ChosenFrame>& chosen, int& place, FrameStore& store,
                const Progress& progress) {
    for (const std::string& note : clip.survey.notes) store.note(note);
    for (const auto& [from, to] : soft_stretches(chosen)) {
        store.note(
            formatted("\"{}\" is soft from {:.1f} s to {:.1f} s; its best frames there are kept, but that part will "
                      "show less detail.",
                      clip.path.filename().string(), from, to));
    }
    Video video(clip.path);
    double done = 0;
    for (const auto& [moment, blurred] : chosen) {
        progress.advance(done++ / static_cast<double>(chosen.size()), "Saving frames");
        if (!video.advance_to(moment.stamp)) continue;
        const Frame frame{.name = formatted("{}{:06}.jpg", clip.prefix, moment.index),
                          .clip = clip.number,
                          .sharpness = moment.sharpness,
                          .seconds = moment.seconds,
                          .blurred = blurred};
        const cv::Mat colour = video.colour(longest_frame_side);
        if (std::min(colour.cols, colour.rows) < shortest_frame_side)
            throw Error("The picture of \"{}\" is too small.", clip.path.string());
        store.add(place++, {frame, colour, guess_lens(colour), formatted("clip {}", clip.number)});
    }
}

void import_videos(const Sources& sources, const ImportOptions& options, FrameStore& store, const Progress& progress) {
    const auto count = static_cast<int>(sources.videos.size());
    const auto part = [&](int clip, double from, double to) {
        return progress.part(from, to).part(1.0 * clip / count, (clip + 1.0) / count);
    };
    std::vector<Clip> clips;
    double travel = 0;
    for (int i = 0; i < count; ++i) {
        const bool alone = count == 1 && sources.stills.photos.empty();
        const Trim trim = options.trim_of(i);
        clips.push_back({sources.videos[i], i, alone ? "" : formatted("clip{}_", i + 1),
                         survey_clip(sources.videos[i], trim.from, trim.to.value_or(HUGE_VAL), part(i, 0, 0.6))});
        travel += clips.back().survey.moments.back().travel;
    }
    const int frames = options.frames > 0 ? options.frames : frames_for_travel(travel);
    auto place = static_cast<int>(sources.stills.photos.size());
    for (const Clip& clip : clips) {
        const double share = clip.survey.moments.back().travel / std::max(travel, 1e-9);
        const std::vector<ChosenFrame> chosen =
            options.stride > 0 ? every_nth_frame(clip.survey.moments, options.stride)
                               : choose_frames(clip.survey.moments, std::max(1, cvRound(frames * share)));
        store_clip(clip, chosen, place, store, part(clip.number, 0.6, 1));
    }
}

}  // namespace

Capture import_capture(const std::vector<fs::path>& inputs, const fs::path& folder, const ImportOptions& options,
                       const Progress& progress) {
    cv::setNumThreads(1);  // the loops here are over whole pictures
    const Sources sources = find_sources(inputs);
    const std::size_t photos = sources.stills.photos.size();
    const std::size_t expected = photos + (sources.videos.empty() ? 0 : std::max(options.frames, 100));
    DraftFolder draft(folder);
    draft.require_space(expected * bytes_per_frame);
    FrameStore store(draft.path(), options);
    for (const std::string& note : sources.stills.notes) store.note(note);
    const double photo_share = static_cast<double>(photos) / static_cast<double>(expected);
    import_photos(sources.stills.photos, store, progress.part(0, photo_share));
    import_videos(sources, options, store, progress.part(photo_share, 1));

    Capture capture = store.finish();
    capture.sphere = sources.stills.sphere;
    make_photo_sharpness_relative(capture.frames);
    save_capture(capture);
    draft.commit();
    capture.folder = folder;
    for (const std::string& note : capture.notes) progress.note(note);
    return capture;
}

std::vector<fs::path> source_files(const std::vector<fs::path>& inputs, const ImportOptions& options) {
    const Sources sources = find_sources(inputs);
    std::vector<fs::path> files = list_pictures(options.masks);
    files.insert(files.end(), sources.videos.begin(), sources.videos.end());
    files.insert(files.end(), sources.stills.files.begin(), sources.stills.files.end());
    for (const SourcePhoto& photo : sources.stills.photos) files.insert(files.end(), {photo.path, photo.mask});
    std::error_code ignored;
    std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, ignored); });
    return files;
}

}  // namespace gradina
