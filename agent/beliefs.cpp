#include "agent/beliefs.hpp"

#include <cmath>

#include "agent/scene.hpp"
#include "logic/budget.hpp"

namespace hence::agent {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

void gather_subjects(const Phrase& formula, std::vector<Phrase>& found, bool is_formula_place) {
    if (formula.is(Op::value) ? formula[1].is_identifier() : is_formula_place && formula.is(Op::symbol)) {
        if (!std::ranges::contains(found, formula)) found.push_back(formula);
        return;
    }
    for (const Phrase& arg : formula.args()) gather_subjects(arg, found, is_connective(formula.op()));
}

// The fluents and atoms that a formula speaks of.
std::vector<Phrase> subjects_in(const Phrase& formula) {
    std::vector<Phrase> found;
    gather_subjects(formula, found, true);
    return found;
}

void add_to_backdrop(Theory& theory, Phrasebook& book, const Phrase& subject, const Phrase& value, Position where) {
    Terms& terms = theory.terms();
    if (is_atom(subject)) {
        const Term atom = book.term(subject, terms);
        if (value.is(Op::truth)) return theory.add(atom, where);
        if (!theory.domain().closed_predicates.contains(atom.head())) theory.add(terms.negation(atom), where);
        return;
    }
    const Term what = book.term(subject[0], terms);
    const Term formula = what.is(Op::occurs) ? what : terms.equal(what, book.term(value, terms));
    const Rational& period = subject[1].number();
    if (period > 0) return theory.add_periodic(formula, period, where);
    theory.add(formula, where);
}

}  // namespace

Beliefs::Beliefs(Commons& shared, Persona who)
    : commons(shared), persona(std::move(who)), caught_up_to(shared.theory.now) {
    if (persona.other && persona.other.frozen()) rename_lore();
    Changes ignored;
    const Held stated{commons.truth, commons.from_lore, caught_up_to.to_double()};
    for (const Phrase& formula : commons.formulas) put(persona.inward(commons.book, formula), stated, ignored);
}

// What the lore says of the agent by name is kept under its inner name, and outweighs what it says of agent-self.
void Beliefs::rename_lore() {
    Changes ignored;
    for (const auto& [subject, value] : commons.stated) {
        const Statement inner{persona.inward(commons.book, subject), persona.inward(commons.book, value)};
        const bool moves = inner.subject != subject;
        if (!moves && inner.value == value) continue;
        if (moves) blank(subject, commons.from_lore, ignored);
        const bool is_outweighed = moves && persona.other != persona.name && commons.stated.contains(inner.subject);
        if (!is_outweighed) put(inner.subject, {inner.value, commons.from_lore, caught_up_to.to_double()}, ignored);
    }
}

Held Beliefs::held(const Phrase& subject) const {
    if (commons.supplied(subject)) return {value(subject), commons.from_game, commons.time};
    if (const auto found = own_.find(subject); found != own_.end())
        return {drifted(subject, found->second), found->second.source, found->second.time};
    return {value(subject), commons.from_lore, commons.theory.now.to_double()};
}

Phrase Beliefs::value(const Phrase& subject) const {
    if (const Commons::Supplied* source = commons.supplied(subject)) return supplied(subject, *source);
    const bool may_drift = !commons.domain.rates.empty();
    if (const auto found = own_.find(subject); found != own_.end())
        return may_drift ? drifted(subject, found->second) : found->second.value;
    if (const auto found = commons.stated.find(subject); found != commons.stated.end())
        return may_drift ? drifted(subject, {found->second, {}, commons.theory.now.to_double()}) : found->second;
    return commons.is_closed(subject) ? commons.falsity : Phrase();
}

Phrase Beliefs::drifted(const Phrase& subject, const Held& held) const {
    const bool is_quantity = is_fluent(subject) && held.value && held.value.is(Op::number);
    if (commons.domain.rates.empty() || !is_quantity || held.time == commons.time) return held.value;
    Terms scratch(commons.theory.shared_terms());
    const Rate* rate = commons.domain.rate_of(commons.book.term(subject[1], scratch));
    if (!rate) return held.value;
    const Rational from = held.value.number(), moved = from + rate->slope * (commons.now - exact(held.time));
    if (!rate->bound) return commons.book.number(moved);
    // A quantity that is already past its bound stays as it is.
    return commons.book.number(rate->slope > 0 ? std::min(moved, std::max(from, *rate->bound))
                                               : std::max(moved, std::min(from, *rate->bound)));
}

Phrase Beliefs::supplied(const Phrase& subject, const Commons::Supplied& supplied) const {
    std::vector<std::string> arguments;
    for (const Phrase& argument : subject[1].args())
        arguments.push_back(commons.book.text(persona.outward(commons.book, argument)));
    const double answer = supplied.supplier(persona.name.name(), arguments);
    if (!std::isfinite(answer)) return {};
    const Term sort = supplied.signature.value_sort;
    return sort && fold_case(sort.name()) == "number" ? commons.book.number(exact(answer))
                                                      : commons.boolean(answer != 0);
}

