// What an event reads and writes. Two events may be reordered, or be simultaneous, unless their footprints conflict.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/temporal/clocked_task.hpp"

namespace hence::guide::temporal {

// A fact outside any group, a group, a quantity, or the attention of an agent that does one thing at a time.
enum class Variable : std::uint32_t {};

struct Access {
    enum class Mode : std::uint8_t { read, increase, write };
    Variable variable;
    Mode mode;
};

constexpr bool commute(Access::Mode a, Access::Mode b) { return a == b && a != Access::Mode::write; }

// To drift is to change with no event: the clock does, and so does a quantity with a rate.
struct Footprint {
    SmallVector<Access, 6> accesses;   // each variable once
    std::vector<Comparison> drifting;  // those that it reads, even behind derived facts
    std::vector<const QuantityRate*> rates;
    bool pinned = false;  // what drifts does more to it than decide a plain precondition
    bool uses_duration = false;

    bool minds_clock() const { return pinned || !drifting.empty() || !rates.empty(); }
    void add(Access access);
    bool conflicts_with(const Footprint& other) const;
};

class Footprints {
public:
    Footprints(const ClockedTask& task, Budget& budget);

    std::size_t variable_count() const { return index(attention()) + 1; }
    Variable of(Fact fact) const;
    Variable of(Quantity quantity) const;
    Variable attention() const { return of(static_cast<Quantity>(task_.quantities.size())); }

    bool is_derived(Fact fact) const { return bodies_.contains(fact); }
    const QuantityRate* rate_of(Quantity quantity) const { return rates_[index(quantity)]; }

    Footprint of(const Operator& event) const;
    void add_reads(const Condition& condition, Footprint& footprint, bool is_precondition = true) const;
    // Says whether the expression drifts.
    bool add_reads(Expression expression, Footprint& footprint) const;

private:
    void add_access(Quantity quantity, Access::Mode mode, Footprint& footprint) const;
    void add_change(const Change& change, Footprint& footprint) const;

    const ClockedTask& task_;
    Budget& budget_;
    std::vector<const QuantityRate*> rates_;
    Map<Fact, SmallVector<const Condition*, 2>> bodies_;
};

}  // namespace hence::guide::temporal
