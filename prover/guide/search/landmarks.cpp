#include "prover/guide/search/landmarks.hpp"

#include <algorithm>
#include <deque>

namespace hence::guide {
namespace {

class LandmarkFinder {
public:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;
    using Label = std::vector<Proposition>;

    explicit LandmarkFinder(const Problem& problem)
        : problem_(problem),
          relaxation_(problem.relaxation),
          labels_(relaxation_.proposition_count()),
          reached_(labels_.size()),
          stamps_(labels_.size()),
          givers_(relaxation_.invert(relaxation_.gives)) {}

    std::vector<Landmark> run() {
        propagate();
        for (const Proposition goal : problem_.goals) landmarks_[add({goal})].goal = true;
        for (const Proposition goal : problem_.goals) {
            for (const Proposition earlier : labels_[goal]) add({earlier});
        }
        for (std::uint32_t next = 0; next < landmarks_.size(); ++next) chain_back(next);
        return std::move(landmarks_);
    }

private:
    static constexpr std::size_t max_options = 4;

    // Zhu and Givan's labels: what every relaxed plan for a proposition makes true, beyond the start.
    void propagate() {
        const Lists<Move> users = relaxation_.invert(relaxation_.needs);
        std::vector<bool> queued(labels_.size());
        std::deque<Proposition> queue;
        relaxation_.for_each_true(problem_.start.data(), [&](Proposition proposition) {
            reached_[proposition] = true;
            queue.push_back(proposition);
        });
        for (; !queue.empty(); queue.pop_front()) {
            queued[queue.front()] = false;
            for (const Move move : users[queue.front()]) {
                if (!gather(move)) continue;
                for (const Proposition given : relaxation_.gives[move]) {
                    if (!narrow(given) || queued[given]) continue;
                    queued[given] = true;
                    queue.push_back(given);
                }
            }
        }
    }

    // Collects and stamps the labels of all that the move needs. False if it is not reached.
    bool gather(Move move) {
        const auto needs = relaxation_.needs[move];
        relaxation_.space.budget().spend();
        if (!std::ranges::all_of(needs, [&](Proposition needed) { return reached_[needed]; })) return false;
        ++stamp_;
        gathered_.clear();
        for (const Proposition needed : needs) {
            for (const Proposition earlier : labels_[needed]) {
                if (std::exchange(stamps_[earlier], stamp_) != stamp_) gathered_.push_back(earlier);
            }
        }
        relaxation_.space.budget().spend(gathered_.size() / 8);
        return true;
    }

    bool narrow(Proposition given) {
        Label& label = labels_[given];
        if (reached_[given])
            return std::erase_if(label, [&](auto part) { return part != given && stamps_[part] != stamp_; }) > 0;
        reached_[given] = true;
        label = gathered_;
        label.push_back(given);
        return true;
    }

    std::uint32_t add(const std::vector<Proposition>& options) {
        const auto [entry, fresh] = known_.try_emplace(options, static_cast<std::uint32_t>(landmarks_.size()));
        if (fresh) landmarks_.push_back({options});
        return entry->second;
    }

    bool holds_at_start(const std::vector<Proposition>& options) const {
        return std::ranges::any_of(options, [&](auto part) { return relaxation_.holds(problem_.start.data(), part); });
    }

    std::vector<Move> first_achievers(const std::vector<Proposition>& options) {
        std::vector<Move> moves;
        for (const Proposition option : options) {
            for (const Move move : givers_[option]) {
                const auto precedes = [&](Proposition part) { return stamps_[part] == stamp_; };
                if (gather(move) && std::ranges::none_of(options, precedes)) moves.push_back(move);
            }
        }
        return moves;
    }

    // What all the first achievers need is a landmark, and so is a small set of like facts of which each needs one.
    void chain_back(std::uint32_t landmark) {
        if (holds_at_start(landmarks_[landmark].options)) return;
        const std::vector<Move> moves = first_achievers(landmarks_[landmark].options);
        std::map<Proposition, std::size_t> counts;
        for (const Move move : moves) {
            for (const Proposition needed : relaxation_.needs[move]) ++counts[needed];
        }
        std::map<std::uint32_t, std::vector<Proposition>> alike;
        for (const auto& [needed, count] : counts) {
            if (count == moves.size()) {
                const std::uint32_t earlier = add({needed});
                landmarks_[earlier].enables.push_back(landmark);
            } else if (needed < relaxation_.always && !known_.contains({needed})) {
                const Term fluent = relaxation_.space.task().facts[needed].fluent;
                if (fluent && fluent.head()) alike[fluent.head().id()].push_back(needed);
            }
        }
        for (const auto& entry : alike) {
            const std::vector<Proposition>& options = entry.second;
            const auto needs_one = [&](Move move) {
                return std::ranges::find_first_of(relaxation_.needs[move], options) != relaxation_.needs[move].end();
            };
            if (options.size() > max_options || holds_at_start(options) || !std::ranges::all_of(moves, needs_one))
                continue;
            const std::uint32_t earlier = add(options);
            landmarks_[earlier].enables.push_back(landmark);
        }
    }

    const Problem& problem_;
    const Relaxation& relaxation_;
    std::vector<Label> labels_;
    std::vector<bool> reached_;
    std::vector<std::uint32_t> stamps_;
    std::uint32_t stamp_ = 0;
    Label gathered_;
    Lists<Move> givers_;
    Map<std::vector<Proposition>, std::uint32_t> known_;
    std::vector<Landmark> landmarks_;
};

}  // namespace

std::vector<Landmark> find_landmarks(const Problem& problem) { return LandmarkFinder(problem).run(); }

LandmarkCount::LandmarkCount(const Problem& problem)
    : relaxation_(problem.relaxation), landmarks_(find_landmarks(problem)), row_size_(landmarks_.size() / 64 + 1) {}

std::uint32_t LandmarkCount::count(Node node, Node parent, State state) {
    relaxation_.space.budget().spend(1 + landmarks_.size() / 6);
    reached_.resize((index(node) + 1) * row_size_);
    std::uint64_t* row = &reached_[index(node) * row_size_];
    if (node != parent) std::copy_n(&reached_[index(parent) * row_size_], row_size_, row);
    const auto unreached = [&](std::uint32_t landmark) { return (row[landmark / 64] >> landmark % 64 & 1) == 0; };
    std::uint32_t left = 0;
    lapsed_.clear();
    for (std::uint32_t i = 0; i < landmarks_.size(); ++i) {
        if (std::ranges::any_of(landmarks_[i].options, [&](auto part) { return relaxation_.holds(state, part); })) {
            row[i / 64] |= std::uint64_t{1} << i % 64;
        } else if (unreached(i) || landmarks_[i].goal) {
            ++left;
        } else {
            lapsed_.push_back(i);
        }
    }
    for (const std::uint32_t i : lapsed_) left += std::ranges::any_of(landmarks_[i].enables, unreached) ? 1 : 0;
    return left;
}

}  // namespace hence::guide
