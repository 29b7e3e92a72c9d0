#include "core/io/video.h"

#include <algorithm>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavcodec/exif.h>
#include <libavformat/avformat.h>
#include <libavutil/dovi_meta.h>
#include <libswscale/swscale.h>
}

#include "core/base/error.h"
#include "core/base/system.h"
#include "core/io/pixels.h"

namespace gradina {
namespace {

template <class T, void (*Release)(T**)>
using Owned = std::unique_ptr<T, decltype([](T* pointer) { Release(&pointer); })>;
using OwnedFrame = Owned<AVFrame, av_frame_free>;

constexpr std::int64_t most_frame_pixels = 1 << 26;  // twice 8K
constexpr std::int64_t most_clip_frames = 2'000'000;

// Only plain containers are opened: a playlist could name other files or addresses.
AVFormatContext* open_container(const std::filesystem::path& path) {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", "mov,matroska,avi,mpegts,mpeg,mxf,asf,flv,ogg", 0);
    AVFormatContext* container = nullptr;
    avformat_open_input(&container, ("file:" + path.string()).c_str(), nullptr, &options);
    av_dict_free(&options);
    return container;
}

// This decodes some frames.
bool probe_tracks(AVFormatContext* container) {
    std::vector<AVDictionary*> options(container->nb_streams);
    for (AVDictionary*& track : options) av_dict_set_int(&track, "max_pixels", most_frame_pixels, 0);
    const bool probed = avformat_find_stream_info(container, options.empty() ? nullptr : options.data()) >= 0;
    for (AVDictionary*& track : options) av_dict_free(&track);
    return probed;
}

AVStream* longest_track(const AVFormatContext& container) {
    AVStream* best = nullptr;
    for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
        const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                              (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
        if (is_video && (best == nullptr || stream->nb_frames > best->nb_frames)) best = stream;
    }
    return best;
}

int orientation_of(const AVCodecParameters& track) {
    const AVPacketSideData* matrix =
        av_packet_side_data_get(track.coded_side_data, track.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return matrix == nullptr ? 1 : av_exif_matrix_to_orientation(reinterpret_cast<const std::int32_t*>(matrix->data));
}

// Dolby Vision's profile 5, whose picture is purple and green without Dolby's own decoding.
bool lacks_plain_layer(const AVCodecParameters& track) {
    const AVPacketSideData* record =
        av_packet_side_data_get(track.coded_side_data, track.nb_coded_side_data, AV_PKT_DATA_DOVI_CONF);
    return record != nullptr &&
           reinterpret_cast<const AVDOVIDecoderConfigurationRecord*>(record->data)->dv_bl_signal_compatibility_id == 0;
}

bool is_hdr(const AVFrame& frame) {
    return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

// Gives an untagged frame the matrix that players assume, and drops what would change the curve from frame to frame.
void settle_colour(AVFrame& frame) {
    if (frame.colorspace == AVCOL_SPC_UNSPECIFIED) {
        frame.colorspace = std::min(frame.width, frame.height) >= 720 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    }
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS);
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
}

}  // namespace

struct Video::State {
    std::filesystem::path path;
    Owned<AVFormatContext, avformat_close_input> container;
    AVStream* track = nullptr;
    Owned<AVCodecContext, avcodec_free_context> decoder;
    Owned<AVPacket, av_packet_free> packet{av_packet_alloc()};
    OwnedFrame frame{av_frame_alloc()};
    Owned<SwsContext, sws_free_context> to_colour{sws_alloc_context()};
    Owned<SwsContext, sws_free_context> to_grey{sws_alloc_context()};
    std::int64_t stamp = AV_NOPTS_VALUE;
    std::int64_t frames_read = 0;
    bool damaged = false;

    [[noreturn]] void fail() const {
        throw Error("\"{}\" is not a video that can be read: it may be cut short, or in another format.",
                    path.string());
    }

    // By the headers' word. The decoder and `next` keep to the limits whatever those say.
    void check_limits() const {
        const AVStream* longest = longest_track(*container);
        if (longest == nullptr) return;
        if (const AVCodecParameters& size = *longest->codecpar;
            std::int64_t{size.width} * size.height > most_frame_pixels)
            throw Error("\"{}\" has frames of {}x{} pixels, and the limit is twice 8K.", path.string(), size.width,
                        size.height);
        if (std::max(longest->nb_frames, frames_read) > most_clip_frames)
            throw Error("\"{}\" has over {} frames: cut it shorter.", path.string(), most_clip_frames);
    }

    // Hands the decoder the track's next packet, or tells it that there are no more.
    void feed() {
        int status = 0;
        do {
            av_packet_unref(packet.get());
            status = av_read_frame(container.get(), packet.get());
        } while (status >= 0 && packet->stream_index != track->index);
        const bool broken = status >= 0 && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (broken || avcodec_send_packet(decoder.get(), status < 0 ? nullptr : packet.get()) < 0) damaged = true;
    }

