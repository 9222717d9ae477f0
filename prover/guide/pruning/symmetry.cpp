#include "prover/guide/pruning/symmetry.hpp"

#include <algorithm>
#include <map>

#include "logic/bindings.hpp"

namespace hence::guide {

class Symmetry::Finder {
public:
    Finder(const Problem& problem) : problem_(problem), task_(problem.space.task()), image_(task_.facts.size()) {
        for (std::size_t i = 0; i < image_.size(); ++i) image_[i] = static_cast<Fact>(i);
        users_ = Lists<std::uint32_t>(image_.size(), [&](const auto& put) {
            for (std::uint32_t i = 0; i <= task_.operators.size(); ++i) {
                for (const Slice<Fact> facts : parts(i)) {
                    for (const Fact fact : facts) put(index(fact), i);
                }
            }
        });
        for (const Fact fact : image_) {
            const FactInfo& info = task_[fact];
            if (!info.fluent || info.group != Group::none || users_[index(fact)].empty()) continue;
            by_name_.emplace(name(fact, {}, {}), fact);
            for (const Term object : info.fluent.args()) {
                std::vector<Fact>& facts = mentions_[object];
                if (facts.empty() || facts.back() != fact) facts.push_back(fact);
            }
        }
    }

    // Each object is tried against the last of each class so far. Swaps of neighbours generate all of a class's.
    std::vector<Swap> run() {
        constexpr std::size_t max_classes = 12;
        std::vector<Swap> swaps;
        Map<std::pair<std::size_t, std::size_t>, std::vector<Term>> classes;
        for (const auto& [object, facts] : mentions_) {
            std::size_t uses = 0;
            for (const Fact fact : facts) uses += users_[index(fact)].size();
            std::vector<Term>& lasts = classes[{facts.size(), uses}];
            auto last = lasts.begin();
            Swap swap;
            while (last != lasts.end() && !(pair_facts(*last, object, swap) && preserves_task(swap))) ++last;
            if (last != lasts.end()) {
                swaps.push_back(std::move(swap));
                *last = object;
            } else if (lasts.size() < max_classes) {
                lasts.push_back(object);
            }
        }
        return swaps;
    }

private:
    using Key = std::vector<std::uint64_t>;

    // Of an operator, or of the goal, which is numbered after them.
    std::array<Slice<Fact>, 4> parts(std::size_t i) const {
        if (i == task_.operators.size()) return {problem_.goal.required, problem_.goal.forbidden, {}, {}};
        const Operator& event = task_.operators[i];
        return {event.precondition.required, event.precondition.forbidden, event.change.adds, event.change.deletes};
    }

    Key name(Fact fact, Term a, Term b) const {
        const FactInfo& info = task_[fact];
        Key key{index(info.fluent.op()), info.fluent.head() ? info.fluent.head().id() : 0,
                info.value ? info.value.id() : 0};
        for (const Term object : info.fluent.args()) key.push_back((object == a ? b : object == b ? a : object).id());
        return key;
    }

    bool pair_facts(Term a, Term b, Swap& swap) {
        swap.clear();
        for (const Fact fact : mentions_.at(a)) {
            problem_.space.budget().spend(3);
            const auto other = by_name_.find(name(fact, a, b));
            if (other == by_name_.end()) return false;
            swap.push_back(std::minmax({fact, other->second}));
        }
        sort_unique(swap);
        return true;
    }

    // All that tells an operator from another, with its facts renamed by `image_`.
    Key signature(std::size_t i) const {
        problem_.space.budget().spend(5);
        Key key;
        key.reserve(16);
        std::uint64_t part = 0;
        for (const Slice<Fact> facts : parts(i)) {
            for (const Fact fact : facts) key.push_back(part << 32 | index(image_[index(fact)]));
            ++part;
        }
        std::ranges::sort(key);
        key.push_back(i < task_.operators.size() ? index(task_.operators[i].cost) : UINT64_MAX);
        return key;
    }

    bool preserves_task(const Swap& swap) {
        for (std::size_t i = signatures_.empty() ? 0 : SIZE_MAX; i <= task_.operators.size(); ++i)
            signatures_.insert(signature(i));
        const auto trade = [&] {
            for (const auto& [a, b] : swap) std::swap(image_[index(a)], image_[index(b)]);
        };
        const auto has_image = [&](std::uint32_t i) { return signatures_.contains(signature(i)); };
        trade();
        const bool preserved = std::ranges::all_of(swap, [&](const auto& pair) {
            return std::ranges::all_of(users_[index(pair.first)], has_image) &&
                   std::ranges::all_of(users_[index(pair.second)], has_image);
        });
        trade();
        return preserved;
    }

    const Problem& problem_;
    const Task& task_;
    std::vector<Fact> image_;
    Lists<std::uint32_t> users_;
    Map<Key, Fact> by_name_;
    std::map<Term, std::vector<Fact>> mentions_;
    Set<Key> signatures_;
};

Symmetry::Symmetry(Problem& problem) : problem_(problem), swaps_(Finder(problem).run()) {}

void Symmetry::canonicalize(Word* state, std::vector<Fact>* origins) const {
    const StateSpace& space = problem_.space;
    const auto differs = [&](const auto& pair) {
        return space.holds(state, pair.first) != space.holds(state, pair.second);
    };
    for (std::size_t next = 0, settled = 0; settled < swaps_.size(); next = (next + 1) % swaps_.size(), ++settled) {
        const Swap& swap = swaps_[next];
        const auto first = std::ranges::find_if(swap, differs);
        space.budget().spend((first - swap.begin() + 8) / 12);
        if (first == swap.end() || space.holds(state, first->first)) continue;
        for (const auto& [a, b] : swap) {
            if (origins != nullptr) std::swap((*origins)[index(a)], (*origins)[index(b)]);
            if (!differs(std::pair(a, b))) continue;
            space.flip(state, a);
            space.flip(state, b);
        }
        settled = 0;
    }
}

Path Symmetry::restore(const Path& plan) const {
    if (swaps_.empty()) return plan;
    StateSpace& space = problem_.space;
    std::vector<Fact> origins(space.task().facts.size());
    for (std::size_t i = 0; i < origins.size(); ++i) origins[i] = static_cast<Fact>(i);
    StateBuffer real = problem_.start;
    StateBuffer canonical = real;
    StateBuffer reached = real;
    Path restored;
    Path applicable;
    for (const OperatorId step : plan) {
        canonicalize(canonical.data(), &origins);
        space.advance(canonical, step);
        std::vector<Fact> facts;
        space.for_each_fact(canonical.data(), [&](Fact fact) { facts.push_back(origins[index(fact)]); });
        const StateBuffer wanted = space.pack(facts);
        space.applicable(real.data(), applicable);
        restored.push_back(*std::ranges::find_if(applicable, [&](OperatorId id) {
            return space.task()[id].cost == space.task()[step].cost &&
                   space.apply(space.task()[id], real.data(), reached.data()) && reached == wanted;
        }));
        real = wanted;
    }
    return restored;
}

}  // namespace hence::guide
