#include <algorithm>
#include <random>
#include <utility>

#include "tests/oracle/model.hpp"

namespace oracle {
namespace {

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed), has_numbers_(chance(45)), has_holders_(chance(55)) {}

    Model model() {
        model_.is_closed = chance(35);
        has_holders_ = has_holders_ && !model_.is_closed;
        const bool is_timed = chance(15);
        has_cases_ = !is_timed && chance(35);
        if (chance(20)) {
            model_.armed = conjunction(1, false);
            model_.armed_by_definition = model_.is_closed || chance(50);
        }
        if (chance(8)) model_.forbidden = Expr{Kind::all, 0, {test(flag(), true), test(flag(), true)}};
        for (int count = pick(2, 5); count-- > 0;) model_.actions.push_back(action(is_timed));
        model_.goal = goal();
        if (has_cases_ && chance(60)) add_fork();
        if (is_timed) model_.deadline = pick(2, 9);
        if (is_timed && chance(50)) model_.dated = {pick(1, 6), pick(0, 2), pick(0, 1)};
        set_initial_values();
        if (has_cases_) add_uncertainty();
        return model_;
    }

private:
    int pick(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
    bool chance(int percent) { return pick(0, 99) < percent; }

    static Expr fluent(Family family, Expr argument) {
        return {Kind::fluent, static_cast<int>(family), {std::move(argument)}};
    }
    Expr named() { return {Kind::object, pick(0, objects - 2)}; }
    Expr flag() { return fluent(Family::flag, named()); }
    Expr holder() { return fluent(Family::holder, {Kind::object, pick(0, 1)}); }

    Expr object() {
        if (has_each_ && chance(70)) return {Kind::each};
        if (has_parameter_ && chance(65)) return {Kind::parameter};
        return has_holders_ && chance(20) ? holder() : named();
    }

    Expr quantity() {
        return chance(50) ? fluent(Family::count, {Kind::object, pick(0, 1)})
                          : fluent(Family::cash, chance(50) ? Expr{Kind::object, 0} : object());
    }
    Expr boolean() { return chance(55) ? flag() : fluent(Family::mark, object()); }

    Expr test(Expr subject, bool truth) {
        Expr holds{Kind::equal, 0, {subject, {Kind::truth, 1}}};
        if (truth) return holds;
        return model_.is_closed || chance(50) ? Expr{Kind::negation, 0, {holds}}
                                              : Expr{Kind::equal, 0, {std::move(subject), {Kind::truth, 0}}};
    }

    Expr literal(bool may_be_derived) {
        if (has_numbers_ && chance(30)) {
            const Expr bound = chance(70) ? Expr{Kind::number, pick(0, 5)} : quantity();
            return chance(75) ? Expr{Kind::at_least, 0, {quantity(), bound}}
                              : Expr{Kind::at_least, 0, {bound, quantity()}};
        }
        if (has_holders_ && chance(30)) {
            const Expr same{Kind::equal, 0, {holder(), object()}};
            return chance(80) ? same : Expr{Kind::negation, 0, {same}};
        }
        if (chance(8)) return fluent(Family::friendly, object());
        if (may_be_derived && model_.armed && chance(30))
            return test(fluent(Family::armed, {Kind::object, 0}), !model_.armed_by_definition || chance(60));
        return test(boolean(), chance(70));
    }

    Expr conjunction(int least, bool may_be_derived = true) {
        Expr all;
        for (int count = pick(least, 2); count-- > 0;) {
            all.args.push_back(chance(10) ? Expr{Kind::any, 0, {literal(may_be_derived), literal(may_be_derived)}}
                                          : literal(may_be_derived));
        }
        return all;
    }

    Assignment assignment() {
        if (has_numbers_ && chance(35)) {
            const Expr target = quantity();
            const Expr amount = chance(85) ? Expr{Kind::number, pick(-2, 3)} : quantity();
            return {target, chance(80) ? Expr{Kind::sum, 0, {target, amount}} : amount};
        }
        if (has_holders_ && chance(25)) return {holder(), object()};
        return {boolean(), {Kind::truth, chance(70)}};
    }

    Action action(bool is_timed) {
        Action made{
            .has_parameter = chance(45), .cost = chance(80) ? 1 : pick(2, 4), .duration = is_timed ? pick(1, 3) : 0};
        has_parameter_ = made.has_parameter;
        made.takes_only_named = made.has_parameter && (model_.is_closed || chance(30));
        if (made.takes_only_named || chance(40)) made.precondition = conjunction(0);
        bool is_chancy = false;
        for (int count = chance(60) ? 1 : pick(2, 3); count-- > 0;) {
            has_each_ = made.precondition && chance(12);
            Law& law = made.laws.emplace_back();
            if (!made.precondition || made.laws.size() > 1) law.condition = conjunction(0);
            if (has_holders_ && made.laws.size() == 1 && !has_each_ && chance(35)) law.senses = holder();
            for (int effects = law.senses ? pick(0, 1) : pick(1, 2); effects-- > 0;)
                law.effects.push_back(assignment());
            if (!has_cases_ || has_each_ || law.senses) continue;
            if (made.laws.size() == 1 && chance(30)) law.observes = boolean();
            // One toss decides a step's outcome, so only one of its laws may leave anything to chance.
            if (chance(10) && !std::exchange(is_chancy, true)) law.otherwise = assignment();
        }
        has_parameter_ = has_each_ = false;
        return made;
    }

    // Mostly what some action brings about, so that there is often a plan.
    Expr goal() {
        Expr all = conjunction(0);
        for (int count = pick(1, 2); count-- > 0;) {
            last_wanted_ = pick(0, static_cast<int>(model_.actions.size()) - 1);
            const Action& action = model_.actions[last_wanted_];
            if (action.laws[0].effects.empty()) continue;
            Assignment effect = action.laws[0].effects[0];
            Expr& subject = effect.fluent.args[0];
            if (subject.kind == Kind::parameter || subject.kind == Kind::each)
                subject = has_holders_ && chance(50) ? holder() : named();
            if (effect.value.kind == Kind::truth) all.args.push_back(test(effect.fluent, effect.value.value != 0));
            if (effect.value.kind == Kind::sum)
                all.args.push_back({Kind::at_least, 0, {effect.fluent, {Kind::number, pick(2, 7)}}});
        }
        if (all.args.size() > 2) all.args.erase(all.args.begin());
        return all;
    }

    // Two actions come to do the same on opposite conditions, so that a plan may have to find out which holds.
    void add_fork() {
        const Expr subject = fork_.emplace(fluent(chance(50) ? Family::flag : Family::mark, named()));
        Action& original = model_.actions[last_wanted_];
        const Expr holds = test(subject, true);
        if (!model_.goal.args.empty() && chance(70)) model_.goal.args = {Expr(model_.goal.args.back())};
        Action twin = original;
        for (Action* each : {&original, &twin})
            (each->precondition ? *each->precondition : each->laws[0].condition)
                .args.push_back(each == &twin ? holds : Expr{Kind::negation, 0, {holds}});
        model_.actions.push_back(twin);
        if (chance(85))
            model_.actions.push_back(
                {.laws = {{.condition = chance(30) ? conjunction(1) : Expr(), .observes = subject}}});
    }

    // In an open world, a fluent that is not true need not be false.
    std::vector<int> unknown_truth() const { return model_.is_closed ? std::vector{0, 1} : std::vector{0, 1, 2}; }

    void add_uncertainty() {
        const Expr first = fork_.value_or(flag()), second = fluent(Family::mark, named());
        for (const Expr& unknown : {first, second})
            model_.initial[slot(static_cast<Family>(unknown.value), unknown.args[0].value)] = unknown_truth();
        if (chance(40)) model_.premise = Expr{Kind::any, 0, {test(first, chance(70)), test(second, chance(70))}};
    }

    void set_initial_values() {
        int unknowns = model_.is_closed ? 0 : pick(0, 3);
        for (const Family family :
             {Family::holder, Family::flag, Family::count, Family::mark, Family::cash, Family::friendly}) {
            const bool is_numeric = family == Family::count || family == Family::cash;
            const bool is_used = is_numeric ? has_numbers_ : family != Family::holder || has_holders_;
            for (int object = 0; object < objects; ++object) {
                const int known = family == Family::holder ? pick(0, objects - 2)
                                  : is_numeric             ? pick(0, 4)
                                                           : chance(35);
                std::vector<int>& values = model_.initial[slot(family, object)] = {known};
                if (object == objects - 1) {
                    values = {0};
                    if (has_holders_ && family == Family::friendly) values = {0, 1};
                    if (has_holders_ && family == Family::mark) values = unknown_truth();
                    if (has_holders_ && family == Family::cash && is_used) values = {-50, 50};
                } else if (is_used && unknowns > 0 && chance(family == Family::holder ? 60 : 20)) {
                    --unknowns;
                    values = family == Family::holder     ? std::vector{0, 1, 2, 3}
                             : is_numeric                 ? std::vector{known, known + 1, known + 2}
                             : family == Family::friendly ? std::vector{0, 1}
                                                          : unknown_truth();
                }
            }
        }
    }

    std::mt19937 random_;
    bool has_numbers_, has_holders_;
    bool has_parameter_ = false, has_each_ = false, has_cases_ = false;
    int last_wanted_ = 0;  // an action that gives a part of the goal
    std::optional<Expr> fork_;
    Model model_;
};

// Adds a copy of the model without each item of the list that `list_of` picks out.
template <class ListOf>
void drop_each(const Model& model, std::vector<Model>& found, std::size_t keep, const ListOf& list_of) {
    Model copy = model;
    for (std::size_t i = 0, size = list_of(copy).size(); i < size && size > keep; ++i, copy = model) {
        list_of(copy).erase(list_of(copy).begin() + static_cast<std::ptrdiff_t>(i));
        found.push_back(copy);
    }
}

}  // namespace

