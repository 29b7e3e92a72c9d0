#include "core/train/followers.h"

#include <cstdio>
#include <cstring>

#include "core/base/error.h"
#include "core/train/orders.h"
#include "core/train/processes.h"

namespace gradina {
namespace {

constexpr double step_patience_seconds = 8;
constexpr double patience_between_steps = 300;  // unequal machines finish the stereo start far apart

// Plain structs and lists of them, written and read in one order.
class Message {
public:
    Message() = default;
    explicit Message(std::string received) : bytes(std::move(received)), reading_(true) {}

    template <class... Parts>
    Message& carry(Parts&... parts) {
        (carry_one(parts), ...);
        return *this;
    }

    std::string bytes;

private:
    template <class T>
    void carry_one(T& part) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            carry_bytes(&part, sizeof part);
        } else {
            std::size_t size = part.size();
            carry_one(size);
            part.resize(size);
            carry_bytes(part.data(), size * sizeof part[0]);
        }
    }

    void carry_bytes(void* data, std::size_t size) {
        if (reading_) std::memcpy(data, bytes.data() + std::exchange(taken_, taken_ + size), size);
        if (!reading_) bytes.append(static_cast<const char*>(data), size);
    }

    bool reading_ = false;
    std::size_t taken_ = 0;
};

// Written in the first process and read in the others. Says whether there was a message: an empty one is a farewell.
template <class Carry>
bool relay_message(Processes& processes, const Carry& carry) {
    Message sent;
    if (processes.rank() == 0) carry(sent);
    Message received(broadcast_bytes(processes, std::move(sent.bytes)));
    if (processes.rank() != 0 && !received.bytes.empty()) carry(received);
    return !received.bytes.empty();
}

// Photos go one at a time. `source` is null in the other processes.
bool relay_scene(Processes& processes, const Scene* source, Scene& scene, std::string& choice, MethodKind& kind) {
    if (source != nullptr) scene = {source->kind, {}, source->points, source->region};
    std::size_t views = source != nullptr ? source->views.size() : 0;
    if (!relay_message(processes, [&](Message& message) {
            message.carry(choice, kind, scene.kind, scene.points, scene.region, views);
        }))
        return false;
    for (std::size_t k = 0; k < views; ++k) {
        View view = source != nullptr ? source->views[k] : View();
        const auto image = std::make_shared<Image>(source != nullptr ? *view.image : Image());
        relay_message(processes, [&](Message& message) {
            message.carry(view.name, view.camera, image->width, image->height, image->pixels);
        });
        if (source == nullptr) scene.views.push_back({view.name, view.camera, image});
    }
    return true;
}

bool relay_order(Processes& processes, Order& order) {
    std::string checkpoint = order.checkpoint.string();
    StepOrder& step = order.step;
    processes.patience_seconds = 0;
    const bool given = relay_message(processes, [&](Message& message) {
        message.carry(order.task, order.frame, checkpoint, step.progress, step.rays_per_batch, step.accumulation,
                      step.border_bytes_per_ray, step.shares, step.run_rays, order.exchange, order.recipe);
    });
    order.checkpoint = checkpoint;
    processes.patience_seconds = order.task == Task::step ? step_patience_seconds : patience_between_steps;
    return given;
}

// An Error comes from the input, so every rank has it at the same point and the first can report it. Anything else
// leaves the others waiting.
std::vector<Report> work_and_gather(Processes& processes, const std::function<Report()>& work) {
    Report report;
    std::exception_ptr failure;
    try {
        report = work();
    } catch (const Error&) {
        failure = std::current_exception();
    } catch (const std::exception& fault) {
        std::fprintf(stderr, "Process %d failed: %s. The same command goes on from the last save.\n", processes.rank(),
                     fault.what());
        processes.abort();
    }
    std::vector<Report> reports;
    for (std::string& bytes : gather_bytes(processes, Message().carry(report).bytes))
        Message(std::move(bytes)).carry(reports.emplace_back());
    processes.patience_seconds = 0;
    if (failure && processes.rank() == 0) std::rethrow_exception(failure);
    return reports;
}

}  // namespace

Followers::Followers(const OpenRanks& devices, const Scene& scene, MethodKind kind) : processes_(*devices.processes) {
    Scene outline;
    std::string choice = devices.choice;
    relay_scene(processes_, &scene, outline, choice, kind);
}

Followers::~Followers() { dismiss_followers(processes_); }

std::vector<Report> Followers::run(const Order& order, const std::function<Report()>& own_part) {
    Order copy = order;
    relay_order(processes_, copy);
    return work_and_gather(processes_, own_part);
}

void follow(Processes& processes, const std::function<OpenRanks(std::string_view choice)>& choose,
            MakeMethod make_method) {
    for (;;) {
        Scene scene;
        std::string choice;
        MethodKind kind{};
        processes.patience_seconds = 0;
        if (!relay_scene(processes, nullptr, scene, choice, kind)) return;
        const OpenRanks devices = choose(choice);
        Rank rank = std::move(devices.open(devices.all()).front());
        const Division division = Division::equal(rank.backend->sections(), processes.size());
        Member member{make_method(kind, scene, std::move(rank), division)};
        for (Order order; relay_order(processes, order);) {
            // The first process has read the checkpoint, so an Error about it here is this machine's alone.
            work_and_gather(processes, [&] {
                if (order.task == Task::restore && !std::filesystem::exists(order.checkpoint))
                    throw DeviceFault("it cannot see the project folder, which all machines must share");
                return member.carry_out(order, {});
            });
        }
    }
}

void dismiss_followers(Processes& processes) { broadcast_bytes(processes, ""); }

}  // namespace gradina
