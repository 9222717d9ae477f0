#include "prover/guide/open/effects.hpp"

#include "prover/guide/open/findings.hpp"

namespace hence::guide::open {
namespace {

const Effect* sensing(const Law& law, Term fresh) {
    const auto found = std::ranges::find_if(
        law.effects, [&](const Effect& effect) { return effect.kind == Effect::Kind::sense && effect.value == fresh; });
    return found == law.effects.end() ? nullptr : &*found;
}

bool assigns(const Law& law, Term fluent) {
    return std::ranges::any_of(law.effects, [&](const Effect& effect) {
        return effect.kind == Effect::Kind::assign && effect.fluent == fluent;
    });
}

// Whether it is in doubt both which fluent is written and whether it is, and for the same unknown.
bool doubts_target(const Way& way, Term target) {
    bool found = false;
    for_each_unknown(target, [&](Term unknown) {
        found = found || std::ranges::any_of(way.doubted, [&](Term doubted) {
                    return doubted == unknown || (doubted.is(Op::symbol) && contains(doubted, unknown));
                });
    });
    return found;
}

}  // namespace

Literal broken(Model& model) { return model.truth(model.variable(Variable::Kind::derived, model.terms.end())); }

Effects::Effects(Model& model, Reader& reader, Conditions& conditions, Event& event)
    : model_(model),
      terms_(model.terms),
      reader_(reader),
      conditions_(conditions),
      event_(event),
      given_(event.precondition) {}

void Effects::fire(const Law& law, Way way, bool certain) {
    way.literals = event_.precondition;
    const auto add = [&](Way& instance) {
        if (!name_fresh_values(law, instance)) return false;
        add_assignments(firings_.emplace_back(Firing{&law, std::move(instance)}));
        return true;
    };
    if (certain) return reader_.branch(std::move(way), add);
    for (Way& instance : conditions_.ways(law.condition, std::move(way), Standard::possible)) {
        reader_.branch(std::move(instance), add);
    }
}

void Effects::set(Term fluent, Term value) { assignments_.push_back({fluent, value, nullptr, {}}); }

// Binds each `$x` that an assignment uses, or that picks out what else is sensed. False if the way must be split first.
bool Effects::name_fresh_values(const Law& law, Way& way) {
    bool named = true;
    for (const Effect& effect : law.effects) {
        const bool senses = effect.kind == Effect::Kind::sense;
        if ((!senses && effect.kind != Effect::Kind::assign) || effect.phase != reader_.phase || way.doubtful())
            continue;
        for_each_part(senses ? effect.fluent : effect.formula, Op::fresh,
                      [&](Term fresh) { named = named && (way.bindings[fresh] || name(fresh, law, effect, way)); });
    }
    return named;
}

// It is the value that the law senses, or else a new unknown. That is named after the fluent that it is put in, or
// after the action if it is a new thing with fluents of its own.
bool Effects::name(Term fresh, const Law& law, const Effect& effect, Way& way) {
    if (const Effect* sense = sensing(law, fresh); sense && !assigns(law, sense->fluent)) {
        const Term sensed = reader_.value(terms_.value(terms_.end(), sense->fluent), way);
        if (sensed) way.bindings.bind(fresh, sensed);
        return static_cast<bool>(sensed);
    }
    const bool is_new_thing = effect.fluent.has(Op::fresh);
    const Term place = is_new_thing ? law.occurs[2].head() : reader_.applied(effect.fluent, way);
    if (!place) return false;
    const Term unknown = model_.values.renewed(place, fresh.head());
    way.bindings.bind(fresh, unknown);
    renewals_.emplace_back(unknown, way.literals);
    if (is_new_thing) reader_.pools().add(place, fresh, unknown);
    return true;
}

void Effects::add_assignments(const Firing& firing) {
    const auto add = [&](const Effect& effect, Term value) {
        reader_.branch(firing.way, [&](Way& way) {
            const Term target = reader_.applied(effect.fluent, way);
            if (target) assignments_.push_back({target, value, &effect, std::move(way)});
            return static_cast<bool>(target);
        });
    };
    for (const Effect& effect : firing.law->effects) {
        if (effect.kind == Effect::Kind::occlude) add(effect, {});
        if (effect.phase != reader_.phase) continue;
        // A sum of an old unknown and its successor has no term.
        if (effect.kind == Effect::Kind::assign) {
            add(effect, effect.value.has(Op::fresh) && effect.value.has(Op::value) ? Term() : effect.value);
        }
        for (const Effect& outcome : effect.outcomes) add(outcome, {});
        if (effect.kind == Effect::Kind::choose) model_.may_miss("an action has several possible outcomes");
    }
}

bool Effects::finish() {
    for (std::size_t i = 0; i < assignments_.size(); ++i) {
        model_.query.budget.spend(1 + i / 8);
        for (std::size_t j = 0; j < i; ++j) {
            if (!avoid_clash(assignments_[j], assignments_[i])) return false;
        }
    }
    for (const Assignment& assignment : assignments_) {
        if (assignment.value && !assignment.way.doubtful()) assign(assignment);
    }
    for (const Assignment& assignment : assignments_) {
        if (!assignment.value || assignment.way.doubtful()) {
            blur(relevant(assignment.target), assignment, assignment.way.literals);
        }
        blur_aliases(assignment);
        disturb_constraints(assignment);
    }
    // By index, since one renewal may add another.
    for (std::size_t i = 0; i < renewals_.size(); ++i) renew(renewals_[i].first, Case(renewals_[i].second));
    reader_.written = &event_.writes;
    for (const Firing& firing : firings_) {
        for (const Effect& effect : firing.law->effects) {
            if (!informs_planner(firing, effect)) continue;
            if (effect.kind == Effect::Kind::identify && effect.value.is(Op::fresh)) teach(firing, effect);
            if (effect.kind == Effect::Kind::observe && model_.effort.branching) observe(firing, effect);
        }
    }
    reader_.written = nullptr;
    for (const auto& [unknown, condition] : renewals_) unlearn(unknown, condition);
    if (reader_.action && model_.query.theory.goal()->formula.has(Op::occurs)) {
        add_by_default({relevant(reader_.action), terms_.boolean(true), given_});
    }
    for (Write& write : event_.writes) {
        write.condition.erase(write.condition.begin(), write.condition.begin() + std::ssize(given_));
        if (model_[write.variable].kind == Variable::Kind::quantity) continue;
        model_.allow(write.variable, write.value, !reader_.action || !contains(reader_.action, write.value));
    }
    return true;
}

Effects::Outcomes Effects::outcomes(const Assignment& assignment) {
    Outcomes found;
    reader_.branch(assignment.way, [&](Way& way) {
        const Term value = reader_.value(assignment.value, way);
        if (value) found.emplace_back(value, std::move(way.literals));
        return static_cast<bool>(value);
    });
    return found;
}

// A learned value may be assumed to differ from whatever else the agent can name. Narrows the condition to the states
// in which that does not keep the two fluents apart, and says whether there are any.
bool Effects::may_alias(Term a, Term b, Case& condition) {
    if (a == b) return true;
    if (!may_equal(a, b)) return false;
    if (a.is(Op::symbol) && b.is(Op::symbol)) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (!may_alias(a[i], b[i], condition)) return false;
        }
        return true;
    }
    if (model_.premises.equal(a, b) == Verdict::no) return false;
    Way named;
    return !conditions_.identify(a, named) || !conditions_.identify(b, named) ||
           model_.exclude(condition, named.literals);
}

