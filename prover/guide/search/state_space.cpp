#include "prover/guide/search/state_space.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

// For each fact, a guess at how often it holds: the share of the facts with its name that hold at first.
std::vector<float> likelihoods(const Task& task) {
    const auto name = [&](const FactInfo& info) {
        return info.fluent && info.fluent.head() ? info.fluent.head().id() : 0;
    };
    Map<std::uint32_t, std::pair<float, float>> shares;
    for (const FactInfo& info : task.facts) ++shares[name(info)].second;
    for (const Fact fact : task.initial) ++shares[name(task[fact])].first;
    std::vector<float> result;
    result.reserve(task.facts.size());
    for (const FactInfo& info : task.facts) {
        const auto [holding, all] = shares[name(info)];
        result.push_back((holding + 1) / (all + 1));
    }
    return result;
}

bool changes_quantity(const Operator& event) {
    bool found = false;
    for_each_change(event, [&](const Change& change) { found |= !change.updates.empty(); });
    return found;
}

bool is_plain(const Task& task) {
    const auto plain = [&](const Operator& event) {
        return event.conditional.empty() && event.precondition.comparisons.empty() && task[event.cost].op == Op::number;
    };
    return task.rules.empty() && task.goal.comparisons.empty() && !task.metric &&
           std::ranges::all_of(task.operators, plain);
}

}  // namespace

StateSpace::StateSpace(const Task& task, Budget& budget)
    : task_(task),
      budget_(budget),
      counts_(std::ranges::any_of(task.operators, changes_quantity)),
      plain_(!counts_ && is_plain(task)),
      places_(task.facts.size()) {
    budget.spend(task.facts.size() + task.operators.size() + task.rules.size());
    lay_out();
    file_operators();
    if (!task.rules.empty()) file_rules();
    scratch_.resize(width_);
}

void StateSpace::lay_out() {
    members_ = Lists<Fact>(task_.group_count, [&](const auto& put) {
        for (std::size_t i = 0; i < task_.facts.size(); ++i) {
            if (task_.facts[i].group != Group::none) put(index(task_.facts[i].group), static_cast<Fact>(i));
        }
    });
    loose_.reserve(task_.facts.size() - members_.item_count());
    for (std::size_t i = 0; i < task_.facts.size(); ++i) {
        if (task_.facts[i].group != Group::none) continue;
        const Word bit = Word{1} << loose_.size() % word_bits;
        places_[i] = {static_cast<std::uint32_t>(loose_.size() / word_bits), bit, bit};
        loose_.push_back(static_cast<Fact>(i));
    }
    width_ = (loose_.size() + word_bits - 1) / word_bits;
    std::size_t used = word_bits;
    for (std::size_t group = 0; group < task_.group_count; ++group) {
        const std::size_t bits = std::bit_width(members_[group].size() | 1);
        if (used + bits > word_bits) std::tie(width_, used) = std::pair(width_ + 1, 0);
        Place place{static_cast<std::uint32_t>(width_ - 1), ((Word{1} << bits) - 1) << used, 0};
        fields_.push_back(place);
        for (const Fact fact : members_[group]) {
            place.bits += Word{1} << used;
            places_[index(fact)] = place;
        }
        used += bits;
    }
    first_quantity_ = width_;
    width_ = std::max<std::size_t>(1, width_ + task_.quantities.size());
}

// Each operator is filed under its rarest precondition, so that few are looked at in vain.
void StateSpace::file_operators() {
    const std::vector<float> likelihood = likelihoods(task_);
    const auto rarer = [&](Fact a, Fact b) { return likelihood[index(a)] < likelihood[index(b)]; };
    std::vector<std::pair<Fact, Fact>> keys;
    keys.reserve(task_.operators.size());
    for (const Operator& event : task_.operators) {
        const Slice<Fact> required = event.precondition.required;
        Fact first = required.empty() ? static_cast<Fact>(task_.facts.size()) : required[0];
        Fact second = first;
        for (std::size_t i = 1; i < required.size(); ++i) {
            if (second == first || rarer(required[i], second)) second = required[i];
            if (rarer(second, first)) std::swap(first, second);
        }
        keys.emplace_back(first, second);
    }
    filed_ = Lists<Filed>(task_.facts.size() + 1, [&](const auto& put) {
        for (std::size_t i = 0; i < keys.size(); ++i)
            put(index(keys[i].first), {static_cast<OperatorId>(i), keys[i].second});
    });
}

