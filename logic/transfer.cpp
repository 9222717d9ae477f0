#include "logic/transfer.hpp"

#include "logic/bindings.hpp"

namespace hence {

Term transfer(Terms& terms, Term term) {
    if (!term) return term;
    if (term.is(Op::number)) return terms.number(term.number());
    TermList args;
    for (const Term arg : term.args()) args.push_back(transfer(terms, arg));
    return terms.named(term.op(), term.head() ? terms.name(term.name(), term.bracketed()) : Term(), args);
}

}  // namespace hence