std::vector<Phrase> Beliefs::subjects_named(const Phrase& name) const {
    std::vector<Phrase> found;
    const auto fits = [&](const Phrase& subject) { return is_fluent(subject) && subject[1].head() == name; };
    for (const auto& [subject, value] : commons.stated) {
        if (value && fits(subject) && !own_.contains(subject)) found.push_back(subject);
    }
    for (const auto& [subject, held] : own_) {
        if (held.value && fits(subject)) found.push_back(subject);
    }
    return found;
}

// Of two rivals, the greater prevails. A sighting counts as `trust` newer than it is, and wins a tie.
std::pair<double, bool> Beliefs::standing(const Held& held) const {
    if (!held.value || held.source == commons.from_lore) return {-never, false};
    return held.source ? std::pair(held.time, false) : std::pair(held.time + commons.settings.trust, true);
}

void Beliefs::take(const Phrase& subject, const Held& news, Changes& changes) {
    if (commons.supplied(subject)) return;
    const Held before = held(subject);
    if (standing(news) < standing(before)) return;
    if (before.value && before.value != news.value) return overwrite(subject, news, changes);
    put(subject, news, changes);
    if (!before.value && (is_formula(subject) || mentions_.contains(subject))) reconcile(subject, changes);
}

void Beliefs::overwrite(const Phrase& subject, const Held& news, Changes& changes) {
    if (const auto found = mentions_.find(subject); found != mentions_.end()) {
        for (const Phrase& formula : SmallVector<Phrase, 1>(found->second)) put(formula, {}, changes);
    }
    if (!commons.supplied(subject)) put(subject, news, changes);
}

void Beliefs::put(const Phrase& subject, const Held& news, Changes& changes) {
    const Held before = held(subject);
    // What goes without saying takes no room, so that objects can come and go for ever.
    const bool is_default = commons.is_closed(subject) ? is_atom(subject) && news.value != commons.truth : !news.value;
    if (is_default && !commons.stated.contains(subject)) {
        own_.erase(subject);
    } else {
        own_.insert_or_assign(subject, news);
    }
    const Phrase after = value(subject);
    if (before.value == after) return;
    ++version_;
    changes.push_back({subject, before, after});
    if (is_fluent(subject)) return;
    if (!is_formula(subject)) {
        context_ = {};
        was_told_of_happenings_ = was_told_of_happenings_ || is_happening(subject);
    } else if (after) {
        add_formula(subject);
    } else {
        remove_formula(subject);
    }
}

void Beliefs::add_formula(const Phrase& formula) {
    formulas_.push_back(formula);
    for (const Phrase& subject : subjects_in(formula)) {
        mentions_[subject].push_back(formula);
        // As in a file, to speak of a fluent is to exempt it from its closed world.
        if (is_fluent(subject) && commons.is_closed(subject) && !commons.stated.contains(subject))
            own_.try_emplace(subject);
    }
}

void Beliefs::remove_formula(const Phrase& formula) {
    std::erase(formulas_, formula);
    for (const Phrase& subject : subjects_in(formula)) {
        SmallVector<Phrase, 1>& users = mentions_[subject];
        users.erase(std::remove(users.begin(), users.end(), formula), users.end());
        if (users.empty()) mentions_.erase(subject);
    }
}

// Gives up the weakest of the newcomer and its neighbours until what is left is consistent.
void Beliefs::reconcile(const Phrase& newcomer, Changes& changes) {
    std::vector<Phrase> rivals;
    for (const Phrase& subject : subjects_in(newcomer)) {
        if (is_fluent(subject) && value(subject)) rivals.push_back(subject);
        if (const auto found = mentions_.find(subject); found != mentions_.end()) rivals.append_range(found->second);
    }
    std::erase(rivals, newcomer);
    rivals.push_back(newcomer);
    std::ranges::stable_sort(rivals, {}, [&](const Phrase& rival) { return standing(held(rival)); });
    for (const Phrase& rival : rivals) {
        if (is_consistent()) return;
        put(rival, {}, changes);
        if (rival == newcomer) return;
    }
}

bool Beliefs::is_consistent() const { return formulas_.empty() || Scene(*this).is_consistent(); }

// As if nothing had ever been said of the subject.
void Beliefs::blank(const Phrase& subject, const Phrase& source, Changes& changes) {
    overwrite(subject, {commons.is_closed(subject) ? commons.falsity : Phrase(), source, commons.time}, changes);
    if (!commons.stated.contains(subject)) own_.erase(subject);
}

void Beliefs::vanish(const Phrase& object, Changes& changes) {
    std::vector<Phrase> gone;
    const auto consider = [&](const Phrase& subject, const Phrase& value) {
        if (subject.mentions(object) || (value && value.mentions(object))) gone.push_back(subject);
    };
    for (const auto& [subject, value] : commons.stated) {
        if (!own_.contains(subject)) consider(subject, value);
    }
    for (const auto& [subject, held] : own_) consider(subject, held.value);
    for (const Phrase& subject : gone) blank(subject, {}, changes);
}