void StateSpace::file_rules() {
    rules_waiting_ = Lists<std::uint32_t>(task_.facts.size() + 1, [&](const auto& put) {
        for (std::uint32_t rule = 0; rule < task_.rules.size(); ++rule) {
            for (const Fact fact : task_.rules[rule].body.required) put(index(fact), rule);
            if (task_.rules[rule].body.required.empty()) put(task_.facts.size(), rule);
        }
    });
    basic_bits_.assign(width_, ~Word{0});
    for (const DerivedRule& rule : task_.rules) {
        basic_bits_[places_[index(rule.head)].word] &= ~places_[index(rule.head)].mask;
        rule_sizes_.push_back(static_cast<std::uint32_t>(std::max<std::size_t>(1, rule.body.required.size())));
        if (rule.stratum >= rules_ready_.size()) rules_ready_.resize(rule.stratum + 1);
    }
    const auto is_derived = [&](Fact fact) {
        return (basic_bits_[places_[index(fact)].word] & places_[index(fact)].mask) == 0;
    };
    operators_read_rules_ = std::ranges::any_of(task_.operators, [&](const Operator& event) {
        return !event.conditional.empty() || std::ranges::any_of(event.precondition.required, is_derived) ||
               std::ranges::any_of(event.precondition.forbidden, is_derived);
    });
}

StateBuffer StateSpace::pack(std::span<const Fact> facts) {
    StateBuffer state(width_);
    for (const Fact fact : facts) set(state.data(), fact);
    for (std::size_t i = 0; i < task_.quantities.size(); ++i) {
        if (const auto& initial = task_.quantities[i].initial) state[first_quantity_ + i] = encode(*initial);
    }
    if (!task_.rules.empty()) derive(state.data());
    return state;
}

bool StateSpace::meets_rest(State state, const Condition& condition) const {
    return std::ranges::none_of(condition.forbidden, [&](Fact fact) { return holds(state, fact); }) &&
           std::ranges::all_of(condition.comparisons, [&](const Comparison& part) { return holds(state, part); });
}

bool StateSpace::holds(State state, const Comparison& comparison) const {
    const auto left = value(state, comparison.left);
    const auto right = value(state, comparison.right);
    return left && right && compare(comparison.relation, *left, *right);
}

std::optional<Rational> StateSpace::value(State state, Quantity quantity) const {
    const Word code = state[first_quantity_ + index(quantity)];
    return code == 0 ? std::nullopt : std::optional(numbers_[code - 1]);
}

std::optional<Rational> StateSpace::value(State state, Expression expression) const {
    const ExpressionNode& node = task_[expression];
    if (node.op == Op::number) return node.number;
    if (node.op == Op::value) return value(state, node.quantity);
    if (!is_arithmetic(node.op)) return node.op == Op::clock ? task_.now : Rational();
    const auto left = value(state, node.left);
    const auto right = value(state, node.right);
    return left && right ? calculate(node.op, *left, *right) : std::nullopt;
}

Word StateSpace::encode(const Rational& number) {
    const auto [entry, fresh] = number_codes_.try_emplace(number, static_cast<Word>(numbers_.size() + 1));
    if (fresh) {
        numbers_.push_back(number);
        budget_.allocate(4 * sizeof(Rational));
    }
    return entry->second;
}

void StateSpace::assign(Word* state, Quantity quantity, const Rational& number) {
    state[first_quantity_ + index(quantity)] = encode(number);
    if (!task_.rules.empty()) derive(state);
}

