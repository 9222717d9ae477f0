// The events so far, in order, with an index from each fluent to the events that may change it.
#pragma once

#include <deque>

#include "prover/kernel/event.hpp"

namespace hence {

// Where a time point stands: just before an event or just after it.
struct Place {
    std::uint32_t event;
    bool after;

    // The first event that has not yet happened here.
    std::uint32_t next_event() const { return event + (after ? 1 : 0); }
    friend auto operator<=>(Place a, Place b) = default;
};

struct WriteId {
    std::uint32_t event, write;
};

// Writes in order of time. They are all to `fluent`, or if that is null, to fluents with unknown parts.
struct History {
    Term fluent;
    std::span<const WriteId> writes;

    // Those by the events from `first` up to, and not including, `last`.
    std::span<const WriteId> between(std::uint32_t first, std::uint32_t last) const;
};

class Timeline {
public:
    std::uint32_t size() const { return static_cast<std::uint32_t>(events_.size()); }
    const Event& operator[](std::uint32_t event) const { return events_[event]; }
    const Write& operator[](WriteId id) const { return events_[id.event].writes[id.write]; }

    std::optional<Place> find(Term point) const;
    // Throws Rejected if the point is not on the timeline.
    Place place(Term point) const;

    // An event is opened so that facts can be carried up to it, filled in, and then closed.
    Event& open(Term before, std::optional<Rational> clock);
    Event* opened() { return is_open_ ? &events_.back() : nullptr; }
    void close(Term after);

    // Every write that may be to the fluent, which must be a symbol, is in one of these.
    SmallVector<History> histories(Term fluent) const;

private:
    struct Family {
        std::vector<Term> fluents;
        std::vector<WriteId> vague;
    };

    std::deque<Event> events_;
    bool is_open_ = false;
    Map<Term, Place> places_;
    Map<Term, SmallVector<WriteId, 2>> exact_;
    Map<Term, Family> families_;  // by the fluent's name, or under null if even that is unknown
};

}  // namespace hence
