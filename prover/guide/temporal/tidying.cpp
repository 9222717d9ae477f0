#include "prover/guide/temporal/tidying.hpp"

namespace hence::guide::temporal {
namespace {

// A far quicker test than the course's own, for a task in which time can only rule plans out.
bool may_work_without(const Sequence& sequence, Course& course, StateBuffer& state) {
    Repertoire& repertoire = course.repertoire;
    if (repertoire.analysis.has_drift || repertoire.analysis.uses_duration) return true;
    state.assign(course.state(), course.state() + repertoire.space.width());
    repertoire.analysis.budget.spend(2 * (sequence.size() - course.size()));
    for (std::size_t i = course.size() + 1; i < sequence.size(); ++i) repertoire.space.advance(state, sequence[i].move);
    return repertoire.space.holds(state.data(), repertoire.task.goal);
}

}  // namespace

void drop_needless_moves(Solution& solution, Course& course) {
    Sequence& sequence = solution.sequence;
    StateBuffer state;
    for (std::size_t before = 0; before != sequence.size();) {
        before = sequence.size();
        course.back_to(0);
        while (course.size() < sequence.size()) {
            const std::size_t place = course.size();
            if (may_work_without(sequence, course, state)) {
                for (std::size_t i = place + 1; i < sequence.size(); ++i) course.take(sequence[i]);
                const std::optional<Merit> merit = course.conclude();
                if (merit && merit->cost <= solution.merit.cost) solution = {course.sequence(), *merit};
                course.back_to(place);
                if (merit == solution.merit) continue;
            }
            course.take(sequence[place]);
        }
    }
}

}  // namespace hence::guide::temporal
