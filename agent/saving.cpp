// An agent as text, and back. Everything is saved by name, and the plan as mere steps, which must be proved again.
// docs/agents.md gives the format.
#include <fmt/core.h>

#include <array>

#include "agent/mind.hpp"
#include "agent/reading.hpp"
#include "logic/print.hpp"
#include "logic/tal/formula_reader.hpp"

namespace hence::agent {
namespace {

constexpr std::int64_t save_version = 1;

class Saver {
public:
    explicit Saver(Commons& commons) : commons_(commons), terms_(commons.theory.shared_terms()) {}

    template <class... Fields>
    void record(std::string_view kind, const Fields&... fields) {
        text.append("(").append(kind);
        ((text += " " + field(fields)), ...);
        text += ")\n";
    }

    std::string text;

private:
    std::string field(const Phrase& phrase) {
        if (!phrase) return "()";
        const Term term = commons_.book.term(phrase, terms_);
        return term.is(Op::symbol) ? print(term) : print_exact(term);
    }
    static std::string field(const Rational& number) { return number.to_string(); }
    static std::string field(const std::optional<Rational>& number) { return number ? number->to_string() : "()"; }
    static std::string field(double number) { return exact(number).to_string(); }
    static std::string field(std::integral auto number) { return std::to_string(number); }

    Commons& commons_;
    Terms terms_;
};

// The effects of an order that could not be worked out again, since the game has already shown them.
std::vector<Statement> shown_writes(const Beliefs& beliefs, const Undertaking& undertaking) {
    if (undertaking.deed.duration || undertaking.consequences.writes.empty()) return {};
    const std::vector<Statement> again = Scene(beliefs).consequences(undertaking.deed, Phase::finish).writes;
    std::vector<Statement> shown;
    for (const Statement& write : undertaking.consequences.writes) {
        const auto other = std::ranges::find(again, write.subject, &Statement::subject);
        if (other != again.end() && other->value != write.value && write.value && write.value.is_identifier())
            shown.push_back(write);
    }
    return shown;
}

bool is_dated(const Phrase& what) {
    if (what.is(Op::value)) return what[0].is(Op::number) && what[1].is_identifier();
    if (!what.is(Op::occurs) || !what[1].is(Op::interval)) return false;
    const Phrase &from = what[1][0], &to = what[1][1];
    return from.is(Op::number) && to.is(Op::number) && from.number() < to.number() && what[0].is_identifier() &&
           what[2].is_identifier();
}

bool is_present_fluent(const Phrase& phrase) {
    return is_fluent(phrase) && phrase[0].is(Op::now) && phrase[1].is(Op::symbol) && phrase[1].is_identifier();
}

bool is_of_a_proof(const Phrase& phrase) {
    return phrase.has(Op::parameter) || phrase.has(Op::fresh) || phrase.has(Op::occurrence);
}

// Whether the phrase has one of the shapes that a Statement's subject may have.
bool is_subject(const Phrase& phrase) {
    if (is_fluent(phrase)) return is_present_fluent(phrase);
    if (is_happening(phrase)) return is_dated(phrase[0]) && phrase[1].is(Op::number) && phrase[1].number() >= 0;
    if (is_atom(phrase)) return phrase.is_identifier();
    return is_formula(phrase) && !phrase.has(Op::variable) && !phrase.has(Op::open) && !is_of_a_proof(phrase);
}

}  // namespace

std::string Mind::save() {
    keep_time();
    Saver saver(commons_);
    saver.record("hence-agent", save_version, beliefs_.persona.name, commons_.now, last_goal_, last_order_);
    for (const auto& [subject, held] : beliefs_.own()) {
        // What came from the lore will come from it again, as it then is.
        if (held.source != commons_.from_lore) saver.record("belief", subject, held.value, held.source, held.time);
    }
    for (const Phrase& formula : commons_.formulas) {
        if (!beliefs_.value(inward(formula))) saver.record("belief", inward(formula), Phrase(), Phrase(), commons_.now);
    }
    for (const Aim& aim : aims_) {
        saver.record("goal", index(aim.id), aim.objective->stated, aim.desire.priority, aim.desire.standing,
                     aim.setbacks);
        if (aim.favour) saver.record("favour", aim.favour->asker, aim.favour->action, aim.favour->accepted);
        for (const auto& [action, count, tried] : aim.failures) {
            saver.record("failure", action, count);
            for (const Phrase& attempt : tried) saver.record("tried", attempt);
        }
    }
    if (pursued_ != GoalId()) {
        const Draft draft = rest();
        saver.record("plan", index(pursued_), draft.end);
        if (course_ ? course_->lemma->is_hopeful || course_->lemma->branches : doubt_.empty())
            saver.record("tentative");
        for (const Step& step : draft.steps)
            saver.record("step", step.number, step.actor, step.action, step.start, step.duration);
    }
    for (const auto& [name, resource] : workers_) saver.record("worker", name, resource);
    for (const Undertaking& one : under_way_) {
        saver.record("order", index(one.id), index(one.goal), one.deed.actor, one.deed.action, one.planned,
                     one.deed.start, one.deed.duration);
        if (one.delay > 0) saver.record("delay", one.delay);
        for (const auto& [subject, before, after] : one.started) saver.record("started", subject, before.value, after);
        for (const Statement& write : shown_writes(beliefs_, one)) saver.record("shown", write.subject, write.value);
        for (const Phrase& worker : one.workers) saver.record("by", worker);
    }
    return std::move(saver.text);
}

class Restorer {
public:
    explicit Restorer(const std::shared_ptr<Scheduler>& scheduler)
        : scheduler_(scheduler), commons_(*scheduler->commons), terms_(commons_.theory.shared_terms()) {}

