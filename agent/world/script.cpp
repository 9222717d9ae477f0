#include "agent/world/script.hpp"

#include <fmt/core.h>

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

// A theory without declarations may use any of these words as a predicate.
bool is_direction(const SExpr& form, const Theory& theory) {
    const auto begins = [&](std::string_view word) { return form.starts_with(word); };
    constexpr std::array words{"character", "everyone", "sees",  "company",  "when", "whenever", "odds", "waits",
                               "fails",     "gossip",   "until", "settings", "map",  "wording",  "day"};
    if (form.size() < 2 || !std::ranges::any_of(words, begins)) return is_shift(form);
    const Term name = theory.shared_terms()->find_name(form[0].text);
    return !name || theory.facts_of(name).empty() || std::ranges::any_of(form.items, [](const SExpr& item) {
        return item.is_list() || item.text.starts_with(':');
    });
}

void gather_forms(Text text, const Finder& find, std::deque<Source>& sources, std::vector<SExpr>& forms) {
    if (std::ranges::count(sources, text.name, &Source::name) > 0) return;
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
        std::vector<const SExpr*> directions;
        for (const SExpr& form : forms) {
            is_direction(form, commons_.theory) ? directions.push_back(&form) : facts.push_back(form);
        }
        read_truths(std::move(facts));
        for (const SExpr* form : directions) read_direction(*form);
        if (first_shift_ && !script_.map) throw InputError(first_shift_->where, "there is no (map ...) to change");
        return std::move(script_);
    }