bool Effects::avoid_clash(const Assignment& a, const Assignment& b) {
    if (!a.value || !b.value || !may_equal(a.target, b.target)) return true;
    // The instances that no stated fact gives, or that only stand for others, do not count against their own effect.
    const bool is_general = a.way.doubtful() || b.way.doubtful() || a.target != b.target;
    if (a.effect == b.effect && a.way.chosen && is_general) return true;
    Case both = a.way.literals;
    if (!assume(both, b.way.literals) || !may_alias(a.target, b.target, both)) return true;
    const Outcomes seconds = outcomes(b);
    for (const auto& [first, first_case] : outcomes(a)) {
        model_.query.budget.spend(seconds.size());
        for (const auto& [second, second_case] : seconds) {
            Case clash = both;
            if (first == second || !assume(clash, first_case) || !assume(clash, second_case)) continue;
            const Ways agreeing = conditions_.agreement(first, second);
            if (!agreeing.empty() && !model_.exclude(clash, agreeing[0].literals)) continue;
            if (std::min(a.way.doubt, b.way.doubt) > Doubt::none ||
                std::max(a.way.doubt, b.way.doubt) == Doubt::tangled)
                model_.doubts.note_interplay();
            if (doubts_target(a.way, a.target) || doubts_target(b.way, b.target)) model_.doubts.note_interplay();
            if (!model_.exclude(event_.precondition, clash)) return false;
        }
    }
    return true;
}

// A write is left out until something reads its variable.
VariableId Effects::relevant(Term subject) {
    const VariableId id = model_.find(subject);
    if (id == VariableId::none) model_.watch(subject, Topic::presence);
    return id;
}

