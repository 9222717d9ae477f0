// The state of a check: which lines and names are in scope, what each line rests on, and the story so far.
#pragma once

#include <array>

#include "prover/kernel/evidence.hpp"
#include "prover/kernel/orderings.hpp"
#include "prover/kernel/story.hpp"

namespace hence {

class Scope {
public:
    // For one stage. `starts` has the first line of each, and then the number of lines.
    Scope(Query& asked, Evaluator& shared, const Proof& checked, std::span<const LineId> starts, StageId place);

    // Around each rule: the first checks the citations, the second the names in the conclusion.
    void begin_line(const Line& line);
    void end_line(const Line& line);
    LineId current() const { return static_cast<LineId>(first_ + lines_.size()); }
    std::size_t depth() const { return subproofs_.size(); }

    template <std::size_t Count>
    std::array<Term, Count> premises(const Line& line) const {
        require(line.premises.size() == Count, "the rule takes another number of premises");
        std::array<Term, Count> formulas;
        for (std::size_t i = 0; i < Count; ++i) formulas[i] = proof[line.premises[i]].formula;
        return formulas;
    }

    // The premises as evidence. Unless the line only derives `false`, they must not contradict each other.
    Evidence& evidence(const Line& line);

    void open_subproof(bool is_supposition);
    // Closes the innermost subproof, which the line's first premise must have opened by `opener`.
    void close_subproof(const Line& line, Rule opener);
    void introduce(std::span<const Term> names);

    // Whether the current line rests on a supposition that is still open.
    bool is_hypothetical() const { return rests_on_.supposition != none; }
    // The current line rests on what is learned at the event, or no longer needs to say so since an ordering does.
    void rest_on(std::uint32_t event);
    void release(std::uint32_t event);
    void release_all() { rests_on_.learned.clear(); }
    // Orders all that the current line has learned before the point, if it is not too late for that.
    bool order_knowledge_before(Term point);

    Query& query;
    Terms& terms;
    const Proof& proof;
    const std::span<const LineId> stage_starts;
    const StageId stage;
    Evaluator& evaluator;
    Story story;
    Orderings orderings;
    Assumptions assumptions;

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    struct Support {
        std::uint32_t supposition = none;  // the depth of the outermost open one
        SmallVector<std::uint32_t, 2> learned;
    };
    struct LineState {
        Support support;
        std::uint32_t subproof;  // the line that opened the innermost one around it
    };
    class Premises : public Evidence {
    public:
        explicit Premises(Scope& scope) : Evidence(scope.evaluator, scope.terms), scope_(scope) {}
        // What is only supposed is not known.
        bool known_at(Term time) override { return !scope_.is_hypothetical() && scope_.order_knowledge_before(time); }

    private:
        Scope& scope_;
    };

    std::uint32_t innermost() const { return subproofs_.empty() ? none : subproofs_.back(); }
    bool is_open(std::uint32_t subproof) const {
        return subproof == none || std::ranges::binary_search(subproofs_, subproof);
    }
    void require_in_scope(Term term) const;

    const std::size_t first_ = index(stage_starts[index(stage)]);
    std::vector<LineState> lines_;
    std::vector<std::uint32_t> subproofs_;
    Map<Term, std::uint32_t> names_;  // every name ever introduced, and its subproof
    Support rests_on_;
    Premises evidence_;
};

// Each checks one line of its kind, and throws Rejected.
void check_logical_rule(const Line& line, Scope& scope);
void check_theory_rule(const Line& line, Scope& scope);
void check_story_rule(const Line& line, Scope& scope);
void check_uncertain_rule(const Line& line, Scope& scope);

void expect(Term found, Op op, const char* shape);
void expect_equal(Term expected, Term found);

}  // namespace hence