    std::unique_ptr<Mind> restore(const Source& source) {
        const std::vector<SExpr> forms = read_sexprs(source);
        if (forms.empty()) throw InputError({&source, 0}, "expected a saved agent");
        const SExpr& header = forms[0];
        if (!header.starts_with("hence-agent") || header.size() < 2) header.reject("a saved agent");
        if (number(header[1]) != save_version) header[1].reject(fmt::format("version {}", save_version));
        header.list_of(6, "(hence-agent VERSION NAME CLOCK GOALS ORDERS)");
        const Phrase name = identifier(header[2]);
        if (!name.is(Op::symbol) || name.size() > 0) header[2].reject("a name");
        mind_ = std::make_unique<Mind>(scheduler_, name);
        mind_->beliefs_.caught_up_to = past(header[3]);
        mind_->clock_seen_ = number(header[3]).to_double();
        mind_->last_goal_ = count(header[4]);
        mind_->last_order_ = count(header[5]);
        for (const SExpr& form : std::span(forms).subspan(1)) read(form);
        if (!mind_->beliefs_.is_consistent()) throw InputError(header.where, "the saved beliefs contradict each other");
        resume();
        return std::move(mind_);
    }

private:
    void read(const SExpr& form) {
        struct Record {
            std::string_view kind;
            std::size_t fields;
            void (Restorer::*read)(const SExpr&);
        };
        static constexpr auto records = std::to_array<Record>({
            {"belief", 4, &Restorer::read_belief},
            {"goal", 5, &Restorer::read_goal},
            {"favour", 3, &Restorer::read_favour},
            {"failure", 2, &Restorer::read_failure},
            {"tried", 1, &Restorer::read_tried},
            {"plan", 2, &Restorer::read_plan},
            {"tentative", 0, &Restorer::read_tentative},
            {"step", 5, &Restorer::read_step},
            {"worker", 2, &Restorer::read_worker},
            {"order", 7, &Restorer::read_order},
            {"delay", 1, &Restorer::read_delay},
            {"started", 3, &Restorer::read_started},
            {"shown", 2, &Restorer::read_shown},
            {"by", 1, &Restorer::read_by},
        });
        for (const Record& record : records) {
            if (form.starts_with(record.kind) && form.size() == record.fields + 1) return (this->*record.read)(form);
        }
        form.reject("a record of a saved agent");
    }

    void read_favour(const SExpr& form) {
        const Aim& aim = last(mind_->aims_, form);
        if (aim.desire.standing) throw InputError(form.where, "a favour cannot be a standing goal");
        favours_.emplace_back(aim.id, Aim::Favour{identifier(form[1]), action(form[2]), count(form[3]) > 0});
    }

    void read_failure(const SExpr& form) {
        last(mind_->aims_, form).failures.push_back({general(action(form[1])), static_cast<int>(count(form[2]))});
    }

    void read_tried(const SExpr& form) {
        last(last(mind_->aims_, form).failures, form).tried.push_back(action(form[1]));
    }

