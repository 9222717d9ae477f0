#include "agent/world/script.hpp"

#include <fmt/core.h>

#include <array>

#include "agent/reading.hpp"
#include "logic/tal/tal_reader.hpp"

namespace hence::agent {
namespace {

double amount(const SExpr& form, double most = 1e9) {
    const std::optional<Rational> number = Rational::parse(form.text);
    if (!number || *number < 0 || number->to_double() > most) form.reject(fmt::format("a number from 0 to {}", most));
    return number->to_double();
}

bool is_shift(const SExpr& form) {
    const bool is_dated = form.size() == 3 && (form.starts_with("at") || form.starts_with("every"));
    return is_dated && (form[2].starts_with("terrain") || is_shift(form[2]));
}

// Of any one `oneof` among the action's effects.
std::size_t most_outcomes(const Action& action) {
    std::size_t most = 0;
    for (const Law& law : action.laws) {
        for (const Effect& effect : law.effects) {
            if (effect.kind == Effect::Kind::choose) most = std::max(most, effect.formula.size());
        }
    }
    return most;
}

void gather_forms(Text text, const Finder& find, std::deque<Source>& sources, std::vector<SExpr>& forms) {
    if (std::ranges::contains(sources, text.name, &Source::name)) return;
    if (sources.size() >= TalReader::max_includes)
        throw InputError({}, fmt::format("a world may have at most {} files", TalReader::max_includes));
    for (SExpr& form : read_sexprs(sources.emplace_back(std::move(text.name), std::move(text.contents)))) {
        if (form.starts_with("include")) {
            gather_forms(find_file(form.list_of(2, "(include \"FILE\")")[1], find), find, sources, forms);
        } else {
            forms.push_back(std::move(form));
        }
    }
}

class ScriptReader {
public:
    explicit ScriptReader(Commons& commons) : commons_(commons), book_(commons.book) {}

    Script read(std::span<const SExpr> forms) && {
        std::vector<SExpr> facts;
        std::vector<std::pair<Reader, const SExpr*>> later;
        for (const SExpr& form : forms) {
            if (const Reader reader = reader_for(form)) {
                later.emplace_back(reader, &form);
            } else {
                facts.push_back(form);
            }
        }
        read_truths(std::move(facts));
        for (const auto& [reader, form] : later) (this->*reader)(*form);
        if (first_shift_ && !script_.map) throw InputError(first_shift_->where, "there is no (map ...) to change");
        return std::move(script_);
    }

private:
    using Reader = void (ScriptReader::*)(const SExpr&);

    using Direction = std::pair<std::string_view, Reader>;

    static std::span<const Direction> directions() {
        static constexpr auto all = std::to_array<Direction>({
            {"character", &ScriptReader::read_character},
            {"everyone", &ScriptReader::read_everyone},
            {"sees", &ScriptReader::read_sight},
            {"company", &ScriptReader::read_company},
            {"when", &ScriptReader::read_trigger},
            {"whenever", &ScriptReader::read_trigger},
            {"odds", &ScriptReader::read_odds},
            {"fails", &ScriptReader::read_mishap},
            {"waits", &ScriptReader::read_delay},
            {"gossip", &ScriptReader::read_gossip},
            {"until", &ScriptReader::read_until},
            {"day", &ScriptReader::read_day},
            {"wording", &ScriptReader::read_wording},
            {"map", &ScriptReader::read_map},
            {"settings", &ScriptReader::skip},
        });
        return all;
    }

    // Null for a form that is no direction.
    Reader reader_for(const SExpr& form) const {
        if (is_shift(form)) return &ScriptReader::read_shift;
        for (const auto& [word, reader] : directions()) {
            if (form.size() >= 2 && form.starts_with(word) && !is_theory_atom(form)) return reader;
        }
        return nullptr;
    }

    // A theory without declarations may use a direction's word as a predicate.
    bool is_theory_atom(const SExpr& form) const {
        const Term name = commons_.theory.shared_terms()->find_name(form[0].text);
        const auto is_name = [](const SExpr& item) { return !item.is_list() && !item.text.starts_with(':'); };
        return name && !commons_.theory.facts_of(name).empty() && std::ranges::all_of(form.items, is_name);
    }

    void read_truths(std::vector<SExpr> forms) {
        constexpr std::string_view no_rules = "a world has only facts and directions; its rules are the theory's";
        for (const SExpr& form : forms) {
            if (form.starts_with("action") || form.starts_with("define") || form.starts_with("rate"))
                throw InputError(form.where, no_rules);
        }
        Theory theory = commons_.theory.branch_domain();
        Vocabulary vocabulary = commons_.vocabulary;
        const LoadOptions options;
        TalReader reader(theory, vocabulary, options);
        reader.add(std::move(forms), /*from_library=*/true);
        reader.read();
        theory.finish();
        for (const auto& [axiom, where] : theory.domain().citable) {
            if (!commons_.domain.citable.contains(axiom)) throw InputError(where, no_rules);
        }
        for (const Axiom& fact : theory.facts()) require_no_slip(fact);
        for (const Axiom& fact : theory.ground()) require_no_slip(fact);
        for (const auto& [happening, period] : theory.narrative()) {
            if (happening.formula.is(Op::occurs))
                require_action(commons_.domain, happening.formula[2], happening.where);
        }
        script_.facts = statements_of(theory, book_);
        if (theory.goal()) script_.goal = Wish{objective_of(commons_, book_.phrase(theory.goal()->stated))};
    }

