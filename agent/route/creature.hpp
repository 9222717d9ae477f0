// What a route depends on in the one who walks it, and conditions on that.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

namespace hence::route {

constexpr double forever = std::numeric_limits<double>::infinity();

// Changes by `rate` in each unit of time from `since`, until it meets `bound`. A trait that is simply had is 1.
struct Quantity {
    double value = 1;
    double rate = 0;
    double bound = forever;
    double since = 0;

    double at(double time) const;
};

// Names are in lower case.
struct Creature {
    double speed = 1;
    std::map<std::string, Quantity> traits;
    std::vector<std::string> ignores;  // the hazards that it walks through regardless
};

// About a creature's traits, or about a cell's marks. An empty `all` is true.
struct Condition {
    enum class Kind { all, any, none, above, below };
    Kind kind = Kind::all;
    std::string name = {};  // for `above` and `below`, which are strict; a name that is lacking counts as 0
    double threshold = 0;
    std::vector<Condition> parts = {};

    template <class ValueOf>
    bool holds(const ValueOf& value_of) const {
        if (kind == Kind::above) return value_of(name) > threshold;
        if (kind == Kind::below) return value_of(name) < threshold;
        for (const Condition& part : parts) {
            if (part.holds(value_of) != (kind == Kind::all)) return kind == Kind::any;
        }
        return kind != Kind::any;
    }

    // Appends every time at which the condition may change for the creature.
    void gather_crossings(const Creature& creature, std::vector<double>& times) const;
};

}  // namespace hence::route
