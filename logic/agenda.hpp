// The narrated events, in the order in which they happen.
#pragma once

#include <vector>

#include "logic/theory.hpp"

namespace hence {

struct Happening {
    Rational time;
    Term formula;  // an occurrence or a dated value, with a periodic one's times moved on
    Phase phase;   // of an occurrence; a dated value is `finish`
    Position where;
};

class Agenda {
public:
    // From t-now on, unless the past is asked for. An occurrence that is under way then has only its finish.
    Agenda(const Theory& theory, Terms& terms, bool with_past = false);

    // Null when nothing more is going to happen.
    const Happening* next() const { return waiting_.empty() ? nullptr : &waiting_.front().happening; }
    // How often it repeats, or zero.
    const Rational& period() const { return waiting_.front().period; }
    void pop();
    // The same, but it does not come round again.
    void drop();

private:
    struct Entry {
        Happening happening;
        Rational period;
        std::size_t rank;  // breaks ties by the order of statement
    };
    static bool later(const Entry& a, const Entry& b);
    void push(Entry entry);
    void repeat(Entry entry, const Rational& delay);

    Terms& terms_;
    std::vector<Entry> waiting_;
};

}  // namespace hence
