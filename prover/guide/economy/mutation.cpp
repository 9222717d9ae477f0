#include "prover/guide/economy/mutation.hpp"

#include <algorithm>
#include <bit>

namespace hence::guide::economy {

void erase_last(std::vector<MeansId>& wishes, MeansId kind, std::size_t count) {
    for (std::size_t i = wishes.size(); i-- > 0 && count > 0;) {
        if (wishes[i] != kind) continue;
        wishes.erase(wishes.begin() + static_cast<std::ptrdiff_t>(i));
        --count;
    }
}

Mutator::Mutator(const Survey& survey) : survey_(survey) {
    Map<ResourceId, std::vector<MeansId>> producers;
    for (std::uint32_t i = 0; i < survey.means().size(); ++i) {
        const Means& means = survey.means()[i];
        const auto same_recipe = [&](MeansId other) { return survey[other].recipe == means.recipe; };
        if (survey.is_capital(means.product) && std::ranges::none_of(investments_, same_recipe)) {
            investments_.push_back(MeansId{i});
        }
        for (const MeansId other : producers[means.product]) {
            rivals_.insert(rivals_.end(), {{other, MeansId{i}}, {MeansId{i}, other}});
        }
        producers[means.product].push_back(MeansId{i});
    }
}

// A linear congruential generator, whose high bits are good enough. The standard distributions vary by library.
std::size_t Mutator::below(std::size_t bound) {
    seed_ = seed_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::size_t>((seed_ >> 32) * bound >> 32);
}

// From 1 to about `bound`, with each order of magnitude as likely as the next.
std::size_t Mutator::stride(std::size_t bound) { return 1 + below(std::size_t{1} << below(std::bit_width(bound) + 1)); }

void Mutator::mutate(BuildOrder& build) {
    std::vector<MeansId>& wishes = build.wishes;
    do {
        const std::size_t roll = below(rivals_.empty() ? 20 : 23);
        if (roll >= 20) {
            switch_producer(build);
        } else if (roll < 3 && !investments_.empty()) {
            insert(wishes, investments_[below(investments_.size())]);
        } else if (roll < 5 || wishes.empty()) {
            insert(wishes, static_cast<MeansId>(below(survey_.means().size())));
        } else if (roll < 8) {
            erase(wishes);
        } else if (roll < 17) {
            move(wishes);
        } else {
            shift_kind(wishes);
        }
    } while (below(3) == 0);
}

void Mutator::insert(std::vector<MeansId>& wishes, MeansId means) {
    const auto place = wishes.begin() + static_cast<std::ptrdiff_t>(below(wishes.size() + 1));
    wishes.insert(place, below(4) == 0 ? stride(wishes.size() / 8 + 2) : 1, means);
}

// Takes out one wish, or the last few of its kind, which are the least likely to pay.
void Mutator::erase(std::vector<MeansId>& wishes) {
    const auto chosen = wishes.begin() + static_cast<std::ptrdiff_t>(below(wishes.size()));
    if (below(2) == 0) {
        wishes.erase(chosen);
    } else {
        erase_last(wishes, *chosen, stride(wishes.size() / 16 + 1));
    }
}

// Swaps two neighbouring stretches, of which one is short.
void Mutator::move(std::vector<MeansId>& wishes) {
    std::size_t left = below(3) == 0 ? stride(4) : 1;
    std::size_t right = stride(wishes.size() / 2);
    if (below(2) == 0) std::swap(left, right);
    std::size_t middle = below(wishes.size());
    while (middle > 0 && middle + 1 < wishes.size() && wishes[middle - 1] == wishes[middle]) ++middle;
    const auto at = [&](std::size_t place) { return wishes.begin() + static_cast<std::ptrdiff_t>(place); };
    std::rotate(at(middle - std::min(left, middle)), at(middle), at(std::min(middle + right, wishes.size())));
}

// Brings forward, or puts off, all the wishes of one kind in a stretch: a change of lead time.
void Mutator::shift_kind(std::vector<MeansId>& wishes) {
    const bool later = below(5) < 2;
    if (later) std::ranges::reverse(wishes);
    const std::size_t inside = below(wishes.size());
    const MeansId kind = wishes[inside];
    const std::size_t from = below(2) == 0 ? 0 : inside;
    const std::size_t to = below(2) == 0 ? wishes.size() : inside + 1 + below(wishes.size() - inside);
    for (std::size_t pass = stride(8); pass > 0; --pass) {
        for (std::size_t i = std::max<std::size_t>(from, 1); i < to; ++i) {
            if (wishes[i] == kind) std::swap(wishes[i - 1], wishes[i]);
        }
    }
    if (later) std::ranges::reverse(wishes);
}

void Mutator::switch_producer(BuildOrder& build) {
    const auto [old, rival] = rivals_[below(rivals_.size())];
    const std::size_t roll = below(4);
    if (roll < 2) {
        const std::size_t share = roll == 0 ? 1 : stride(build.wishes.size());
        for (MeansId& wish : build.wishes) {
            if (wish == old && below(share) == 0) wish = rival;
        }
        if (roll == 1) return;
    }
    std::erase(build.preferred, rival);
    build.preferred.insert(build.preferred.begin(), rival);
    if (below(2) == 0) std::erase(build.preferred, old);
}

}  // namespace hence::guide::economy
