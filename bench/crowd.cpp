// Many NPCs with differing quests, who are disturbed as they go.
#include <malloc.h>

#include <array>
#include <future>
#include <random>
#include <utility>

#include "agent/agent.hpp"
#include "bench/measure.hpp"

namespace hence::bench {
namespace {

using agent::Agent;

constexpr double frame_budget = 2e-3;
constexpr int places = 8, parcels = 4;

constexpr const char* town = R"(
    (sort place p0 p1 p2 p3 p4 p5 p6 p7) (sort parcel x0 x1 x2 x3)
    (fluent (at ?place - place) (lies ?x - parcel ?place - place) (holds-parcel ?x - parcel)
            coins - number price - number has-lamp)
    (closed at lies holds-parcel has-lamp)
    (action (walk ?from ?to - place) :precondition (at ?from) (not (= ?from ?to)) :effect (not (at ?from)) (at ?to))
    (action (take ?x - parcel ?place - place) :precondition (at ?place) (lies ?x ?place)
      :effect (not (lies ?x ?place)) (holds-parcel ?x))
    (action (leave ?x - parcel ?place - place) :precondition (at ?place) (holds-parcel ?x)
      :effect (lies ?x ?place) (not (holds-parcel ?x)))
    (action dig :precondition (at p0) :effect (increase coins 2))
    (action buy :precondition (at p1) (>= coins price) :effect has-lamp (decrease coins price)))";

agent::Lore town_lore() { return agent::Lore::from_memory({{"town", town}}); }

double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// An agent, and the truth about it, against which each of its orders is checked. One in ten is to buy a lamp whose
// price it knows only bounds on. The rest are to deliver one or two parcels.
class Npc {
public:
    Npc(agent::Crowd& crowd, std::mt19937& dice) : agent(crowd), dice_(dice), at_(roll(places)) {
        agent.observe(fmt::format("(at p{})", at_));
        if (roll(10) == 0) {
            price_ = 2 + roll(4);
            agent.observe(fmt::format("(= coins {}) (>= price 1) (<= price {})", coins_ = roll(3), price_ + roll(3)));
            agent.want("has-lamp");
            return;
        }
        std::string goal;
        for (int parcel = roll(parcels), left = 1 + roll(2); left > 0; --left, parcel = (parcel + 1) % parcels) {
            lies_[parcel] = roll(places);
            bound_for_[parcel] = (lies_[parcel] + 1 + roll(places - 1)) % places;
            agent.observe(fmt::format("(lies x{} p{})", parcel, lies_[parcel]));
            goal += fmt::format(" (lies x{} p{})", parcel, bound_for_[parcel]);
        }
        agent.want("(and" + goal + ")");
    }

    // It is carried off, which breaks any plan.
    void disturb() {
        if (order_) agent.abort(std::exchange(order_, {})->id);
        const int from = std::exchange(at_, (at_ + 1 + roll(places - 1)) % places);
        agent.observe(fmt::format("(not (at p{})) (at p{})", from, at_));
    }

    // An action takes up to ten frames.
    void live() {
        if (order_ && --frames_left_ > 0) return;
        if (order_) finish(*std::exchange(order_, {}));
        std::optional<agent::Order> next = agent.next();
        if (!next) return ensure_busy();
        order_ = std::make_unique<agent::Order>(std::move(*next));
        frames_left_ = 1 + roll(10);
    }

    bool is_done() const { return price_ > 0 ? has_lamp_ : lies_ == bound_for_; }

    Agent agent;

private:
    static constexpr int held = -1;
    int roll(int sides) { return static_cast<int>(dice_() % sides); }

    void ensure_busy() {
        if (agent.status() == Agent::Status::thinking || is_done()) return;
        std::string story = "an NPC has stopped short of its goal";
        while (const auto notice = agent.notice())
            story += fmt::format("\n{} {}", name_of(notice->kind), notice->reason);
        throw std::logic_error(story);
    }

    void finish(const agent::Order& order) {
        const auto argument = [&](std::size_t i) { return order.arguments.at(i)[1] - '0'; };
        if (order.name == "walk") {
            ensure(std::exchange(at_, argument(1)) == argument(0), "an NPC walks from where it is not");
        } else if (order.name == "take") {
            ensure(std::exchange(lies_.at(argument(0)), held) == at_, "an NPC takes what is not there");
        } else if (order.name == "leave") {
            ensure(std::exchange(lies_.at(argument(0)), at_) == held, "an NPC leaves what it has not got");
        } else {
            has_lamp_ = order.name == "buy";
            coins_ += has_lamp_ ? -price_ : 2;
            ensure(at_ == (has_lamp_ ? 1 : 0) && coins_ >= 0, "an NPC digs or buys where it cannot");
        }
        agent.succeed(order.id);
    }