    void read_plan(const SExpr& form) {
        mind_->pursued_ = static_cast<GoalId>(count(form[1]));
        if (!mind_->find_aim(mind_->pursued_)) form[1].reject("the number of a goal");
        mind_->restored_ = Draft{{}, maybe_number(form[2])};
    }

    // The steps of a hopeful or a branching plan do not prove the goal by themselves.
    void read_tentative(const SExpr& /*form*/) { is_provable_ = false; }

    void read_step(const SExpr& form) {
        if (!mind_->restored_) form.reject("a plan before its steps");
        mind_->restored_->steps.push_back(
            {argument(form[2]), action(form[3]), count(form[1]), maybe_number(form[4]), duration(form[5])});
    }

    void read_worker(const SExpr& form) { mind_->workers_.push_back({identifier(form[1]), fluent(form[2])}); }

    void read_delay(const SExpr& form) { last(mind_->under_way_, form).delay = number(form[1]); }

    void read_started(const SExpr& form) {
        // Read apart, since GCC 12 destroys a nested aggregate twice if a later initialiser throws.
        const Held before{value(form[2])};
        last(mind_->under_way_, form).started.push_back({fluent(form[1]), before, value(form[3])});
    }

    // The steps begin with this order, so a proof of them would count its effect twice.
    void read_shown(const SExpr& form) {
        last(mind_->under_way_, form).consequences.writes.push_back({fluent(form[1]), identifier(form[2])});
        is_provable_ = false;
    }

    void read_by(const SExpr& form) { last(mind_->under_way_, form).workers.push_back(identifier(form[1])); }

    void read_belief(const SExpr& form) {
        const Phrase subject = required(form[1]), held = value(form[2]);
        if (!is_subject(subject)) form[1].reject("a fluent or a fact");
        const bool takes_any_value = is_fluent(subject) || (is_happening(subject) && subject[0].is(Op::value));
        if (held && !takes_any_value && held != commons_.truth && (held != commons_.falsity || !is_atom(subject)))
            form[2].reject("a truth value");
        // An edit may have given the fluent a definition.
        if (is_fluent(subject) && commons_.domain.derived.contains(subject[1].head().frozen())) return;
        if (is_formula(subject)) require_present(subject, form[1]);
        Changes ignored;
        mind_->beliefs_.put(subject, {held, value(form[3]), past(form[4]).to_double()}, ignored);
    }

    // Anything else would change the domain, which agents share.
    void require_present(const Phrase& formula, const SExpr& form) const {
        Theory slate = commons_.theory.branch_domain();
        slate.add(commons_.book.term(formula, slate.terms()), form.where);
        if (slate.ground().empty()) form.reject("a formula about the present");
    }

    void read_order(const SExpr& form) {
        const auto id = static_cast<OrderId>(count(form[1]));
        std::vector<Undertaking>& orders = mind_->under_way_;
        if (id == OrderId() || index(id) > mind_->last_order_ || std::ranges::contains(orders, id, &Undertaking::id))
            form[1].reject("a new order's number");
        const Deed deed{identifier(form[3]), action(form[4]), past(form[6]), duration(form[7])};
        if (deed.action.has(Op::fresh)) form[4].reject("an action without run-time values");
        orders.push_back({id, static_cast<GoalId>(count(form[2])), deed, action(form[5])});
    }

    void read_goal(const SExpr& form) {
        const Phrase goal = general(required(form[2]));
        if ((goal.op() < Op::equal && !goal.is(Op::symbol) && !goal.is_identifier()) || is_of_a_proof(goal))
            form[2].reject("a goal");
        const auto id = static_cast<GoalId>(count(form[1]));
        if (id == GoalId() || index(id) > mind_->last_goal_ || mind_->find_aim(id))
            form[1].reject("a new goal's number");
        mind_->aims_.push_back({id, objective_of(commons_, goal), {number(form[3]).to_double(), count(form[4]) > 0}});
        mind_->aims_.back().setbacks = static_cast<int>(count(form[5]));
    }