    cv::Mat convert(SwsContext* scaler, AVPixelFormat format, int longest_side) const {
        const AVRational aspect = av_guess_sample_aspect_ratio(container.get(), track, frame.get());
        const double width = frame->width * (aspect.num > 0 ? av_q2d(aspect) : 1);
        const double scale = std::min(1.0, longest_side / std::max<double>(width, frame->height));
        const OwnedFrame target(av_frame_alloc());
        target->format = format;
        target->width = std::max(1, cvRound(width * scale));
        target->height = std::max(1, cvRound(frame->height * scale));
        target->color_range = AVCOL_RANGE_JPEG;
        const bool is_colour = format == AV_PIX_FMT_BGR24;
        const bool is_wide = frame->color_primaries == AVCOL_PRI_BT2020 || frame->color_primaries == AVCOL_PRI_SMPTE432;
        target->color_primaries = is_colour && is_wide ? AVCOL_PRI_BT709 : frame->color_primaries;
        target->color_trc = is_colour && is_hdr(*frame) ? AVCOL_TRC_BT709 : frame->color_trc;
        if (sws_scale_frame(scaler, target.get(), frame.get()) < 0) fail();
        return cv::Mat(target->height, target->width, is_colour ? CV_8UC3 : CV_8U, target->data[0], target->linesize[0])
            .clone();
    }
};

Video::Video(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
    av_log_set_level(AV_LOG_QUIET);
    State& s = *state_;
    s.path = path;
    s.container.reset(open_container(path));
    if (!s.container) s.fail();
    s.check_limits();
    if (!probe_tracks(s.container.get())) s.fail();
    s.track = longest_track(*s.container);
    const AVCodec* codec = s.track == nullptr ? nullptr : avcodec_find_decoder(s.track->codecpar->codec_id);
    if (codec == nullptr) s.fail();
    if (lacks_plain_layer(*s.track->codecpar))
        throw Error("\"{}\" is Dolby Vision with no HLG or PQ layer: export it again as HDR10, HLG or SDR.",
                    path.string());
    s.decoder.reset(avcodec_alloc_context3(codec));
    avcodec_parameters_to_context(s.decoder.get(), s.track->codecpar);
    s.decoder->thread_count = std::min(core_count(), 8);  // each thread holds frames
    s.decoder->max_pixels = most_frame_pixels;
    if (avcodec_open2(s.decoder.get(), codec, nullptr) < 0) s.fail();
    s.to_colour->flags = SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND;
    s.to_colour->intent = SWS_INTENT_PERCEPTUAL;
    s.to_grey->flags = SWS_AREA;
}

Video::~Video() = default;

double Video::duration() const {
    const State& s = *state_;
    if (s.track->duration > 0) return static_cast<double>(s.track->duration) * av_q2d(s.track->time_base);
    return std::max(0.0, static_cast<double>(s.container->duration) / AV_TIME_BASE);
}

bool Video::next() {
    State& s = *state_;
    for (int status; (status = avcodec_receive_frame(s.decoder.get(), s.frame.get())) < 0;) {
        if (status == AVERROR_EOF) return false;
        if (status != AVERROR(EAGAIN)) s.damaged = true;
        s.feed();
    }
    if (++s.frames_read > most_clip_frames) s.check_limits();
    AVFrame& frame = *s.frame;
    if ((frame.flags & AV_FRAME_FLAG_KEY) != 0) s.damaged = false;
    if ((frame.flags & AV_FRAME_FLAG_CORRUPT) != 0 || frame.decode_error_flags != 0) s.damaged = true;
    s.stamp = std::max(frame.best_effort_timestamp, s.stamp + 1);
    settle_colour(frame);
    return true;
}

bool Video::advance_to(std::int64_t wanted) {
    State& s = *state_;
    const AVIndexEntry* key = avformat_index_get_entry_from_timestamp(s.track, wanted, AVSEEK_FLAG_BACKWARD);
    const std::int64_t half_second = av_rescale_q(1, {1, 2}, s.track->time_base);
    const bool is_far = key != nullptr && key->timestamp - half_second > std::max<std::int64_t>(s.stamp, 0);
    if (is_far && av_seek_frame(s.container.get(), s.track->index, wanted, AVSEEK_FLAG_BACKWARD) >= 0) {
        avcodec_flush_buffers(s.decoder.get());
    }
    while (s.stamp < wanted) {
        if (!next()) return false;
    }
    return s.stamp == wanted;
}

std::int64_t Video::stamp() const { return state_->stamp; }

double Video::seconds() const {
    const AVStream& track = *state_->track;
    const double start = track.start_time == AV_NOPTS_VALUE ? 0 : static_cast<double>(track.start_time);
    return std::max(0.0, (static_cast<double>(state_->stamp) - start) * av_q2d(track.time_base));
}

bool Video::damaged() const { return state_->damaged; }

cv::Mat Video::colour(int longest_side) {
    State& s = *state_;
    return upright(s.convert(s.to_colour.get(), AV_PIX_FMT_BGR24, longest_side), orientation_of(*s.track->codecpar));
}

cv::Mat Video::grey(int longest_side) { return state_->convert(state_->to_grey.get(), AV_PIX_FMT_GRAY8, longest_side); }

}  // namespace gradina