    // A misspelt direction reads as an atom that the theory knows nothing of.
    void require_no_slip(const Axiom& fact) const {
        if (!fact.formula.is(Op::symbol) || commons_.theory.shared_terms()->find_name(fact.formula.name())) return;
        std::vector<std::string_view> words;
        for (const Direction& direction : directions()) words.push_back(direction.first);
        if (const std::string hint = suggestion(fact.formula.name(), words); !hint.empty())
            throw InputError(fact.where, fmt::format("'{}' is not a direction{}", fact.formula.name(), hint));
    }

    void read_character(const SExpr& form) {
        const std::span<const SExpr> names = form[1].is_list() ? form[1].from(0) : std::span(&form[1], 1);
        for (const SExpr& name : names) read_clauses(part(name), form.from(2));
    }

    void read_everyone(const SExpr& form) { read_clauses(script_.everyone, form.from(1)); }

    void read_sight(const SExpr& form) {
        if (form.size() > 3) form.reject("(sees FLUENT [CONDITION])");
        script_.sights.push_back(
            {read_fluent(commons_, form[1]), form.size() == 3 ? read_formula(commons_, form[2]) : commons_.truth});
    }

    void read_company(const SExpr& form) {
        form.list_of(3, "(company ?OTHER CONDITION)");
        if (!form[1].text.starts_with('?')) form[1].reject("a variable");
        script_.neighbour = variable_named(book_, form[1].text.substr(1));
        script_.company = read_formula(commons_, form[2]);
    }

    void read_odds(const SExpr& form) {
        Script::Odds& odds = script_.odds.emplace_back(Script::Odds{read_action(commons_, form[1])});
        for (const SExpr& weight : form.from(2)) odds.weights.push_back(amount(weight));
        const std::size_t outcomes = most_outcomes(*commons_.domain.action_named(odds.action.head().frozen()));
        if (outcomes == 0) form[1].reject("an action with a oneof");
        if (odds.weights.size() != outcomes || std::ranges::max(odds.weights) == 0)
            throw InputError(form.where,
                             fmt::format("expected {} weights, one for each outcome and not all 0", outcomes));
    }

    void read_mishap(const SExpr& form) {
        form.list_of(3, "(fails ACTION CHANCE)");
        script_.mishaps.push_back({read_action(commons_, form[1]), amount(form[2], 1)});
    }

    void read_delay(const SExpr& form) {
        form.list_of(3, "(waits ACTION CONDITION)");
        script_.delays.push_back({read_action(commons_, form[1]), read_formula(commons_, form[2])});
    }

    void read_gossip(const SExpr& form) {
        Script::Gossip& gossip = script_.gossip.emplace_back(Script::Gossip{read_action(commons_, form[1])});
        for (const SExpr& topic : form.from(2)) {
            gossip.topics.push_back(book_.name(topic.word("the name of a fluent")));
            if (!commons_.vocabulary.is_fluent(gossip.topics.back().frozen())) topic.reject("the name of a fluent");
        }
    }

    void read_until(const SExpr& form) { script_.until = amount(form.list_of(2, "(until TIME)")[1]); }
    void read_day(const SExpr& form) { script_.day = span_in(form.list_of(2, "(day LENGTH)")[1]); }
    void read_wording(const SExpr& form) { script_.wording.add(form); }
    void read_shift(const SExpr& form) { script_.shifts.push_back(shift_of(form)); }
    void skip(const SExpr& /*form*/) {}

    void read_map(const SExpr& form) {
        if (std::exchange(script_.map, &form)) throw InputError(form.where, "a world has only one map");
    }

    static double span_in(const SExpr& form) {
        constexpr double shortest = 1e-3;
        if (amount(form) < shortest) form.reject("a length of time of at least 0.001");
        return amount(form);
    }

    Script::Shift shift_of(const SExpr& form) {
        if (form.starts_with("terrain")) {
            if (!first_shift_) first_shift_ = &form;
            const bool has_words = form.size() > 1 && !form[1].is_list();
            return {form.from(has_words ? 2 : 1), has_words ? unquoted(form[1], "what happens") : "the map changes"};
        }
        Script::Shift shift = shift_of(form[2]);
        if (form.starts_with("at")) shift.time = amount(form[1]);
        if (form.starts_with("every")) shift.period = span_in(form[1]);
        return shift;
    }

    Script::Part& part(const SExpr& form) {
        if (std::string_view("?$@\":").contains(form.word("a name")[0]) || Rational::parse(form.text))
            form.reject("a name");
        const Phrase name = book_.name(form.text);
        const auto [place, is_new] = places_.try_emplace(name, script_.cast.size());
        return is_new ? script_.cast.emplace_back(Script::Part{name}) : script_.cast[place->second];
    }

