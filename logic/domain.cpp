#include "logic/domain.hpp"

namespace hence {

const Action* Domain::action_named(Term name) const {
    const auto found = name ? action_index.find(name) : action_index.end();
    return found == action_index.end() ? nullptr : &actions[found->second];
}

const Rate* Domain::rate_of(Term fluent) const {
    for (const Rate& rate : rates) {
        if (may_equal(rate.fluent, fluent)) return &rate;
    }
    return nullptr;
}

}  // namespace hence