void Effects::assign(const Assignment& assignment) {
    const Term target = assignment.target;
    for_each_part(target, Op::open, [&](Term summary) {
        if (summary != model_.values.forgotten) model_.may_miss("an effect may be on any of endless fluents");
    });
    const VariableId id = relevant(target);
    if (id == VariableId::none) return;
    reader_.touch(id);
    const std::size_t others = event_.writes.size();
    for (auto& [value, condition] : outcomes(assignment)) {
        const Term self = model_.values.quantity(target);
        if (model_[id].kind != Variable::Kind::quantity) {
            value = reader_.listed(value);
        } else if (has_summary(value) || value.has(Op::fresh) || (value.op() <= Op::falsity && !value.is(Op::number))) {
            model_.list_values(self);
        } else {
            for (const auto& [part, factor] : Linear(value).parts) {
                if (part != self || factor < 0) model_.want(part, both_ways);
            }
        }
        // Two laws may say the same, and an increase must count only once.
        if (!yields(id, condition, std::span(event_.writes).first(others))) continue;
        if (assignment.value.has(Op::fresh)) newly_valued_.insert(event_.writes.size());
        event_.writes.push_back({id, value, std::move(condition)});
    }
}

void Effects::blur_aliases(const Assignment& assignment) {
    const Term target = assignment.target, name = target.head();
    // Where a variable ranges over a pool, each fluent has an instance of its own.
    if (assignment.way.chosen && !target.is_identifier()) return;
    const bool is_named = reader_.is_named(target);
    model_.watch(name, is_named ? Topic::exposure : Topic::name);
    const auto& index = is_named ? model_.exposed : model_.named;
    const auto found = index.find(name);
    if (found == index.end()) return;
    for (const VariableId id : std::vector(found->second)) {
        model_.query.budget.spend();
        Case condition = assignment.way.literals;
        const Term subject = model_[id].subject;
        if (subject == target || !may_alias(target, subject, condition)) continue;
        for (std::size_t i = 0; i < target.size(); ++i) model_.doubts.note(terms_.equal(target[i], subject[i]));
        if (doubts_target(assignment.way, target)) model_.doubts.note_interplay();
        blur(id, assignment, condition);
    }
}

// The variable may be written, or may not. Its value is then unknown, unless it would be the same either way.
void Effects::blur(VariableId id, const Assignment& cause, const Case& condition) {
    if (id == VariableId::none) return;
    const Term subject = model_[id].subject, unknown = model_.values.renewed(subject);
    if (model_[id].kind == Variable::Kind::quantity) return model_.list_values(model_.values.quantity(subject));
    Case changed = condition;
    const Term value = cause.value ? substitute(terms_, cause.value, cause.way.bindings) : Term();
    const bool is_named = value && (value.is_identifier() || (cause.value.is(Op::variable) && !has_summary(value) &&
                                                              !has_quantity(value) && reader_.is_named(value)));
    if (is_named && value != unknown && !assume(changed, !model_.literal(id, value))) return;
    if (!add_by_default({id, unknown, std::move(changed)})) return;
    const auto doubts_itself = [&](Literal literal) {
        return literal.variable == id && cause.way.doubts(model_[literal.atom].value);
    };
    const bool is_tangled = cause.way.doubt == Doubt::tangled || std::ranges::any_of(condition, doubts_itself);
    if (value && (!value.is_identifier() || is_tangled)) model_.doubts.note_interplay();
    if (value && value.is_identifier()) {
        model_.allow(id, value);
        model_.doubts.note_blur(model_.literal(id, value).atom, cause.way.doubt);
    }
    newly_valued_.insert(event_.writes.size() - 1);
    renewals_.emplace_back(unknown, event_.writes.back().condition);
}

// What has the unknown's old value loses it, and so does each fluent of that old value.
void Effects::renew(Term unknown, const Case& condition) {
    model_.watch(unknown, Topic::use);
    for (std::size_t i = 0, count = event_.writes.size(); i < count; ++i) {
        if (newly_valued_.contains(i) || !contains(event_.writes[i].value, unknown)) continue;
        Write kept = event_.writes[i];
        if (!assume(event_.writes[i].condition, condition)) {
            event_.writes[i] = std::move(kept);
            continue;
        }
        event_.writes[i].value = model_.values.forgotten;
        if (model_.exclude(kept.condition, condition)) event_.writes.push_back(std::move(kept));
    }
    for (const Atom atom : std::vector(model_.holding[unknown])) {
        const VariableId id = model_[atom].variable;
        Case holds = condition;
        if (model_[id].kind != Variable::Kind::fluent || !assume(holds, Literal{atom, id})) continue;
        add_by_default({id, model_.values.forgotten, std::move(holds)});
    }
    for (const VariableId id : std::vector(model_.built_on[unknown])) blur(id, {}, condition);
}

