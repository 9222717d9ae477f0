#include "prover/guide/contingent/ordering.hpp"

#include "logic/state_rules.hpp"
#include "prover/guide/contingent/atoms.hpp"

namespace hence::guide::contingent {
namespace {

// The atoms of one fluent stay together, so the order is of these.
Term subject_of(Term atom) { return is_valued(atom) ? fluent_of(atom) : atom; }

class Graph {
public:
    Graph(const Sketch& sketch, Query& query) : sketch_(sketch), query_(query) {
        for (const Term atom : sketch.atoms) atoms_[subject_of(atom)].push_back(atom);
        find_uncertain();
        for (const Term formula : sketch.initial) link(subjects(formula));
        for (const ActionSketch& action : sketch.actions) {
            for (const Setting& setting : action.settings) {
                TermList related = sources(setting);
                related.push_back(setting.fluent);
                link(related);
            }
            for (const Sight& sight : action.sights) link(subjects(sight.test));
        }
    }

    AtomOrder order() {
        AtomOrder order;
        for (const Term atom : sketch_.atoms) {
            const Term subject = subject_of(atom);
            if (!uncertain_.contains(subject)) order.certain.push_back(atom);
            if (!uncertain_.contains(subject) || placed_.contains(subject)) continue;
            // From one end of the cluster, such as a corner of a grid, the levels of a search are narrowest.
            std::vector<Term>& cluster = order.clusters.emplace_back();
            for (const Term member : breadth_first(breadth_first(subject).back())) {
                place(member, cluster);
            }
        }
        return order;
    }

private:
    // What depends on nothing else follows at once, as a symptom does its illness.
    void place(Term subject, std::vector<Term>& cluster) {
        if (!placed_.insert(subject).second) return;
        cluster.append_range(atoms_[subject]);
        const auto is_pair_with_it = [&](std::size_t link) {
            return links_[link].size() == 2 && std::ranges::contains(links_[link], subject);
        };
        for (const std::size_t link : links_of_[subject]) {
            if (links_[link].size() != 2) continue;
            const Term other = links_[link][links_[link][0] == subject ? 1 : 0];
            if (std::ranges::all_of(links_of_.at(other), is_pair_with_it)) place(other, cluster);
        }
    }

    static TermList subjects(Term formula) {
        TermList found;
        for_each_atom(formula, [&](Term atom, bool, bool) { found.push_back(subject_of(atom)); });
        return found;
    }

    static TermList sources(const Setting& setting) {
        TermList found = subjects(setting.condition);
        if (!setting.value.is_identifier()) found.push_back(setting.value[1]);
        return found;
    }

    void find_uncertain() {
        std::vector<Term> waiting = sketch_.chances;
        for (const Term atom : sketch_.atoms) {
            if (!is_valued(atom) || !query_.theory.initial_value(fluent_of(atom))) waiting.push_back(subject_of(atom));
        }
        Map<Term, TermList> affected;
        for (const ActionSketch& action : sketch_.actions) {
            for (const Setting& setting : action.settings) {
                for (const Term source : sources(setting)) affected[source].push_back(setting.fluent);
            }
        }
        while (!waiting.empty()) {
            const Term subject = waiting.back();
            waiting.pop_back();
            query_.budget.spend();
            if (uncertain_.insert(subject).second) waiting.append_range(affected[subject]);
        }
    }

    void link(const TermList& related) {
        TermList members;
        for (const Term subject : related) {
            if (uncertain_.contains(subject) && atoms_.contains(subject)) members.push_back(subject);
        }
        if (members.size() < 2) return;
        for (const Term member : members) links_of_[member].push_back(links_.size());
        links_.push_back(std::move(members));
    }

    std::vector<Term> breadth_first(Term first) {
        std::vector<Term> found{first};
        Set<Term> seen{first};
        Set<std::size_t> followed;
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const std::size_t link : links_of_[found[i]]) {
                if (!followed.insert(link).second) continue;
                query_.budget.spend(links_[link].size());
                for (const Term member : links_[link]) {
                    if (seen.insert(member).second) found.push_back(member);
                }
            }
        }
        return found;
    }

    const Sketch& sketch_;
    Query& query_;
    Map<Term, TermList> atoms_;
    Set<Term> uncertain_, placed_;
    std::vector<TermList> links_;
    Map<Term, SmallVector<std::size_t>> links_of_;
};

}  // namespace

AtomOrder order_atoms(const Sketch& sketch, Query& query) { return Graph(sketch, query).order(); }

}  // namespace hence::guide::contingent
