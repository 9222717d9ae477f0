// The values worth trying for a variable that nothing confines, such as the destination of a walk.
//
// Two places in a theory are of one sort if a variable or an equation joins them. A variable need only be tried with
// the values that are seen in places of its sort, and with one that is seen nowhere: all others behave as that does.
#pragma once

#include <vector>

#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

class Pools {
public:
    explicit Pools(Model& model) : model_(model), theory_(model.query.theory) {}

    // A scope is the name of an action, the formula of a rule, constraint or goal, or the fluent of a definition.
    // The running job is done again if the pool grows.
    std::vector<Term> candidates(Term scope, Term variable);

    // For a new thing that an effect makes.
    void add(Term scope, Term fresh, Term value);
    // Takes in the values that the model has met since the last call.
    void update();

private:
    enum class Place : std::uint32_t { none = UINT32_MAX };
    struct Sort {
        Place parent;
        bool numeric = false;   // its values are calculated or compared
        bool argument = false;  // of a predicate, fluent or constructor
        std::vector<Term> values = {};
        std::vector<JobId> drawers = {};
    };
    static constexpr std::uint32_t value_place = UINT32_MAX, agent_place = UINT32_MAX - 1, variable_places = 1U << 30;

    Place place(Term owner, std::uint32_t position);
    Place root(Place place);
    Sort& sort(Place place) { return sorts_[index(root(place))]; }
    Place join(Place a, Place b);

    void infer();
    void infer_action(const Action& action);
    Place infer(Term term, Term scope);
    void fill(Place place, Term term, Term scope);

    void see(Place place, Term value);
    void see(Term owner, std::uint32_t position, Term value);
    void see_arguments(Term term);
    void see_stated();
    bool is_stated(Term value) const;
    void add_numerals(std::vector<Term>& values);
    void add_instances(Term shape, std::vector<Term>& values);

    Model& model_;
    const Theory& theory_;
    std::vector<Sort> sorts_;
    Map<std::pair<Term, std::uint32_t>, Place> places_;
    std::vector<std::pair<Place, Term>> constants_;
    std::vector<std::pair<Place, Term>> shapes_;  // constructors over variables, which conditions compare values with
    Set<std::pair<Place, Term>> seen_;
    std::size_t variables_seen_ = 0, atoms_seen_ = 0;
    bool stated_seen_ = false;
};

}  // namespace hence::guide::open