private:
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
        script_.facts = statements_of(theory, book_);
        if (theory.goal()) script_.goal = Wish{objective_of(commons_, book_.phrase(theory.goal()->stated))};
    }

    void read_direction(const SExpr& form) {
        if (form.starts_with("character")) {
            for (const SExpr& name : form[1].is_list() ? form[1].from(0) : form.from(1).first(1))
                read_clauses(part(name), form.from(2));
        } else if (form.starts_with("everyone")) {
            read_clauses(script_.everyone, form.from(1));
        } else if (form.starts_with("sees")) {
            if (form.size() > 3) form.reject("(sees FLUENT [CONDITION])");
            script_.sights.push_back(
                {read_fluent(commons_, form[1]), form.size() == 3 ? read_formula(commons_, form[2]) : commons_.truth});
        } else if (form.starts_with("company")) {
            if (!form.list_of(3, "(company ?OTHER CONDITION)")[1].text.starts_with('?')) form[1].reject("a variable");
            script_.neighbour = variable_named(book_, form[1].text.substr(1));
            script_.company = read_formula(commons_, form[2]);
        } else if (form.starts_with("when") || form.starts_with("whenever")) {
            read_trigger(form);
        } else if (form.starts_with("odds")) {
            Script::Chance& odds = script_.odds.emplace_back(Script::Chance{read_action(commons_, form[1])});
            for (const SExpr& weight : form.from(2)) odds.weights.push_back(amount(weight));
        } else if (form.starts_with("fails")) {
            script_.failures.push_back(
                {read_action(commons_, form.list_of(3, "(fails ACTION CHANCE)")[1]), {amount(form[2], 1)}});
        } else if (form.starts_with("waits")) {
            script_.delays.push_back({read_action(commons_, form.list_of(3, "(waits ACTION CONDITION)")[1]),
                                      read_formula(commons_, form[2])});
        } else if (form.starts_with("gossip")) {
            Script::Gossip& gossip = script_.gossip.emplace_back(Script::Gossip{read_action(commons_, form[1])});
            for (const SExpr& topic : form.from(2)) {
                gossip.topics.push_back(book_.name(topic.word("the name of a fluent")));
                if (!commons_.vocabulary.is_fluent(gossip.topics.back().frozen())) topic.reject("the name of a fluent");
            }
        } else if (form.starts_with("until")) {
            script_.until = amount(form.list_of(2, "(until TIME)")[1]);
        } else if (form.starts_with("day")) {
            script_.day = span_in(form.list_of(2, "(day LENGTH)")[1]);
        } else if (form.starts_with("wording")) {
            script_.wording.add(form);
        } else if (form.starts_with("map")) {
            if (std::exchange(script_.map, &form)) throw InputError(form.where, "a world has only one map");
        } else if (is_shift(form)) {
            script_.shifts.push_back(shift_of(form));
        }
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
        form.starts_with("at") ? shift.time = amount(form[1]) : shift.period = span_in(form[1]);
        return shift;
    }

    Script::Part& part(const SExpr& form) {
        if (std::string_view("?$@\":").find(form.word("a name")[0]) != std::string_view::npos ||
            Rational::parse(form.text))
            form.reject("a name");
        const Phrase name = book_.name(form.text);
        const auto [place, is_new] = places_.try_emplace(name, script_.cast.size());
        return is_new ? script_.cast.emplace_back(Script::Part{name}) : script_.cast[place->second];
    }

    void read_clauses(Script::Part& part, std::span<const SExpr> items) {
        for_each_clause(items, [&](const SExpr& key, std::span<const SExpr> values) {
            auto* facts = key.is(":is")         ? &part.truths
                          : key.is(":believes") ? &part.beliefs
                          : key.is(":spreads")  ? &part.lies
                                                : nullptr;
            if (facts) {
                std::ranges::move(read_facts(commons_, values), std::back_inserter(*facts));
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
        std::vector<Phrase> settings;
        std::vector<Script::Shift> shifts;
        for (const SExpr& item : form.from(2)) {
            if (item.starts_with("terrain")) {
                shifts.push_back(shift_of(item));
                continue;
            }
            const Phrase formula = read_formula(commons_, item);
            const bool is_denied = formula.is(Op::negation);
            const Phrase& setting = is_denied ? formula[0] : formula;
            if (!setting.is(Op::equal) || !setting[0].is(Op::value) || (is_denied && setting[1] != commons_.truth))
                item.reject("(FLUENT), (not (FLUENT)), (= FLUENT VALUE) or (terrain ...)");
            settings.push_back(setting[0][1]);
            settings.push_back(is_denied ? commons_.falsity : setting[1]);
        }
        script_.triggers.push_back({read_formula(commons_, form[1]),
                                    book_.make(Op::symbol, settings, book_.name("set")), std::move(shifts),
                                    form.starts_with("whenever")});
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

std::vector<SExpr> read_world(std::vector<Lore::File> files, const Finder& find, std::deque<Source>& sources) {
    std::vector<SExpr> forms;
    for (Lore::File& file : files) gather_forms({std::move(file.name), std::move(file.contents)}, find, sources, forms);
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
            if (!form[i].word("a setting").starts_with(':') ||
                !settings.set(form[i].text.substr(1), amount(form[i + 1])))
                form[i].reject("the name of a setting, such as :patience");
        }
    }
    return settings;
}

Script read_script(Commons& commons, std::span<const SExpr> forms) { return ScriptReader(commons).read(forms); }

Phrase timeless(Phrasebook& book, const Phrase& phrase) {
    if (phrase.is(Op::equal) && phrase[0].is(Op::value) && phrase[1].is(Op::truth)) return timeless(book, phrase[0]);
    if (phrase.is(Op::value)) return timeless(book, phrase[1]);
    std::vector<Phrase> args;
    for (const Phrase& arg : phrase.args()) args.push_back(timeless(book, arg));
    return args.empty() ? phrase : book.make(phrase.op(), args, phrase.head());
}

bool fits(const Phrase& pattern, const Phrase& phrase) {
    if (pattern.is(Op::variable) || pattern == phrase) return true;
    return pattern.size() > 0 && pattern.op() == phrase.op() && pattern.head() == phrase.head() &&
           std::ranges::equal(pattern.args(), phrase.args(), fits);
}

}  // namespace hence::agent