bool Effects::informs_planner(const Firing& firing, const Effect& effect) const {
    return effect.agent && effect.phase == reader_.phase && !firing.way.doubtful() &&
           substitute(terms_, effect.agent, firing.way.bindings) == model_.query.theory.planner;
}

void Effects::teach(const Firing& firing, const Effect& effect) {
    const Effect* sense = sensing(*firing.law, effect.value);
    reader_.branch(firing.way, [&](Way& way) {
        Term value = way.bindings[effect.value];
        if (!value && sense) {
            const Term fluent = reader_.applied(sense->fluent, way);
            if (!fluent) return false;
            if (relevant(fluent) == VariableId::none) return true;
            value = reader_.value(sense->formula[2][0], way);
            if (!value) return false;
        }
        if (!value || !has_unknown(value) || has_quantity(value)) return true;
        if (value.is(Op::symbol)) model_.may_miss("the guide cannot learn a value that is only in part unknown");
        const VariableId id = relevant(terms_.make(Op::standard_id, {value}));
        const Term name = substitute(terms_, effect.value, way.bindings);
        if (id != VariableId::none) event_.writes.push_back({id, terms_.boolean(true), std::move(way.literals), name});
        return true;
    });
}

// Only the truth of an atomic formula, or of its negation, is followed.
void Effects::observe(const Firing& firing, const Effect& effect) {
    const Term seen = effect.value.is(Op::negation) ? effect.value[0] : effect.value;
    if (!seen.is(Op::symbol) && !seen.is(Op::equal) && !is_comparison(seen.op())) return;
    reader_.branch(firing.way, [&](Way& way) {
        TermList values;
        for (const Term arg : seen.args()) {
            if (!values.emplace_back(reader_.value(arg, way))) return false;
        }
        const auto [statement, positive] = question_for(terms_, terms_.with_args(seen, values), seen == effect.value);
        const VariableId id = relevant(terms_.make(Op::standard_id, {statement}));
        // The kernel takes a test only in the very words in which it was observed.
        const Term test = substitute(terms_, positive ? effect.value : terms_.negation(effect.value), way.bindings);
        if (id != VariableId::none) event_.writes.push_back({id, terms_.boolean(true), std::move(way.literals), test});
        return true;
    });
}

// What the agent knew of an unknown's old value is not so of the new one.
void Effects::unlearn(Term unknown, const Case& condition) {
    const auto forget = [&](Term learned) {
        add_by_default({relevant(terms_.make(Op::standard_id, {learned})), terms_.boolean(false), condition});
    };
    forget(unknown);
    for (const VariableId finding : model_.findings_about[unknown]) {
        add_by_default({finding, model_[undecided(model_, finding).atom].value, condition});
        forget(statement_of(model_[finding]));
    }
}

// As in the kernel, only the instance of a constraint that reads the fluent has to be proved again.
void Effects::disturb_constraints(const Assignment& assignment) {
    const Domain& domain = model_.query.theory.domain();
    for (const Constraint& constraint : domain.constraints) {
        const auto disturb = [&](const Bindings& bindings) {
            const Term instance = substitute(terms_, constraint.body, bindings);
            const Term closed = for_all(terms_, instance);
            const Literal disturbed = model_.flag(terms_.make(Op::occlude, {constraint.axiom.formula, closed}));
            add_by_default({disturbed.variable, terms_.boolean(true), assignment.way.literals});
        };
        Bindings general;
        general.bind(constraint.time, terms_.end());
        const bool has_quantifier = constraint.body.has(Op::forall) || constraint.body.has(Op::exists);
        for_each_part(constraint.body, Op::value, [&](Term value) {
            const bool is_derived = !value[1].is(Op::symbol) || domain.derived.contains(value[1].head());
            if (!is_derived && !may_equal(value[1], assignment.target)) return;
            Bindings narrow = general;
            disturb(!is_derived && !has_quantifier && match(value[1], assignment.target, narrow) ? narrow : general);
        });
        for_each_part(constraint.body, Op::symbol, [&](Term atom) {
            if (std::ranges::contains(atom.args(), constraint.time)) disturb(general);
        });
    }
}

bool Effects::yields(VariableId id, Case& condition, std::span<const Write> earlier) {
    model_.query.budget.spend(1 + earlier.size() / 8);
    return std::ranges::all_of(earlier, [&](const Write& write) {
        return write.variable != id || model_.exclude(condition, write.condition);
    });
}

bool Effects::add_by_default(Write write) {
    if (write.variable == VariableId::none || !yields(write.variable, write.condition, event_.writes)) return false;
    event_.writes.push_back(std::move(write));
    return true;
}

}  // namespace hence::guide::open
