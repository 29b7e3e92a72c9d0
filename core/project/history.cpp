#include "core/project/history.h"

#include "core/base/format.h"

namespace gradina {
namespace {

Sample merged(const Sample& a, const Sample& b) {
    return {b.end,
            a.iterations + b.iterations,
            a.seconds + b.seconds,
            a.all_reduce_seconds + b.all_reduce_seconds,
            a.rays + b.rays,
            a.loss + b.loss};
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
    const Sample sample{
        end, 1, iteration.seconds, iteration.all_reduce_seconds, static_cast<double>(iteration.rays), iteration.loss};
    const bool marked = !marks.empty() && !samples.empty() && marks.back().end >= samples.back().end;
    if (!samples.empty() && samples.back().seconds < sample_seconds && !marked) {
        samples.back() = merged(samples.back(), sample);
        return false;
    }
    if (halve_if_full(samples)) sample_seconds *= 2;
    samples.push_back(sample);
    return true;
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
    std::string text = "seconds,iterations,iteration_ms,all_reduce_ms,rays_per_batch,rays_per_second,loss\n";
    for (const Sample& s : samples) {
        text += formatted("{:.3f},{:.0f},{:.3f},{:.3f},{:.0f},{:.0f},{:.6f}\n", s.end, s.iterations, s.iteration_ms(),
                          s.all_reduce_ms(), s.rays_per_batch(), s.rays_per_second(), s.mean_loss());
    }
    return text;
}

}  // namespace gradina
