#include "agent/scene.hpp"

#include "prover/narration/narrator.hpp"

namespace hence::agent {
namespace {

void set_write(std::vector<Statement>& writes, Statement write) {
    const auto earlier = std::ranges::find(writes, write.subject, &Statement::subject);
    if (earlier == writes.end()) {
        writes.push_back(std::move(write));
    } else if (write.value) {
        earlier->value = std::move(write.value);
    }
}

}  // namespace

// What a Reasoner needs to exist before it does. The backdrop is shared, and is lent a planner and a clock.
struct SceneSetting {
    SceneSetting(const Beliefs& beliefs, const Persona& view)
        : backdrop(beliefs.scenery(view)), asked(*backdrop, limit, beliefs.commons.arithmetic) {
        constexpr std::uint64_t most_work = 2'000'000;
        backdrop->planner = beliefs.commons.book.term(view.inner ? view.inner : beliefs.persona.inner, asked.terms);
        backdrop->now = beliefs.commons.now;
        limit.on_poll = [this] {
            if (limit.spent() > most_work) throw LimitReached("a condition is too hard to evaluate");
        };
    }

    std::shared_ptr<Theory> backdrop;
    Budget limit;
    Query asked;
};

class Scene::Onlooker : private SceneSetting, public narration::Reasoner {
public:
    Onlooker(const Beliefs& beliefs, const Persona& view)
        : SceneSetting(beliefs, view),
          Reasoner(asked, Proof::Claim::plan, false),
          beliefs_(beliefs),
          book_(beliefs.commons.book),
          view_(view) {
        try {
            for (const Phrase& formula : beliefs.formulas()) background.learn(writer.axiom(in(formula)));
        } catch (const narration::Contradiction&) {
            contradicted = true;
        }
        consulted.clear();
    }

    Term in(const Phrase& phrase) { return book_.term(view_.inward(book_, phrase), terms); }
    Phrase out(Term term) { return view_.outward(book_, book_.phrase(term)); }

    Term lookup(Term term) override {
        if (term.is(Op::clock)) return terms.number(deed_ && term[0].is(Op::start) ? deed_->start : theory.now);
        if (term.is(Op::duration)) return deed_ && deed_->duration ? terms.number(*deed_->duration) : Term();
        const Term present = presently(term);
        const bool is_primitive = present.is(Op::value) && present[0].is(Op::now) && present[1].is_identifier() &&
                                  !theory.domain().derived.contains(present[1].head());
        if (!is_primitive) return Reasoner::lookup(present);
        const Phrase subject = out(present);
        if (!std::ranges::contains(consulted, subject)) consulted.push_back(subject);
        if (const Phrase value = beliefs_.value(subject)) return in(value);
        if (present != term) return present;
        // The backdrop would take a closed fluent to be false, but the formulas may have settled it.
        const bool is_open =
            beliefs_.commons.is_closed(subject) && !std::ranges::contains(background.subjects(), present[1]);
        return is_open ? Term() : Reasoner::lookup(present);
    }

    bool known_at(Term /*time*/) override { return true; }

    TermList witnesses(Term variable, Term condition, const Bindings& bindings) override {
        TermList values = Reasoner::witnesses(variable, condition, bindings);
        for_each_part(condition, Op::value, [&](Term value) {
            if (!value[1].is(Op::symbol) || !contains(value[1], variable)) return;
            for (const Phrase& subject : beliefs_.subjects_named(book_.phrase(value[1].head()))) {
                Bindings matched;
                if (match(value[1], in(subject[1]), matched) && matched[variable]) values.push_back(matched[variable]);
            }
        });
        return values;
    }

    Term occurrence(const Deed& deed) {
        deed_ = &deed;
        return terms.make(Op::occurs, {in(deed.actor), terms.occurrence(0), in(deed.action)});
    }

    void add_write(const Event& event, const Write& write, Consequences& result) {
        if (!write.fluent.is_identifier()) return;
        const Firing& firing = event.firings[write.firing];
        const Term subject = terms.value(terms.now(), write.fluent);
        const Term value = write.value ? simplify_term(write.value, firing.bindings) : Term();
        const bool chosen = write.effect->kind == Effect::Kind::choose;
        if (chosen && firing.certain) {
            const bool is_new = last_choice_ != std::pair(write.effect, write.firing);
            if (is_new) result.choices.emplace_back(write.effect->formula.size());
            last_choice_ = {write.effect, write.firing};
            result.choices.back()[write.outcome].push_back({out(subject), out(value)});
        }
        if (firing.certain && !chosen) return set_write(result.writes, {out(subject), out(value)});
        if (!value || value != simplify_term(subject)) set_write(result.writes, {out(subject), {}});
    }

    void add_knowledge(const Firing& firing, const Effect& effect, Consequences& result) {
        const auto bound = [&](Term term) { return presently(substitute(terms, term, firing.bindings)); };
        const Term knower = simplify_term(effect.agent, firing.bindings);
        const bool is_actor = knower == firing.occurs[0];
        if (effect.kind == Effect::Kind::inform) {
            result.tellings.push_back({out(knower), out(with_named_arguments(bound(effect.value)))});
        } else if (effect.kind == Effect::Kind::observe && is_actor) {
            const Term seen = with_named_arguments(bound(effect.value));
            const bool is_flag = seen.is(Op::equal) && seen[0].is(Op::value) && seen[1].is(Op::truth);
            result.lessons.push_back({{}, out(is_flag ? seen[0] : seen)});
        } else if (effect.kind == Effect::Kind::sense && !is_actor) {
            const Term fluent = simplify_term(effect.fluent, firing.bindings);
            result.tellings.push_back({out(knower), out(terms.value(terms.now(), fluent))});
        } else if (is_actor && effect.value.is(Op::fresh)) {
            const Phrase fresh = out(bound(effect.value));
            auto lesson = std::ranges::find(result.lessons, fresh, &Consequences::Lesson::fresh);
            if (lesson == result.lessons.end()) lesson = result.lessons.insert(lesson, {fresh, {}});
            if (effect.kind == Effect::Kind::sense)
                lesson->subject = out(terms.value(terms.now(), simplify_term(effect.fluent, firing.bindings)));
        }
    }

