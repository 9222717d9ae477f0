#include "prover/guide/numeric/dominance.hpp"

#include <boost/container_hash/hash.hpp>
#include <functional>

namespace hence::guide::numeric {

Dominance::Dominance(const Subgoals& subgoals, Budget& budget)
    : budget_(budget), preferences_(subgoals.preferences()) {}

bool Dominance::record(Node node, const View& view) {
    constexpr std::size_t max_front = 128;
    std::size_t common = 0;
    view.space.for_each_fact(view.state(), [&](Fact fact) { boost::hash_combine(common, fact); });
    amounts_.clear();
    for (std::size_t i = 0; i < preferences_.size(); ++i) {
        if (preferences_[i] == 0) {
            boost::hash_combine(common, view.values()[i]);
        } else {
            amounts_.push_back(static_cast<float>(preferences_[i] * view.values()[i]));
        }
    }
    if (amounts_.empty()) return true;

    const std::size_t width = amounts_.size();
    Front& front = fronts_[common];
    budget_.spend(2 + front.nodes.size() / 4);
    const auto all = [&](std::size_t place, const auto& relation) {
        return std::equal(amounts_.begin(), amounts_.end(), front.amounts.data() + place * width, relation);
    };
    for (std::size_t place = 0; place < front.nodes.size(); ++place) {
        if (all(place, std::less_equal())) return false;
    }
    outdone_.resize(index(node) + 1);
    std::size_t free = front.nodes.size() == max_front ? index(node) % max_front : front.nodes.size();
    for (std::size_t place = 0; place < front.nodes.size(); ++place) {
        if (!all(place, std::greater_equal())) continue;
        outdone_[index(front.nodes[place])] = true;
        free = place;
    }
    if (free == front.nodes.size()) {
        const auto bytes =
            static_cast<std::ptrdiff_t>(2 * sizeof(float) * (width + 1) + (free == 0 ? 2 * sizeof(Front) : 0));
        charged_ += bytes;
        budget_.allocate(bytes);
        front.nodes.emplace_back();
        front.amounts.resize(front.amounts.size() + width);
    }
    front.nodes[free] = node;
    std::ranges::copy(amounts_, front.amounts.data() + free * width);
    return true;
}

}  // namespace hence::guide::numeric
