#include "prover/guide/open/naming.hpp"

namespace hence::guide::open {

AdvisedStep Naming::next(const Step& step) {
    ++steps_;
    return {named(step.action), step.agent == model_->query.theory.planner ? Term() : named(step.agent)};
}

void Naming::learn(const Write& write) {
    const Term name =
        named(replace(model_->terms, write.name, model_->achievers.interval(), model_->terms.occurrence(steps_)));
    names_[(*model_)[write.variable].subject[0]] = name;
}

Term Naming::named(Term term) const {
    if (const auto found = names_.find(term); found != names_.end()) return found->second;
    if (!has_unknown(term) || term.is(Op::fresh)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(named(arg));
    return model_->terms.with_args(term, args);
}

}  // namespace hence::guide::open
