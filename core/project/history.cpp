#include "core/project/history.h"

#include <algorithm>
#include <array>

#include "core/base/format.h"

namespace gradina {
namespace {

Sample merged(Sample a, const Sample& b) {
    a.end = b.end;
    for (const auto sum : {&Sample::iterations, &Sample::seconds, &Sample::all_reduce_seconds, &Sample::rays,
                           &Sample::loss, &Sample::compute_seconds, &Sample::exposed_seconds, &Sample::waiting_seconds,
                           &Sample::host_seconds, &Sample::bytes_sent, &Sample::utilisation, &Sample::readings})
        a.*sum += b.*sum;
    a.ranks.resize(std::max(a.ranks.size(), b.ranks.size()));
    for (std::size_t rank = 0; rank < b.ranks.size(); ++rank) {
        a.ranks[rank].iterations += b.ranks[rank].iterations;
        a.ranks[rank].times.add(b.ranks[rank].times);
        if (b.ranks[rank].reading.utilisation) a.ranks[rank].reading = b.ranks[rank].reading;
    }
    return a;
}

Sample sample_of(const Iteration& iteration, double end) {
    const RankTimes mean = mean_of(iteration.ranks);
    Sample sample{end,
                  1,
                  iteration.seconds,
                  mean.all_reduce,
                  static_cast<double>(iteration.rays),
                  iteration.loss,
                  mean.compute,
                  mean.exposed,
                  mean.waiting,
                  mean.host,
                  mean.bytes_sent};
    for (const RankTimes& times : iteration.ranks) sample.ranks.push_back({1, times});
    return sample;
}

constexpr std::array phase_columns{"compute_ms", "exposed_ms", "waiting_ms", "host_ms", "bytes_sent"};
constexpr std::array rank_columns{"all_reduce_ms", "rays_per_second", "cpu_use", "gpu_utilisation",
                                  "memory_bytes",  "celsius",         "watts"};

std::string phase_cells(const RankTimes& t, double iterations) {
    const double ms = 1000 / iterations;
    return formatted(",{:.3f},{:.3f},{:.3f},{:.3f},{:.0f}", t.compute * ms, t.exposed * ms, t.waiting * ms, t.host * ms,
                     t.bytes_sent / iterations);
}

std::string rank_cells(const RankSample& rank) {
    const auto& [iterations, times, reading] = rank;
    std::string text = phase_cells(times, iterations) +
                       formatted(",{:.3f},{:.0f}", 1000 * times.all_reduce / iterations, times.rays / times.seconds());
    for (const std::optional<double>& value :
         {reading.gpu ? std::nullopt : reading.utilisation, reading.gpu ? reading.utilisation : std::nullopt,
          reading.memory_used, reading.celsius, reading.watts})
        text += value ? formatted(",{:.2f}", *value) : ",";
    return text;
}

Score merged(const Score& a, const Score& b) { return {(a.end + b.end) / 2, (a.psnr + b.psnr) / 2}; }

template <class T>
bool halve_if_full(std::vector<T>& entries) {
    if (entries.size() < History::most_entries) return false;
    const std::size_t pairs = entries.size() / 2;
    for (std::size_t i = 0; i < pairs; ++i) entries[i] = merged(entries[2 * i], entries[2 * i + 1]);
    entries.resize(pairs);
    return true;
}

}  // namespace

bool History::add(const Iteration& iteration, double end) {
    const Sample sample = sample_of(iteration, end);
    const bool marked = !marks.empty() && !samples.empty() && marks.back().end >= samples.back().end;
    if (!samples.empty() && samples.back().seconds < sample_seconds && !marked) {
        samples.back() = merged(samples.back(), sample);
        return false;
    }
    if (halve_if_full(samples)) sample_seconds *= 2;
    samples.push_back(sample);
    return true;
}

void History::add(const std::vector<DeviceStatus>& devices) {
    Sample& sample = samples.back();
    for (std::size_t rank = 0; rank < std::min(devices.size(), sample.ranks.size()); ++rank) {
        const DeviceReading& reading = sample.ranks[rank].reading = devices[rank].reading;
        sample.utilisation += reading.utilisation.value_or(0);
        sample.readings += reading.utilisation ? 1 : 0;
    }
}

void History::add(const Score& score) {
    halve_if_full(scores);
    scores.push_back(score);
}

void History::add(Mark mark) {
    if (marks.size() >= most_entries) marks.erase(marks.begin());
    marks.push_back(std::move(mark));
}

void History::rewind(double end) {
    const auto later = [end](const auto& entry) { return entry.end > end; };
    std::erase_if(samples, later);
    std::erase_if(scores, later);
    std::erase_if(marks, later);
}

std::string History::csv() const {
    std::string text = "seconds,iterations,iteration_ms,all_reduce_ms,rays_per_batch,rays_per_second,loss";
    for (const char* name : phase_columns) text += formatted(",{}", name);
    std::size_t ranks = 0;
    for (const Sample& s : samples) ranks = std::max(ranks, s.ranks.size());
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        for (const char* name : phase_columns) text += formatted(",rank{}_{}", rank, name);
        for (const char* name : rank_columns) text += formatted(",rank{}_{}", rank, name);
    }
    for (const Sample& s : samples) {
        text += formatted("\n{:.3f},{:.0f},{:.3f},{:.3f},{:.0f},{:.0f},{:.6f}", s.end, s.iterations, s.iteration_ms(),
                          s.all_reduce_ms(), s.rays_per_batch(), s.rays_per_second(), s.mean_loss());
        text +=
            phase_cells({s.compute_seconds, s.exposed_seconds, s.waiting_seconds, s.host_seconds, 0, 0, s.bytes_sent},
                        s.iterations);
        for (const RankSample& rank : s.ranks) text += rank_cells(rank);
        text.append((ranks - s.ranks.size()) * (phase_columns.size() + rank_columns.size()), ',');
    }
    return text + '\n';
}

}  // namespace gradina