    // Orders under way go on, unless the theory no longer has them.
    void resume() {
        Mind& mind = *mind_;
        for (std::size_t i = mind.under_way_.size(); i-- > 0;) {
            Undertaking& one = mind.under_way_[i];
            const Action* known = commons_.domain.action_named(one.deed.action.head().frozen());
            const bool leads = i + 1 == mind.under_way_.size() && mind.restored_ && !mind.restored_->steps.empty();
            if (!known || known->durative != one.deed.duration.has_value() || (!known->durative && !leads)) {
                mind.call_off(one.id, "the theory has changed");
            } else if (!one.deed.action.has(Op::open)) {
                foresee(one);
            }
        }
        // Last, since an agent that is destroyed takes back its promises.
        for (auto& [goal, favour] : favours_) mind.aim(goal).favour = std::move(favour);
        if (is_provable_) mind.doubt("it has been restored");
        mind.wake();
    }

    void foresee(Undertaking& undertaking) {
        const std::vector<Statement> shown = std::move(undertaking.consequences.writes);
        mind_->foresee(undertaking);
        for (Statement& write : undertaking.consequences.writes) {
            const auto saved = std::ranges::find(shown, write.subject, &Statement::subject);
            if (saved != shown.end()) write.value = saved->value;
        }
    }

    template <class Item>
    static Item& last(std::vector<Item>& items, const SExpr& form) {
        if (items.empty()) form.reject("a record that this could belong to");
        return items.back();
    }

    static bool is_nothing(const SExpr& form) { return form.is_list() && form.size() == 0; }
    Phrase required(const SExpr& form) { return commons_.book.phrase(read_exact(terms_, form)); }
    Phrase general(const Phrase& phrase) {
        return commons_.book.phrase(with_variables(terms_, commons_.book.term(phrase, terms_)));
    }
    Phrase value(const SExpr& form) { return is_nothing(form) ? Phrase() : identifier(form); }

    Phrase identifier(const SExpr& form) {
        Phrase read = required(form);
        if (!read.is_identifier()) form.reject("a name, a number or a constructor over them");
        return read;
    }

    Phrase fluent(const SExpr& form) {
        Phrase read = required(form);
        if (!is_present_fluent(read)) form.reject("(value t-now FLUENT)");
        return read;
    }

    Phrase argument(const SExpr& form) {
        Phrase read = required(form);
        if (!is_argument(read)) form.reject("an action's argument");
        return read;
    }

    static bool is_argument(const Phrase& phrase) {
        if (phrase.is(Op::fresh)) return phrase.size() == 1 && phrase[0].is(Op::occurrence);
        return phrase.is_identifier() || phrase.is(Op::open) ||
               (phrase.is(Op::symbol) && std::ranges::all_of(phrase.args(), is_argument));
    }

    // An action may share its name with a built-in, so the name is read apart.
    Phrase action(const SExpr& form) {
        const SExpr& name = form.size() > 0 ? form[0] : form;
        std::vector<Phrase> args;
        for (const SExpr& item : form.size() > 0 ? form.from(1) : std::span<const SExpr>())
            args.push_back(argument(item));
        return commons_.book.make(Op::symbol, args, commons_.book.name(name.word("an action")));
    }

    static Rational number(const SExpr& form) {
        const std::optional<Rational> read = Rational::parse(form.text);
        if (!read || *read > largest_number || *read < -largest_number) form.reject("a number of a sensible size");
        return *read;
    }
    Rational past(const SExpr& form) const {
        if (number(form) > commons_.now) form.reject("a time no later than the crowd's clock; set that first");
        return number(form);
    }
    static std::optional<Rational> duration(const SExpr& form) {
        if (maybe_number(form).value_or(1) <= 0) form.reject("a duration");
        return maybe_number(form);
    }
    static std::optional<Rational> maybe_number(const SExpr& form) {
        return is_nothing(form) ? std::nullopt : std::optional(number(form));
    }
    static std::uint32_t count(const SExpr& form) {
        const std::int64_t read = number(form).to_integer().value_or(-1);
        if (read < 0 || read > std::numeric_limits<std::int32_t>::max()) form.reject("a count");
        return static_cast<std::uint32_t>(read);
    }

    const std::shared_ptr<Scheduler>& scheduler_;
    Commons& commons_;
    Terms terms_;
    std::unique_ptr<Mind> mind_;
    std::vector<std::pair<GoalId, Aim::Favour>> favours_;
    bool is_provable_ = true;  // if not, the agent plans afresh once the order under way is over
};

std::unique_ptr<Mind> Mind::restore(const std::shared_ptr<Scheduler>& scheduler, std::string_view saved) {
    return Restorer(scheduler).restore(Source("saved agent", std::string(saved)));
}

}  // namespace hence::agent
