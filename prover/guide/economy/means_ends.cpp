#include "prover/guide/economy/means_ends.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace hence::guide::economy {

MeansEnds::MeansEnds(const Economy& economy, const Survey& survey, Budget& budget)
    : economy_(economy),
      survey_(survey),
      budget_(budget),
      initial_(economy.expected_stock()),
      producers_(initial_.size()),
      sought_(initial_.size()) {
    // Buildings come before what they are to be filled with, and raw materials last, since the rest uses them up.
    std::vector<std::tuple<bool, bool, Tick>> urgency(initial_.size());
    for (const Means& means : survey.means()) {
        auto& known = urgency[index(means.product)];
        known = std::max(known, {survey.is_capital(means.product), !means.gathers, economy[means.recipe].duration});
    }
    const auto add_needs = [&](const Recipe& recipe) {
        std::vector<Use>& needs = needs_.emplace_back(recipe.uses);
        std::erase_if(needs, [](const Use& use) { return use.need <= 0; });
        std::ranges::stable_sort(needs, std::greater(), [&](const Use& use) { return urgency[index(use.resource)]; });
    };
    for (const Recipe& recipe : economy.recipes) add_needs(recipe);
    add_needs(economy.goal);
}

void MeansEnds::prefer(const std::vector<MeansId>& preferred) {
    if (preferred == preferred_) return;
    preferred_ = preferred;
    for (auto& producers : producers_) producers.clear();
    for (const MeansId means : preferred) producers_[index(survey_[means].product)].push_back(means);
}

bool MeansEnds::expand(BuildOrder& build, Amount patience) {
    prefer(build.preferred);
    do {
        stock_ = initial_;
        orders_.clear();
        settled_ = 0;
        patience_ = patience;
        for (const MeansId wish : build.wishes) {
            if (!place(wish, survey_[wish].gathers ? survey_[wish].gain : 1)) return false;
        }
        if (!provide(needs_.back())) return false;
    } while (drop_surplus(build.wishes));
    return true;
}

bool MeansEnds::drop_surplus(std::vector<MeansId>& wishes) {
    for (const Use& use : needs_.back()) stock_[index(use.resource)] -= use.need;
    const auto left_over = [&](const Use& use) {
        return use.gain() <= 0 || (!survey_.is_capital(use.resource) && stock_[index(use.resource)] >= use.gain());
    };
    const std::size_t before = wishes.size();
    for (std::size_t i = before; i-- > 0;) {
        const Means& means = survey_[wishes[i]];
        const Use product{.resource = means.product, .give = means.gain};
        if (!left_over(product)) continue;
        const auto uses = means.gathers ? std::span(&product, 1) : std::span(economy_[means.recipe].uses);
        if (!std::ranges::all_of(uses, left_over)) continue;
        for (const Use& use : uses) stock_[index(use.resource)] -= std::max<Amount>(use.gain(), 0);
        wishes.erase(wishes.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return wishes.size() < before;
}

// Filling one need may use up another, so they are gone over until all hold.
bool MeansEnds::provide(const std::vector<Use>& needs) {
    for (bool filled = true; filled;) {
        filled = false;
        for (const Use& use : needs) {
            if (stock_[index(use.resource)] >= use.need) continue;
            if (!fill(use.resource, use.need)) return false;
            filled = true;
        }
    }
    return true;
}

bool MeansEnds::is_ready(const Means& means) const {
    return std::ranges::all_of(needs_[index(means.recipe)],
                               [&](const Use& use) { return stock_[index(use.resource)] >= use.need; });
}

bool MeansEnds::fill(ResourceId resource, Amount level) {
    const std::vector<MeansId>& producers = producers_[index(resource)];
    if (producers.empty() || std::exchange(sought_[index(resource)], 1) != 0) return false;
    auto producer = producers.begin();
    // What a better gatherer needs is an investment, to be wished for and not forced.
    if (producers.size() > 1 && survey_[*producer].gathers) {
        const auto ready = [&](MeansId means) { return survey_[means].gathers && is_ready(survey_[means]); };
        if (const auto found = std::ranges::find_if(producers, ready); found != producers.end()) producer = found;
    }
    while (stock_[index(resource)] < level && producer != producers.end()) {
        if (!fill_by(*producer, level)) ++producer;
    }
    sought_[index(resource)] = 0;
    return stock_[index(resource)] >= level;
}

// Takes one step towards `level`. If that fails and there is another producer to try, nothing has changed.
bool MeansEnds::fill_by(MeansId means, Amount level) {
    const ResourceId product = survey_[means].product;
    const Amount amount = survey_[means].gathers ? level - stock_[index(product)] : 1;
    if (means == producers_[index(product)].back() || is_ready(survey_[means])) return place(means, amount);
    std::vector<Amount> stock = stock_;
    const std::size_t placed = settled_ = orders_.size();
    if (place(means, amount)) return true;
    stock_ = std::move(stock);
    orders_.resize(placed);
    return false;
}

bool MeansEnds::place(MeansId id, Amount amount) {
    budget_.spend();
    const Means& means = survey_[id];
    patience_ -= means.gathers ? lots(amount, means.gain) : 1;
    if (patience_ < 0 || (!is_ready(means) && !provide(needs_[index(means.recipe)]))) return false;
    if (means.gathers) {
        stock_[index(means.product)] += amount;
    } else {
        for (const Use& use : economy_[means.recipe].uses) stock_[index(use.resource)] += use.gain();
    }
    if (orders_.size() > settled_ && orders_.back().means == id) {
        orders_.back().amount += amount;
    } else {
        orders_.push_back({id, amount});
    }
    return true;
}

}  // namespace hence::guide::economy
