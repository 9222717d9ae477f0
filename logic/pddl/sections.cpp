#include "logic/pddl/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hence::pddl {
namespace {

struct SectionKind {
    std::string_view keyword;
    Sections::List Sections::* list;  // null for what has no bearing on the task
};

constexpr std::array<SectionKind, 8> domain_sections{{{":requirements", nullptr},
                                                      {":types", &Sections::types},
                                                      {":constants", &Sections::constants},
                                                      {":predicates", &Sections::predicates},
                                                      {":functions", &Sections::functions},
                                                      {":action", &Sections::actions},
                                                      {":durative-action", &Sections::actions},
                                                      {":derived", &Sections::derived}}};

constexpr std::array<SectionKind, 7> problem_sections{{{":domain", nullptr},
                                                       {":requirements", nullptr},
                                                       {":length", nullptr},
                                                       {":objects", &Sections::objects},
                                                       {":init", &Sections::init},
                                                       {":goal", &Sections::goal},
                                                       {":metric", &Sections::metric}}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 11> unsupported_sections{
    {{":constraints", "trajectory constraints"},
     {":process", "processes"},
     {":event", "events"},
     {":axiom", "PDDL 1.2 axioms"},
     {":timeless", "timeless facts"},
     {":safety", "safety constraints"},
     {":extends", "domains that extend others"},
     {":situation", "named situations"},
     {":task", "hierarchical tasks"},
     {":method", "hierarchical tasks"},
     {":htn", "hierarchical tasks"}}};

// A feature is read, or refused, where it is used. So a requirement matters only if it changes what the rest means.
void check_requirements(const SExpr& section, Warnings& warnings) {
    const std::vector<std::string_view> known{":strips",
                                              ":typing",
                                              ":negative-preconditions",
                                              ":disjunctive-preconditions",
                                              ":equality",
                                              ":existential-preconditions",
                                              ":universal-preconditions",
                                              ":quantified-preconditions",
                                              ":conditional-effects",
                                              ":adl",
                                              ":derived-predicates",
                                              ":domain-axioms",
                                              ":action-costs",
                                              ":fluents",
                                              ":numeric-fluents",
                                              ":object-fluents",
                                              ":durative-actions",
                                              ":duration-inequalities",
                                              ":continuous-effects",
                                              ":timed-initial-literals",
                                              ":timed-initial-fluents",
                                              ":preferences",
                                              ":constraints",
                                              ":time",
                                              ":contingent",
                                              ":sensing",
                                              ":non-deterministic",
                                              ":probabilistic-effects"};
    for (const SExpr& flag : section.from(1)) {
        const std::string_view word = flag.word("a requirement such as :strips");
        if (flag.is(":open-world")) refuse(flag.where, "open worlds (:open-world)");
        if (std::ranges::none_of(known, [&](std::string_view name) { return flag.is(name); })) {
            warn(warnings, flag.where, fmt::format("unknown requirement '{}'{}", word, suggestion(word, known)));
        }
    }
}

void sort_sections(const SExpr& definition, std::span<const SectionKind> kinds, Sections& sections,
                   Warnings& warnings) {
    for (const SExpr& section : definition.from(2)) {
        if (section.size() == 0 || section[0].is_list())
            section.reject("a section such as (:action ...) or (:init ...)");
        const SExpr& key = section[0];
        if (key.is(":constraints") && section.size() == 2 && section[1].size() == 1 && section[1][0].is("and"))
            continue;
        for (const auto& [keyword, feature] : unsupported_sections) {
            if (key.is(keyword)) refuse(key.where, fmt::format("{} ({})", feature, keyword));
        }
        const auto kind = std::ranges::find_if(kinds, [&](const SectionKind& k) { return key.is(k.keyword); });
        if (kind == kinds.end()) {
            std::vector<std::string_view> keywords;
            for (const SectionKind& other : kinds) keywords.push_back(other.keyword);
            throw InputError(key.where, fmt::format("a {} has no section '{}'{}", fold_case(definition[1][0].text),
                                                    key.text, suggestion(key.text, keywords)));
        }
        if (key.is(":requirements")) check_requirements(section, warnings);
        if (kind->list != nullptr) (sections.*kind->list).push_back(&section);
    }
}

void check_domain_name(const SExpr& domain, const SExpr& problem, Warnings& warnings) {
    const std::string_view name = domain[1][1].word("the name of the domain");
    for (const SExpr& section : problem.from(2)) {
        if (!section.starts_with(":domain")) continue;
        const std::string_view wanted = section.list_of(2, "(:domain NAME)")[1].word("the name of the domain");
        if (fold_case(wanted) != fold_case(name)) {
            warn(warnings, section[1].where,
                 fmt::format("the problem is for '{}', but the domain is '{}'", wanted, name));
        }
    }
}

}  // namespace

Sections::Sections(std::span<const SExpr> forms, Warnings& warnings) {
    const SExpr* domain = nullptr;
    const SExpr* problem = nullptr;
    for (const SExpr& form : forms) {
        if (form.starts_with("in-package")) continue;
        if (!form.starts_with("define") || form.size() < 2)
            form.reject("(define (domain ...)) or (define (problem ...))");
        const SExpr& title = form[1].list_of(2, "(domain NAME) or (problem NAME)");
        if (!title[0].is("domain") && !title[0].is("problem")) title[0].reject("'domain' or 'problem'");
        const SExpr*& slot = title[0].is("domain") ? domain : problem;
        if (slot != nullptr) {
            throw InputError(title.where, fmt::format("there is already a {} at {}", fold_case(title[0].text),
                                                      slot->where.to_string()));
        }
        slot = &form;
    }
    if (domain == nullptr || problem == nullptr) {
        throw InputError(forms.empty() ? Position() : forms.back().where,
                         fmt::format("a PDDL task needs a {} as well", domain == nullptr ? "domain" : "problem"));
    }
    sort_sections(*domain, domain_sections, *this, warnings);
    sort_sections(*problem, problem_sections, *this, warnings);
    check_domain_name(*domain, *problem, warnings);
    if (goal.size() > 1) throw InputError(goal[1]->where, "the problem has a second :goal");
    if (metric.size() > 1) throw InputError(metric[1]->where, "the problem has a second :metric");
}

}  // namespace hence::pddl
