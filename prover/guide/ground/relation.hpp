// The tuples of one predicate or fluent. A row is the atom's own term, and keeps its number as the relation grows.
#pragma once

#include <cstdint>
#include <forward_list>
#include <vector>

#include "logic/bindings.hpp"

namespace hence::guide {

// A place in the frame, which is one array with the values of all variables and constants.
using Slot = std::uint32_t;
using Slots = SmallVector<Slot, 6>;

struct Frame {
    std::vector<Term> values;
    std::vector<bool> constant;

    Slot add(Term value = {}) {
        values.push_back(value);
        constant.push_back(static_cast<bool>(value));
        return static_cast<Slot>(values.size() - 1);
    }
    TermList read(const Slots& slots) const;
};

class Relation {
public:
    using Row = std::uint32_t;
    using Columns = std::uint64_t;  // a bit for each
    static constexpr Row absent = UINT32_MAX;
    static constexpr std::size_t max_arity = 64;

    // Chains together, in order, the visible rows that agree in some columns, and perhaps a few others.
    struct Index {
        Columns columns;
        Map<std::uint64_t, std::pair<Row, Row>> chains = {};  // the first row and the last
        std::vector<Row> next = {};
    };

    Relation(Term name, bool changes) : name_(name), changes_(changes) {}

    Term name() const { return name_; }
    bool changes() const { return changes_; }
    Row size() const { return static_cast<Row>(rows_.size()); }
    Term operator[](Row row) const { return rows_[row]; }

    Row find(const Slots& slots, const Frame& frame) const;
    // The atom must be new.
    Row append(Term atom);
    Row append(const Slots& slots, const Frame& frame, Terms& terms);

    Index& index_on(Columns columns);
    // How many different values the visible rows have in the column.
    std::size_t variety(std::size_t column);
    Row first_match(Index& index, const Slots& slots, const Frame& frame) const;

    Row visible = 0;  // joins see only the rows before this one
    // For each row, its fact, or its expression if the fluent is numeric.
    std::vector<std::uint32_t> ground;

private:
    void enter(Row row);
    void catch_up(Index& index) const;

    Term name_;
    bool changes_;
    std::vector<Term> rows_;
    std::vector<Row> table_;  // open addressing, so that a tuple is looked up without making its term
    std::forward_list<Index> indexes_;
};

}  // namespace hence::guide