    void read_clauses(Script::Part& part, std::span<const SExpr> items) {
        for_each_clause(items, [&](const SExpr& key, std::span<const SExpr> values) {
            const auto add_facts = [&](std::vector<Statement>& facts) {
                std::ranges::move(read_facts(commons_, values), std::back_inserter(facts));
            };
            if (key.is(":is")) {
                add_facts(part.truths);
            } else if (key.is(":believes")) {
                add_facts(part.beliefs);
            } else if (key.is(":spreads")) {
                add_facts(part.lies);
            } else if ((key.is(":wants") || key.is(":needs")) && !values.empty()) {
                part.wants.push_back(want_of(values, key.is(":needs")));
            } else if (key.is(":helps") && values.size() == 1) {
                part.helpfulness = amount(values[0]);
            } else {
                key.reject(
                    ":is, :believes or :spreads with facts, :wants or :needs with a goal, or :helps with a "
                    "priority");
            }
        });
    }

    Script::Want want_of(std::span<const SExpr> values, bool is_standing) {
        Script::Want want{{objective_of(commons_, read_formula(commons_, values[0], "t"))}, {.standing = is_standing}};
        for (const SExpr& item : values.subspan(1)) {
            if (item.text.starts_with('"')) {
                want.label = unquoted(item, "its name");
            } else {
                want.desire.priority = amount(item);
            }
        }
        return want;
    }

    void read_trigger(const SExpr& form) {
        Script::Trigger trigger{.condition = read_formula(commons_, form[1]), .repeats = form.starts_with("whenever")};
        std::vector<Phrase> settings;
        for (const SExpr& item : form.from(2)) {
            if (item.starts_with("terrain")) {
                trigger.shifts.push_back(shift_of(item));
                continue;
            }
            for (const Phrase& part : setting_of(item)) {
                if (const Phrase loose = variable_beyond(trigger.condition, part))
                    throw InputError(item.where, fmt::format("the condition gives {} no value", book_.text(loose)));
                settings.push_back(part);
            }
        }
        trigger.settings = book_.make(Op::symbol, settings, book_.name("set"));
        script_.triggers.push_back(std::move(trigger));
    }

    // The fluent that an effect sets, and its new value.
    std::array<Phrase, 2> setting_of(const SExpr& effect) {
        if (effect.size() == 3 && (effect.starts_with("increase") || effect.starts_with("decrease"))) {
            const SExpr comparison{.items = {SExpr{.text = "="}, effect[1], effect[2]}, .where = effect.where};
            const Phrase sides = read_formula(commons_, comparison);
            if (!sides.is(Op::equal) || !sides[0].is(Op::value)) effect[1].reject("a fluent");
            return {sides[0][1], book_.make(effect.starts_with("increase") ? Op::add : Op::subtract, sides.args())};
        }
        const Phrase formula = read_formula(commons_, effect);
        const bool is_denied = formula.is(Op::negation);
        const Phrase& setting = is_denied ? formula[0] : formula;
        if (!setting.is(Op::equal) || !setting[0].is(Op::value) || (is_denied && setting[1] != commons_.truth))
            effect.reject("(FLUENT), (not (FLUENT)), (= FLUENT VALUE), increase, decrease or terrain");
        return {setting[0][1], is_denied ? commons_.falsity : setting[1]};
    }

    Commons& commons_;
    Phrasebook& book_;
    Script script_;
    Map<Phrase, std::size_t> places_;
    const SExpr* first_shift_ = nullptr;
};

}  // namespace

Text find_file(const SExpr& name, const Finder& find) {
    const std::string_view path = unquoted(name, "a file name");
    std::optional<Text> text = find ? find(path, name.where.source->name()) : std::nullopt;
    if (!text) throw InputError(name.where, fmt::format("cannot find {}", name.text));
    return std::move(*text);
}

std::vector<SExpr> read_world(std::vector<Text> files, const Finder& find, std::deque<Source>& sources) {
    std::vector<SExpr> forms;
    for (Text& file : files) gather_forms(std::move(file), find, sources, forms);
    return forms;
}

void for_each_clause(std::span<const SExpr> items,
                     const std::function<void(const SExpr&, std::span<const SExpr>)>& visit) {
    while (!items.empty()) {
        std::size_t length = 1;
        while (length < items.size() && !items[length].text.starts_with(':')) ++length;
        visit(items[0], items.subspan(1, length - 1));
        items = items.subspan(length);
    }
}

Settings read_settings(std::span<const SExpr> forms, Settings settings) {
    for (const SExpr& form : forms) {
        if (!form.starts_with("settings")) continue;
        if (form.size() % 2 == 0) form.reject("(settings :NAME NUMBER...)");
        for (std::size_t i = 1; i < form.size(); i += 2) {
            if (!form[i].text.starts_with(':')) form[i].reject("the name of a setting, such as :patience");
            settings.set(fold_case(form[i].text.substr(1)), amount(form[i + 1], largest_number), form[i].where);
        }
    }
    return settings;
}

Script read_script(Commons& commons, std::span<const SExpr> forms) { return ScriptReader(commons).read(forms); }

}  // namespace hence::agent
