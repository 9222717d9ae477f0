#include "prover/guide/numeric/subgoals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::numeric {
namespace {

// Sums of decimals are off by far less than this, and amounts that matter are far more.
constexpr double tolerance = 1e-9;

// Needs that arise from needs, as a speed does from a position, are followed this far.
constexpr std::size_t max_need_depth = 2;

}  // namespace

class SubgoalBuilder {
public:
    SubgoalBuilder(Subgoals& built, Budget& budget)
        : built_(built), task_(built.task_), budget_(budget), denial_(task_.facts.size(), Need::none) {}

    void run() {
        list_sources();
        for (const Source& source : sources_) deny(source);
        deny({.conditions = {task_.goal, {}}});
        built_.first_inequality = task_.facts.size() + built_.denied.size();
        add_needs(task_.goal, built_.goal);
        for (Source& source : sources_) {
            budget_.spend(4);
            for (const Condition& condition : source.conditions) add_needs(condition, source.needs);
        }
        writers_ = {task_.quantities.size(), [&](const auto& put) {
                        for (std::uint32_t id = 0; id < sources_.size(); ++id) {
                            for (const Update& update : sources_[id].change.updates) put(index(update.quantity), id);
                        }
                    }};
        // This loop adds inequalities as it goes.
        for (std::size_t i = 0; i < forms_.size(); ++i) find_shifts(i);
        for (Source& source : sources_) add_ways(source);
        index_ways();
    }

private:
    // An operator's plain change, one of its conditional ones, or a rule.
    struct Source {
        OperatorId id = Subgoals::by_rule;
        std::array<Condition, 2> conditions;
        Change change;
        std::optional<Fact> head;
        bool conditional = false;
        SmallVector<Need, 8> needs;
        SmallVector<std::pair<Need, Shift>, 2> shifts;  // each with the further need that it has, if any
    };

    struct Form {
        std::optional<Linear> margin;
        std::size_t depth;
    };

    void list_sources() {
        sources_.reserve(task_.operators.size() + task_.rules.size());
        for (std::size_t i = 0; i < task_.operators.size(); ++i) {
            const Operator& event = task_.operators[i];
            const auto id = static_cast<OperatorId>(i);
            sources_.push_back({id, {event.precondition, {}}, event.change});
            for (const auto& [condition, change] : event.conditional) {
                sources_.push_back({id, {event.precondition, condition}, change, {}, true});
            }
        }
        for (const DerivedRule& rule : task_.rules) {
            sources_.push_back({.conditions = {rule.body, {}}, .head = rule.head});
            derived_.insert(rule.head);
        }
    }

    // No way makes a derived fact false, so that is taken to come free.
    void deny(const Source& source) {
        for (const Condition& condition : source.conditions) {
            for (const Fact fact : condition.forbidden) {
                if (denial_[index(fact)] != Need::none || derived_.contains(fact)) continue;
                denial_[index(fact)] = static_cast<Need>(task_.facts.size() + built_.denied.size());
                built_.denied.push_back(fact);
                if (task_[fact].group != Group::none) denied_in_[task_[fact].group].push_back(fact);
            }
        }
    }

    template <class Needs>
    void add_needs(const Condition& condition, Needs& needs) {
        for (const Fact fact : condition.required) needs.push_back(static_cast<Need>(fact));
        for (const Fact fact : condition.forbidden) {
            if (denial_[index(fact)] != Need::none) needs.push_back(denial_[index(fact)]);
        }
        for (const auto [relation, left, right] : condition.comparisons) {
            needs.push_back(inequality(left, right, relation == Op::less));
            if (relation == Op::equal) needs.push_back(inequality(right, left, false));
        }
    }

    Need inequality(Expression lesser, Expression greater, bool strict) {
        const auto [entry, added] = compared_.try_emplace({lesser, greater, strict});
        if (!added) return entry->second;
        if (const auto margin = margin_of(task_, {Op::at_most, lesser, greater})) {
            return entry->second = inequality(*margin, strict, 0);
        }
        built_.weights_.close();
        return entry->second = add({0, strict, false, lesser, greater}, {std::nullopt, 0});
    }

