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
    enum class Span : std::uint8_t {
        future,       // from t-now on; an occurrence that is under way then has only its finish
        latest_past,  // the rest, but only the last round of what repeats
        whole,
    };

    Agenda(const Theory& theory, Terms& terms, Span span = Span::future);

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