const Phrase& Beliefs::context() const {
    if (context_) return context_;
    std::vector<Phrase> parts;
    for (const auto& [subject, held] : own_) {
        if (!is_atom(subject) && !is_happening(subject)) continue;
        const auto stated = commons.stated.find(subject);
        if (stated != commons.stated.end() && stated->second == held.value) continue;
        parts.push_back(held.value ? commons.book.make(Op::equal, {subject, held.value}) : subject);
    }
    std::ranges::sort(parts, {}, [](const Phrase& part) { return hash_value(part); });
    return context_ = commons.book.make(Op::conjunction, parts);
}

std::shared_ptr<Theory> Beliefs::stage(const Persona& view, bool has_happenings) const {
    Phrasebook& book = commons.book;
    const Phrase key =
        has_happenings ? context() : book.make(Op::equal, {view.other ? view.name : commons.self, context()});
    if (const auto found = commons.backdrops.find(key); found != commons.backdrops.end()) return found->second;

    auto theory = std::make_shared<Theory>(commons.theory.branch_domain());
    // Long before any happening, since one that is dated now would be taken for an initial value.
    theory->now = std::numeric_limits<std::int32_t>::min() / 2;
    const auto add = [&](const Phrase& subject, const Phrase& value, Position where) {
        if (value && (has_happenings || is_atom(subject)))
            add_to_backdrop(*theory, book, view.inward(book, subject), view.inward(book, value), where);
    };
    for (const auto& [subject, value] : statements_of(commons.theory, book)) {
        if (!is_atom(subject) && !is_happening(subject)) continue;
        if (this->value(subject) != value) continue;
        const std::optional<Position> where =
            is_atom(subject) ? commons.theory.find_axiom(subject.frozen()) : std::nullopt;
        add(subject, value, where.value_or(Position()));
    }
    for (const Phrase& part : context().args()) {
        if (part.is(Op::equal)) add(part[0], part[1], {});
    }
    // Each holds a copy of its atoms and happenings, so fewer are kept of large ones.
    constexpr std::size_t most_copied = 100'000;
    const std::size_t size = 1 + theory->facts().size() + theory->narrative().size();
    const std::size_t most_kept = std::clamp<std::size_t>(most_copied / size, 8, 512);
    while (commons.backdrops.size() >= most_kept) commons.backdrops.erase(commons.backdrops.begin());
    return commons.backdrops[key] = theory;
}

// An agenda, with the arena that its periodic events make terms in.
struct Beliefs::Calendar {
    explicit Calendar(const Theory& theory)
        : terms(theory.shared_terms()), agenda(theory, terms), worn_at(terms.size() + 16 * theory.narrative().size()) {}

    Terms terms;
    Agenda agenda;
    std::size_t worn_at;  // the arena only grows, so past this size the calendar is made afresh
};

void Beliefs::catch_up(Changes& changes, bool is_world) {
    constexpr std::size_t most_happenings = 1'000'000;
    const Rational from = std::exchange(caught_up_to, commons.now);
    if (!was_told_of_happenings_ && commons.theory.narrative().empty()) {
        quiet_until_ = never;
        return;
    }
    const bool is_same_context = quiet_context_ == context();
    if (is_same_context && commons.time < quiet_until_) return;
    quiet_context_ = context();
    quiet_until_ = never;
    std::shared_ptr<Calendar> calendar = std::exchange(calendar_, nullptr);
    if (!calendar || !is_same_context || calendar->terms.size() > calendar->worn_at) {
        const std::shared_ptr<Theory> theory = backdrop();
        theory->now = from;
        calendar = std::make_shared<Calendar>(*theory);
    }
    for (std::size_t count = 0; const Happening* next = calendar->agenda.next(); calendar->agenda.pop()) {
        if (next->time > commons.now || (next->time == commons.now && next->phase == Phase::start)) {
            quiet_until_ = next->time.to_double();
            break;
        }
        if (++count > most_happenings)
            throw LimitReached("the clock moved past more than a million happenings at once");
        for (const auto& [subject, value] : writes_of(*next, is_world))
            overwrite(subject, {value && value.is_identifier() ? value : Phrase(), {}, next->time.to_double()},
                      changes);
    }
    if (is_world) calendar_ = std::move(calendar);
}

std::vector<Statement> Beliefs::writes_of(const Happening& happening, bool is_world) const {
    const Phrase formula = commons.book.phrase(happening.formula);
    if (formula.is(Op::equal)) return {{commons.subject(formula[0][1]), formula[1]}};
    const Rational start = formula[1][0].number();
    const Deed deed{formula[0], formula[2], start, formula[1][1].number() - start};
    return Scene(*this, is_world ? commons.view_of(deed.actor) : Persona()).consequences(deed, happening.phase).writes;
}

}  // namespace hence::agent
