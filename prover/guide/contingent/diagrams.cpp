#include "prover/guide/contingent/diagrams.hpp"

#include <algorithm>

namespace hence::guide::contingent {
namespace {

constexpr Variable past_all = UINT32_MAX;

std::size_t mix(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    return static_cast<std::size_t>((a * 0x9E3779B97F4A7C15 + b * 0xC2B2AE3D27D4EB4F + c * 0x165667B19E3779F9) >> 32);
}

}  // namespace

Diagrams::Diagrams(Budget& budget)
    : budget_(budget),
      nodes_{{past_all, Diagram::never, Diagram::never}, {past_all, Diagram::always, Diagram::always}},
      shares_{0, 1} {
    grow();
}

void Diagrams::grow() {
    const std::size_t slots = std::max<std::size_t>(256, 4 * table_.size());
    budget_.allocate(static_cast<std::ptrdiff_t>((slots - table_.size()) * (sizeof(Node) + sizeof(Memo) / 2)));
    table_.assign(slots, Diagram::never);
    memos_.assign(slots / 2, {});
    for (std::size_t i = 2; i < nodes_.size(); ++i) {
        std::size_t slot = mix(nodes_[i].variable, index(nodes_[i].low), index(nodes_[i].high)) & (slots - 1);
        while (table_[slot] != Diagram::never) slot = (slot + 1) & (slots - 1);
        table_[slot] = static_cast<Diagram>(i);
    }
}

Diagram Diagrams::make(Variable variable, Diagram low, Diagram high) {
    if (low == high) return low;
    if (2 * nodes_.size() > table_.size()) grow();
    const std::size_t mask = table_.size() - 1;
    std::size_t slot = mix(variable, index(low), index(high)) & mask;
    for (; table_[slot] != Diagram::never; slot = (slot + 1) & mask) {
        const Node& node = nodes_[index(table_[slot])];
        if (node.variable == variable && node.low == low && node.high == high) return table_[slot];
    }
    nodes_.push_back({variable, low, high});
    return table_[slot] = static_cast<Diagram>(nodes_.size() - 1);
}

Diagrams::Node Diagrams::split(Diagram set, Variable variable) const {
    const Node node = (*this)[set];
    return node.variable == variable ? node : Node{variable, set, set};
}

Diagrams::Memo& Diagrams::memo(Diagram first, Diagram second, std::uint32_t third) {
    return memos_[mix(index(first), index(second), third) & (memos_.size() - 1)];
}

// `first` is no constant, so a blank memo never matches.
template <class Work>
Diagram Diagrams::memoised(Diagram first, Diagram second, std::uint32_t third, const Work& work) {
    const Memo earlier = memo(first, second, third);
    if (earlier.first == first && earlier.second == second && earlier.third == third) return earlier.result;
    budget_.spend();
    const Diagram result = work();
    memo(first, second, third) = {first, second, third, result};
    return result;
}

Diagram Diagrams::of(Literal literal) { return all_of({&literal, 1}); }

Diagram Diagrams::all_of(std::span<const Literal> literals) {
    Diagram set = Diagram::always;
    for (std::size_t i = literals.size(); i-- > 0;) {
        const auto [variable, positive] = literals[i];
        set = positive ? make(variable, Diagram::never, set) : make(variable, set, Diagram::never);
    }
    return set;
}

Diagram Diagrams::choose(Diagram test, Diagram then, Diagram otherwise) {
    if (is_constant(test)) return test == Diagram::always ? then : otherwise;
    if (then == test) then = Diagram::always;
    if (otherwise == test) otherwise = Diagram::never;
    if (then == otherwise) return then;
    if (then == Diagram::always && otherwise == Diagram::never) return test;
    return memoised(test, then, static_cast<std::uint32_t>(otherwise), [&] {
        const Variable top = std::min({(*this)[test].variable, (*this)[then].variable, (*this)[otherwise].variable});
        const Node a = split(test, top), b = split(then, top), c = split(otherwise, top);
        const Diagram low = choose(a.low, b.low, c.low);
        return make(top, low, choose(a.high, b.high, c.high));
    });
}

bool Diagrams::entails(Diagram a, Diagram b) {
    if (a == Diagram::never || b == Diagram::always || a == b) return true;
    if (a == Diagram::always || b == Diagram::never) return false;
    return Diagram::always == memoised(a, b, index(Operation::entails), [&] {
               const Variable top = std::min((*this)[a].variable, (*this)[b].variable);
               const Node left = split(a, top), right = split(b, top);
               return entails(left.high, right.high) && entails(left.low, right.low) ? Diagram::always : Diagram::never;
           });
}

Diagram Diagrams::quantify(Diagram set, Diagram variables, Operation operation) {
    if (is_constant(set)) return set;
    const Node node = (*this)[set];
    while ((*this)[variables].variable < node.variable) variables = (*this)[variables].high;
    if (variables == Diagram::always) return operation == Operation::forget ? set : Diagram::always;
    return memoised(set, variables, static_cast<std::uint32_t>(operation), [&] {
        const bool goes = ((*this)[variables].variable == node.variable) == (operation == Operation::forget);
        const Diagram low = quantify(node.low, variables, operation), high = quantify(node.high, variables, operation);
        return goes ? either(low, high) : make(node.variable, low, high);
    });
}

// The nodes other than constants, each after those that it leads to.
std::vector<Diagram> Diagrams::reachable(Diagram set) {
    visited_.resize(nodes_.size());
    std::vector<Diagram> found;
    const auto visit = [&](this const auto& self, Diagram next) -> void {
        if (is_constant(next) || visited_[index(next)]) return;
        visited_[index(next)] = true;
        self((*this)[next].low);
        self((*this)[next].high);
        found.push_back(next);
    };
    visit(set);
    for (const Diagram node : found) visited_[index(node)] = false;
    budget_.spend(found.size());
    return found;
}

Diagram Diagrams::compose(Diagram set, const Map<Variable, Diagram>& replacements) {
    Map<Diagram, Diagram> images;
    const auto image = [&](Diagram node) {
        const auto found = images.find(node);
        return found == images.end() ? node : found->second;
    };
    for (const Diagram next : reachable(set)) {
        const Node node = (*this)[next];
        const Diagram low = image(node.low), high = image(node.high);
        const auto replaced = replacements.find(node.variable);
        if (replaced == replacements.end() && low == node.low && high == node.high) continue;
        images[next] = choose(replaced == replacements.end() ? of({node.variable, true}) : replaced->second, high, low);
    }
    return image(set);
}

double Diagrams::share(Diagram set) {
    // A node is made after those that it leads to.
    for (std::size_t i = shares_.size(); i <= index(set); ++i)
        shares_.push_back((shares_[index(nodes_[i].low)] + shares_[index(nodes_[i].high)]) / 2);
    return shares_[index(set)];
}

Literals Diagrams::support(Diagram set) {
    Literals found;
    for (const Diagram node : reachable(set)) found.push_back({(*this)[node].variable, true});
    std::ranges::sort(found, [](Literal a, Literal b) { return a.variable < b.variable; });
    const auto same = [](Literal a, Literal b) { return a.variable == b.variable; };
    found.erase(std::unique(found.begin(), found.end(), same), found.end());
    return found;
}

Assignment Diagrams::possible(Diagram set, std::size_t variables) {
    Assignment literals(2 * variables);
    // An edge leaves free the variables that it skips. This has, for each, the furthest that an edge skips from it.
    std::vector<std::size_t> skipped_until(variables + 1);
    const auto edge = [&](std::size_t from, Diagram to) {
        skipped_until[from] = std::max<std::size_t>(skipped_until[from], (*this)[to].variable);
    };
    edge(0, set);
    for (const Diagram next : reachable(set)) {
        const Node node = (*this)[next];
        for (const bool positive : {false, true}) {
            if ((positive ? node.high : node.low) == Diagram::never) continue;
            literals.set(2 * std::size_t{node.variable} + (positive ? 1 : 0));
            edge(node.variable + 1, positive ? node.high : node.low);
        }
    }
    for (std::size_t variable = 0, until = 0; variable < variables; ++variable) {
        until = std::max(until, skipped_until[variable]);
        if (variable < until) literals.set(2 * variable).set(2 * variable + 1);
    }
    return literals;
}

void Diagrams::move_into(Diagram set, Assignment& values) const {
    while (!is_constant(set)) {
        const Node node = (*this)[set];
        if ((values[node.variable] ? node.high : node.low) == Diagram::never) values.flip(node.variable);
        set = values[node.variable] ? node.high : node.low;
    }
}

std::vector<Literals> Diagrams::cover(Diagram least, Diagram most) {
    std::vector<Literals> cubes;
    Literals prefix;
    cover(least, most, prefix, cubes);
    return cubes;
}

// Minato and Morreale's recursion: first what needs the top variable one way or the other, and then the rest.
Diagram Diagrams::cover(Diagram least, Diagram most, Literals& prefix, std::vector<Literals>& cubes) {
    if (least == Diagram::never) return least;
    budget_.spend();
    if (most == Diagram::always) {
        budget_.allocate(sizeof(Literals));
        cubes.push_back(prefix);
        return most;
    }
    const Variable top = std::min((*this)[least].variable, (*this)[most].variable);
    const Node lower = split(least, top), upper = split(most, top);
    prefix.push_back({top, false});
    const Diagram low = cover(without(lower.low, upper.high), upper.low, prefix, cubes);
    prefix.back().positive = true;
    const Diagram high = cover(without(lower.high, upper.low), upper.high, prefix, cubes);
    prefix.pop_back();
    const Diagram left_low = without(lower.low, low), left = either(left_low, without(lower.high, high));
    const Diagram rest = left == Diagram::never ? left : cover(left, both(upper.low, upper.high), prefix, cubes);
    return either(make(top, low, high), rest);
}

}  // namespace hence::guide::contingent