    Need inequality(const Linear& margin, bool strict, std::size_t depth) {
        std::vector<double> key{strict ? 1.0 : 0.0, margin.constant.to_double()};
        for (const auto& [quantity, weight] : margin.parts) {
            key.insert(key.end(), {static_cast<double>(index(quantity)), weight.to_double()});
        }
        const auto [entry, added] = linear_.try_emplace(std::move(key));
        if (!added) return entry->second;
        for (const auto& [quantity, weight] : margin.parts) built_.weights_.push({quantity, weight.to_double()});
        built_.weights_.close();
        return entry->second = add({margin.constant.to_double(), strict}, {margin, depth});
    }

    Need add(const Subgoals::Inequality& inequality, Form form) {
        built_.inequalities_.push_back(inequality);
        forms_.push_back(std::move(form));
        return static_cast<Need>(built_.need_count() - 1);
    }

    void find_shifts(std::size_t place) {
        const Form form = forms_[place];
        const Subgoals::Inequality inequality = built_.inequalities_[place];
        std::vector<std::uint32_t> writers;
        const auto add_writers = [&](Quantity quantity) { writers.append_range(writers_[index(quantity)]); };
        for (const auto& part : built_.weights_[place]) add_writers(part.quantity);
        if (!form.margin) for_each_quantity(task_, {Op::at_most, inequality.lesser, inequality.greater}, add_writers);
        sort_unique(writers);
        budget_.spend(1 + 4 * writers.size());
        const auto need = static_cast<Need>(built_.first_inequality + place);
        for (const std::uint32_t writer : writers) add_shift(sources_[writer], need, form, inequality.strict);
    }

    void add_shift(Source& source, Need need, const Form& form, bool strict) {
        const Shift measured{need, Shift::Kind::measured};
        if (!form.margin) return source.shifts.push_back({Need::none, measured});
        Linear gain;
        bool repeats = true;
        for (const Update& update : source.change.updates) {
            const Rational weight = form.margin->weight_of(update.quantity);
            if (weight == 0) continue;
            const std::optional<Linear> amount = linear_form(task_, update.amount);
            if (!amount) return source.shifts.push_back({Need::none, measured});
            gain.add(*amount, weight);
            if (update.kind == Update::Kind::increase) continue;
            gain.add({{{update.quantity, 1}}, 0}, -weight);
            repeats = repeats && amount->weight_of(update.quantity) != 0;
        }
        // To do an assignment twice is no use, so the inequality must hold after one.
        if (!repeats) gain.add(*form.margin, 1);
        if (gain.parts.empty() && repeats) {
            source.shifts.push_back({Need::none, {need, Shift::Kind::fixed, gain.constant.to_double()}});
        } else if (gain.parts.empty()) {
            if (strict ? gain.constant > 0 : gain.constant >= 0)
                source.shifts.push_back({Need::none, {need, Shift::Kind::outright}});
        } else if (form.depth == max_need_depth) {
            source.shifts.push_back({Need::none, measured});
        } else {
            const Need further = inequality(gain, repeats || strict, form.depth + 1);
            source.shifts.push_back({further, {need, repeats ? Shift::Kind::by_rate : Shift::Kind::outright}});
        }
    }

    void add_meets(const Source& source) {
        if (source.head) built_.meets.push(static_cast<Need>(*source.head));
        for (const Fact fact : source.change.deletes) {
            if (denial_[index(fact)] != Need::none) built_.meets.push(denial_[index(fact)]);
        }
        for (const Fact fact : source.change.adds) {
            built_.meets.push(static_cast<Need>(fact));
            const auto rivals = denied_in_.find(task_[fact].group);
            if (rivals == denied_in_.end()) continue;
            budget_.spend(rivals->second.size() / 4);
            for (const Fact rival : rivals->second) {
                if (rival != fact) built_.meets.push(denial_[index(rival)]);
            }
        }
    }

    void close_way(const Source& source, Need further) {
        for (const Need need : source.needs) {
            if (need != further) built_.needs.push(need);
        }
        if (further != Need::none) built_.needs.push(further);
        built_.operator_of.push_back(source.id);
        built_.needs.close();
        built_.meets.close();
        built_.gains.close();
    }