    bool contradicted = false;
    std::vector<Phrase> consulted;

private:
    Term presently(Term term) {
        if (is_time_point(term.op())) return terms.now();
        if (term.is(Op::fresh) || (!term.has(Op::occurrence) && !term.has(Op::end))) return term;
        TermList args;
        for (const Term arg : term.args()) args.push_back(presently(arg));
        return terms.with_args(term, args);
    }

    // A formula about the same fluents, with their arguments worked out.
    Term with_named_arguments(Term formula) {
        for_each_part(formula, Op::value, [&](Term value) {
            formula = replace(terms, formula, value, terms.value(value[0], simplify_term(value[1])));
        });
        return formula;
    }

    const Beliefs& beliefs_;
    Phrasebook& book_;
    Persona view_;
    const Deed* deed_ = nullptr;
    std::pair<const Effect*, std::uint32_t> last_choice_;
};

Scene::Scene(const Beliefs& beliefs, const Persona& view) : onlooker_(std::make_unique<Onlooker>(beliefs, view)) {}
Scene::~Scene() = default;

const std::vector<Phrase>& Scene::consulted() const { return onlooker_->consulted; }

bool Scene::is_consistent() {
    try {
        onlooker_->background.require_satisfiable();
    } catch (const narration::Contradiction&) {
        return false;
    }
    return !onlooker_->contradicted;
}

std::optional<bool> Scene::holds(const Phrase& formula) {
    try {
        const Term truth = onlooker_->simplify(onlooker_->in(formula));
        return truth.is(Op::truth) || truth.is(Op::falsity) ? std::optional(truth.is(Op::truth)) : std::nullopt;
    } catch (const LimitReached&) {
        return std::nullopt;
    }
}

std::vector<Phrase> Scene::instances(const Phrase& pattern, const Phrase& condition) {
    Onlooker& onlooker = *onlooker_;
    const Term shape = onlooker.in(pattern), test = onlooker.in(condition);
    std::vector<Phrase> found;
    onlooker.evaluator.instances(free_variables(test), test, onlooker, {}, [&](const Bindings& bindings, Term met) {
        const Term instance = met.is(Op::truth) ? onlooker.simplify_term(shape, bindings) : Term();
        if (instance && instance.is_identifier()) found.push_back(onlooker.out(instance));
        return true;
    });
    return found;
}

std::optional<Rational> Scene::duration(const Deed& deed) {
    const Term occurs = onlooker_->occurrence(deed);
    if (!onlooker_->theory.domain().action_named(occurs[2].head())->durative) return std::nullopt;
    return narration::least_duration(*onlooker_, occurs);
}

std::optional<std::string> Scene::obstacle(const Deed& deed, Phase phase) {
    EventReader events(onlooker_->query, onlooker_->evaluator, *onlooker_);
    try {
        events.require_conditions(onlooker_->occurrence(deed), phase);
    } catch (const Rejected& fault) {
        return fault.what();
    }
    return std::nullopt;
}

Consequences Scene::consequences(const Deed& deed, Phase phase) {
    Onlooker& onlooker = *onlooker_;
    Event event;
    EventReader(onlooker.query, onlooker.evaluator, onlooker).fire(event, onlooker.occurrence(deed), phase);
    Consequences result;
    for (const Write& write : event.writes) {
        if (write.value || phase == Phase::finish) onlooker.add_write(event, write, result);
    }
    for (const Firing& firing : event.firings) {
        for (const Effect& effect : firing.law->effects) {
            if (firing.certain && effect.agent && effect.phase == phase) onlooker.add_knowledge(firing, effect, result);
        }
    }
    return result;
}

Phrase undone(const Beliefs& beliefs, const Change& effect) {
    const Phrase now = beliefs.value(effect.subject), &before = effect.before.value;
    const auto is_number = [](const Phrase& value) { return value && value.is(Op::number); };
    if (!is_number(now) || !is_number(before) || !is_number(effect.after)) return now == effect.after ? before : now;
    return beliefs.commons.book.number(now.number() + before.number() - effect.after.number());
}

bool holds(const Beliefs& beliefs, const Objective& objective) {
    const auto differs = [&](const Statement& part) {
        const Phrase value = part.value ? beliefs.value(part.subject) : Phrase();
        return value && value != part.value;
    };
    const auto agrees = [&](const Statement& part) { return beliefs.value(part.subject) == part.value; };
    const auto is_known = [&](const Statement& part) { return bool(beliefs.value(part.subject)); };
    if (std::ranges::any_of(objective.parts, differs) || std::ranges::any_of(objective.denied, agrees)) return false;
    if (objective.plain && beliefs.formulas().empty()) return std::ranges::all_of(objective.parts, is_known);
    return Scene(beliefs).holds(objective.closed).value_or(false);
}

}  // namespace hence::agent