    std::mt19937& dice_;
    std::unique_ptr<agent::Order> order_;
    int at_, frames_left_ = 0, coins_ = 0, price_ = 0;
    bool has_lamp_ = false;
    std::array<int, parcels> lies_{}, bound_for_{};
};

struct Frames {
    std::vector<double> thinking, thinking_by_wall, other;  // seconds in each frame
    double bytes_for_each = 0;                              // at the peak, with the crowd's lemmas
    agent::Counts counts;
};

Frames play_frames(const agent::Lore& lore, std::size_t count) {
    agent::Crowd crowd(lore);
    std::mt19937 dice(1);
    Frames frames;
    const double empty = heap_bytes();
    std::vector<Npc> npcs;
    npcs.reserve(count);
    while (npcs.size() < count) npcs.emplace_back(crowd, dice);
    for (int frame = 0; !std::ranges::all_of(npcs, &Npc::is_done); ++frame) {
        crowd.set_time(frame / 60.0);
        const double began = cpu_seconds(), began_by_wall = seconds();
        crowd.think({.seconds = frame_budget});
        frames.thinking_by_wall.push_back(seconds() - began_by_wall);
        const double thought = cpu_seconds();
        frames.thinking.push_back(thought - began);
        for (std::size_t i = 0; i < count / 100; ++i) npcs[dice() % count].disturb();
        for (Npc& npc : npcs) npc.live();
        frames.other.push_back(cpu_seconds() - thought);
        if (frame % 64 == 0)
            frames.bytes_for_each =
                std::max(frames.bytes_for_each, (heap_bytes() - empty) / static_cast<double>(count));
    }
    frames.counts = crowd.counts();
    return frames;
}

void print_counts(const agent::Counts& counts) {
    fmt::print("{} searches, {} lemmas reused, {} plans checked again, {} plans broken\n", counts.searches,
               counts.reuses, counts.rechecks, counts.replans);
}

}  // namespace

void time_frames(Targets& targets, std::size_t npcs) {
    const Frames frames = play_frames(town_lore(), npcs);
    fmt::print("all {} NPCs reached their goals in {} frames\n", npcs, frames.thinking.size());
    print_counts(frames.counts);
    const auto print = [](std::string_view what, const std::vector<double>& times) {
        fmt::print("{:<40} median {:.3f} ms, 99% {:.3f} ms, worst {:.3f} ms\n", what, quantile(times, 0.5) * 1e3,
                   quantile(times, 0.99) * 1e3, quantile(times, 1) * 1e3);
    };
    print("thinking, in CPU time", frames.thinking);
    print("thinking, by the wall clock", frames.thinking_by_wall);
    print("observing, orders and reports, CPU time", frames.other);
    targets.check(quantile(frames.thinking, 0.99) < 1.1 * frame_budget, "99% of frames overrun by less than 10%");
    targets.check(frames.bytes_for_each < 10'000,
                  fmt::format("an agent takes {:.0f} bytes, against a target of 10,000", frames.bytes_for_each));
}

// NPCs are replaced as they finish, so agents, goals and lemmas come and go as well.
void weigh_replans(Targets& targets, std::size_t replans) {
    constexpr std::size_t samples = 10;
    agent::Crowd crowd(town_lore(), {.patience = 1000});
    std::mt19937 dice(1);
    std::vector<std::optional<Npc>> npcs(100);
    std::vector<double> heap;
    for (int frame = 0; heap.size() < samples; ++frame) {
        crowd.set_time(frame / 60.0);
        for (std::optional<Npc>& npc : npcs) {
            if (!npc || npc->is_done() || dice() % 200 == 0) npc.emplace(crowd, dice);
            dice() % 4 == 0 ? npc->disturb() : npc->live();
        }
        crowd.think();
        if (crowd.counts().replans * samples < (heap.size() + 1) * replans) continue;
        heap.push_back(heap_bytes());
        fmt::print("{:>8} replans: {:.2f} MB of heap\n", crowd.counts().replans, heap.back() / 1e6);
    }
    print_counts(crowd.counts());
    targets.check(heap.back() < 1.05 * heap[samples / 2 - 1], "the heap grows by less than 5% in the second half");
}

void play_on_two_threads(std::size_t npcs) {
    const agent::Lore lore = town_lore();
    auto other = std::async(std::launch::async, play_frames, lore, npcs);
    print_counts(play_frames(lore, npcs).counts);
    print_counts(other.get().counts);
}

}  // namespace hence::bench