    // One way for all that the source does as it stands, and one for each further need.
    void add_ways(Source& source) {
        sort_unique(source.needs);
        std::ranges::stable_sort(source.shifts, [](const auto& a, const auto& b) { return a.first > b.first; });
        add_meets(source);
        Need current = Need::none;
        for (const auto& [further, shift] : source.shifts) {
            if (further != current) close_way(source, std::exchange(current, further));
            if (shift.kind != Shift::Kind::fixed || shift.amount > 0) built_.gains.push(shift);
            if (!source.conditional) sure_shifts_.emplace_back(source.id, shift);
        }
        close_way(source, current);
    }

    void index_ways() {
        const auto for_each_way = [&](const auto& visit) {
            for (std::size_t way = 0; way < built_.operator_of.size(); ++way) visit(way, static_cast<Way>(way));
        };
        built_.needed_by = {built_.need_count(), [&](const auto& put) {
                                for_each_way([&](std::size_t place, Way way) {
                                    for (const Need need : built_.needs[place]) put(index(need), way);
                                });
                            }};
        built_.met_by = {built_.need_count(), [&](const auto& put) {
                             for_each_way([&](std::size_t place, Way way) {
                                 for (const Need need : built_.meets[place]) put(index(need), way);
                                 for (const Shift& gain : built_.gains[place]) put(index(gain.need), way);
                             });
                         }};
        built_.shifts = {task_.operators.size(), [&](const auto& put) {
                             for (const auto& [id, shift] : sure_shifts_) put(index(id), shift);
                         }};
    }

    Subgoals& built_;
    const Task& task_;
    Budget& budget_;
    std::vector<Source> sources_;
    Set<Fact> derived_;
    std::vector<Need> denial_;
    Map<Group, std::vector<Fact>> denied_in_;
    Map<std::tuple<Expression, Expression, bool>, Need> compared_;
    Map<std::vector<double>, Need> linear_;
    std::vector<Form> forms_;
    Lists<std::uint32_t> writers_;
    std::vector<std::pair<OperatorId, Shift>> sure_shifts_;
};

Subgoals::Subgoals(const Task& task, Budget& budget) : task_(task) { SubgoalBuilder(*this, budget).run(); }

std::vector<int> Subgoals::preferences() const {
    std::vector<int> wants_more(task_.quantities.size());
    std::vector<int> wants_less(task_.quantities.size());
    const auto wants_both = [&](Quantity quantity) { wants_more[index(quantity)] = wants_less[index(quantity)] = 1; };
    for (std::size_t i = 0; i < inequalities_.size(); ++i) {
        const Inequality& tested = inequalities_[i];
        if (!tested.linear) for_each_quantity(task_, {Op::at_most, tested.lesser, tested.greater}, wants_both);
        for (const auto [quantity, weight] : weights_[i]) (weight > 0 ? wants_more : wants_less)[index(quantity)] = 1;
    }
    std::ranges::transform(wants_more, wants_less, wants_more.begin(), std::minus());
    return wants_more;
}

double Subgoals::evaluate(Expression expression, Values values) const {
    const ExpressionNode& node = task_[expression];
    if (node.op == Op::value) return values[index(node.quantity)];
    if (!is_arithmetic(node.op)) return node.number.to_double();
    const double left = evaluate(node.left, values);
    const double right = evaluate(node.right, values);
    switch (node.op) {
        case Op::add: return left + right;
        case Op::subtract: return left - right;
        case Op::multiply: return left * right;
        case Op::divide: return left / right;
        case Op::minimum: return std::min(left, right);
        default: return std::max(left, right);
    }
}

double Subgoals::margin(Need inequality, Values values) const {
    const std::size_t place = index(inequality) - first_inequality;
    const Inequality& tested = inequalities_[place];
    double sum = tested.linear ? tested.constant : evaluate(tested.greater, values) - evaluate(tested.lesser, values);
    for (const auto [quantity, weight] : weights_[place]) sum += weight * values[index(quantity)];
    return std::isnan(sum) ? -1 : sum + (tested.strict ? -tolerance : tolerance);
}

double Subgoals::margin_after(Need inequality, OperatorId id, Values values) const {
    trial_.assign(values.begin(), values.end());
    for_each_change(task_[id], [&](const Change& change) {
        for (const auto [kind, quantity, amount] : change.updates) {
            trial_[index(quantity)] =
                evaluate(amount, values) + (kind == Update::Kind::increase ? values[index(quantity)] : 0);
        }
    });
    return margin(inequality, trial_);
}

}  // namespace hence::guide::numeric
