#include "prover/guide/ground/relation.hpp"

namespace hence::guide {
namespace {

constexpr Relation::Columns all_columns = ~Relation::Columns{0};

template <class Column>
std::uint64_t hash_columns(std::size_t arity, Relation::Columns columns, const Column& column) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < arity; ++i) {
        if (columns >> i & 1) hash = (hash + column(i).id()) * 0x9E3779B97F4A7C15;
    }
    return hash ^ hash >> 32;
}

std::uint64_t hash_row(Term atom, Relation::Columns columns) {
    return hash_columns(atom.size(), columns, [&](std::size_t i) { return atom[i]; });
}

std::uint64_t hash_slots(const Slots& slots, const Frame& frame, Relation::Columns columns) {
    return hash_columns(slots.size(), columns, [&](std::size_t i) { return frame.values[slots[i]]; });
}

}  // namespace

TermList Frame::read(const Slots& slots) const {
    TermList terms;
    for (const Slot slot : slots) terms.push_back(values[slot]);
    return terms;
}

Relation::Row Relation::find(const Slots& slots, const Frame& frame) const {
    if (table_.empty()) return absent;
    const std::size_t mask = table_.size() - 1;
    for (std::size_t place = hash_slots(slots, frame, all_columns);; ++place) {
        const Row row = table_[place & mask];
        if (row == absent) return absent;
        const Term* args = rows_[row].args().data();
        std::size_t i = 0;
        while (i < slots.size() && args[i] == frame.values[slots[i]]) ++i;
        if (i == slots.size()) return row;
    }
}

Relation::Row Relation::append(Term atom) {
    if (rows_.size() * 3 >= table_.size()) {
        table_.assign(std::max<std::size_t>(16, table_.size() * 4), absent);
        for (Row row = 0; row < size(); ++row) enter(row);
    }
    rows_.push_back(atom);
    enter(size() - 1);
    return size() - 1;
}

Relation::Row Relation::append(const Slots& slots, const Frame& frame, Terms& terms) {
    return append(terms.apply(name_, frame.read(slots)));
}

void Relation::enter(Row row) {
    const std::size_t mask = table_.size() - 1;
    std::size_t place = hash_row(rows_[row], all_columns);
    while (table_[place & mask] != absent) ++place;
    table_[place & mask] = row;
}

Relation::Index& Relation::index_on(Columns columns) {
    for (Index& known : indexes_) {
        if (known.columns == columns) return known;
    }
    return indexes_.emplace_front(Index{columns});
}

void Relation::catch_up(Index& index) const {
    for (auto row = static_cast<Row>(index.next.size()); row < visible; ++row) {
        index.next.push_back(absent);
        const auto [chain, fresh] = index.chains.try_emplace(hash_row(rows_[row], index.columns), row, row);
        if (!fresh) index.next[std::exchange(chain->second.second, row)] = row;
    }
}

std::size_t Relation::variety(std::size_t column) {
    Index& by_value = index_on(Columns{1} << column);
    catch_up(by_value);
    return by_value.chains.size();
}

Relation::Row Relation::first_match(Index& index, const Slots& slots, const Frame& frame) const {
    if (index.next.size() < visible) catch_up(index);
    const auto chain = index.chains.find(hash_slots(slots, frame, index.columns));
    return chain == index.chains.end() ? absent : chain->second.first;
}

}  // namespace hence::guide