bool mentions(const Expr& expr, Kind kind) {
    return expr.kind == kind || std::ranges::any_of(expr.args, [&](const Expr& arg) { return mentions(arg, kind); });
}

Model generate(unsigned seed) { return Generator(seed).model(); }

std::vector<Model> smaller(const Model& model) {
    std::vector<Model> found;
    drop_each(model, found, 0, [](Model& copy) -> auto& { return copy.actions; });
    drop_each(model, found, 0, [](Model& copy) -> auto& { return copy.goal.args; });
    for (std::size_t a = 0; a < model.actions.size(); ++a) {
        drop_each(model, found, 1, [&](Model& copy) -> auto& { return copy.actions[a].laws; });
        if (model.actions[a].precondition)
            drop_each(model, found, 0, [&](Model& copy) -> auto& { return copy.actions[a].precondition->args; });
        for (std::size_t l = 0; l < model.actions[a].laws.size(); ++l) {
            drop_each(model, found, model.actions[a].laws[l].senses || model.actions[a].laws[l].observes ? 0 : 1,
                      [&](Model& copy) -> auto& { return copy.actions[a].laws[l].effects; });
            drop_each(model, found, 0, [&](Model& copy) -> auto& { return copy.actions[a].laws[l].condition.args; });
        }
    }
    for (std::size_t i = 0; i < model.initial.size(); ++i) {
        if (model.initial[i].size() > 1 && i % objects != objects - 1) found.emplace_back(model).initial[i].resize(1);
    }
    if (model.forbidden) found.emplace_back(model).forbidden.reset();
    if (model.premise) found.emplace_back(model).premise.reset();
    if (model.dated) found.emplace_back(model).dated.reset();
    return found;
}

}  // namespace oracle