void StateSpace::applicable(State state, Path& found) const {
    found.clear();
    std::size_t work = 0;
    const auto consider = [&](OperatorId id) {
        work += 4;
        if (holds(state, task_[id].precondition)) found.push_back(id);
    };
    for (const Filed& entry : filed_[task_.facts.size()]) consider(entry.id);
    for_each_fact(state, [&](Fact fact) {
        work += 2 + filed_[index(fact)].size();
        for (const Filed& entry : filed_[index(fact)]) {
            if (holds(state, entry.second)) consider(entry.id);
        }
    });
    budget_.spend(1 + work / 16);
}

void StateSpace::remove(Word* state, Slice<Fact> facts) const {
    for (const Fact fact : facts) {
        if (holds(state, fact)) state[places_[index(fact)].word] &= ~places_[index(fact)].mask;
    }
}

bool StateSpace::update(const Change& change, State from, Word* to) {
    for (const Update& part : change.updates) {
        budget_.spend(2);
        std::optional<Rational> amount = value(from, part.amount);
        if (amount && part.kind == Update::Kind::increase) {
            const auto before = value(to, part.quantity);
            amount = before ? std::optional(*before + *amount) : std::nullopt;
        }
        if (!amount) return false;
        to[first_quantity_ + index(part.quantity)] = encode(*amount);
    }
    return true;
}

bool StateSpace::apply_basic(const Operator& taken, State from, Word* to) {
    std::copy_n(from, width_, to);
    remove(to, taken.change.deletes);
    if (!taken.change.updates.empty() && !update(taken.change, from, to)) return false;
    if (!taken.conditional.empty()) {
        budget_.spend(taken.conditional.size() / 4);
        SmallVector<const Change*, 16> fired;
        for (const ConditionalChange& conditional : taken.conditional) {
            if (!holds(from, conditional.condition)) continue;
            remove(to, conditional.change.deletes);
            if (!update(conditional.change, from, to)) return false;
            fired.push_back(&conditional.change);
        }
        for (const Change* change : fired) {
            for (const Fact fact : change->adds) set(to, fact);
        }
    }
    for (const Fact fact : taken.change.adds) set(to, fact);
    return true;
}

bool StateSpace::apply(const Operator& taken, State from, Word* to) {
    if (!apply_basic(taken, from, to)) return false;
    if (!task_.rules.empty()) derive(to);
    return true;
}

bool StateSpace::hurry(StateBuffer& state, OperatorId id) {
    if (operators_read_rules_) return advance(state, id);
    if (!holds(state.data(), task_[id].precondition) || !apply_basic(task_[id], state.data(), scratch_.data()))
        return false;
    state.swap(scratch_);
    return true;
}

bool StateSpace::advance(StateBuffer& state, OperatorId id) {
    if (!holds(state.data(), task_[id].precondition) || !apply(task_[id], state.data(), scratch_.data())) return false;
    state.swap(scratch_);
    return true;
}

void StateSpace::derive(Word* state) {
    for (std::size_t word = 0; word < width_; ++word) state[word] &= basic_bits_[word];
    rule_missing_ = rule_sizes_;
    std::size_t work = rule_sizes_.size() / 8;
    const auto announce = [&](std::size_t key) {
        work += 2 + rules_waiting_[key].size();
        for (const std::uint32_t rule : rules_waiting_[key]) {
            if (--rule_missing_[rule] == 0) rules_ready_[task_.rules[rule].stratum].push_back(rule);
        }
    };
    announce(task_.facts.size());
    for_each_fact(state, [&](Fact fact) { announce(index(fact)); });
    for (std::vector<std::uint32_t>& ready : rules_ready_) {
        while (!ready.empty()) {
            const DerivedRule& rule = task_.rules[ready.back()];
            ready.pop_back();
            if (holds(state, rule.head) || !meets_rest(state, rule.body)) continue;
            set(state, rule.head);
            announce(index(rule.head));
        }
    }
    budget_.spend(work / 8);
}

}  // namespace hence::guide
