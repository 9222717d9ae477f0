#include "prover/guide/open/prospect.hpp"

namespace hence::guide::open {
namespace {

Rational remainder(const Rational& a, const Rational& b) { return a - b * (a / b).floor(); }

Rational common_divisor(Rational a, Rational b) {
    while (b != 0) a = std::exchange(b, remainder(a, b));
    return a;
}

}  // namespace

Prospect::Prospect(Model& model, Term comparison) : model_(&model), relation_(comparison.op()), sum_(comparison[0]) {
    at_first_.constant = sum_.constant;
    for (const auto& [part, factor] : sum_.parts) {
        const bool is_quantity = part.is(Op::parameter);
        // Time passes by itself, and products are not followed.
        may_hold_ = is_quantity ? model.query.theory.domain().rate_of(part[0]) != nullptr : has_quantity(part);
        if (may_hold_) return;
        at_first_.add(is_quantity ? model[model.find(part[0])].initial : part, factor);
    }
    may_hold_ = model.premises.compare(relation_, at_first_.term(model.terms), comparison[1]) == Verdict::yes;
    for (const auto& [unknown, factor] : at_first_.parts) {
        const Linear alone(unknown);
        const Range range = model.premises.range(alone);
        if (!(factor > 0 ? range.most : range.least) && model.premises.only_bounded(alone)) unbounded_ = unknown;
    }
}

bool Prospect::helps(const Linear& change) const {
    const Range range = model_->premises.range(change);
    const bool lowers = !range.least || *range.least < 0, raises = !range.most || *range.most > 0;
    if (relation_ != Op::equal) return lowers;
    return !at_first_.parts.empty() ? lowers || raises : at_first_.constant > 0 ? lowers : raises;
}

void Prospect::consider(std::span<const Write* const> writes) {
    Linear net;
    for (const Write* write : writes) {
        for (const auto& [part, factor] : sum_.parts) {
            if (!part.is(Op::parameter) || part[0] != (*model_)[write->variable].subject) continue;
            Linear own;
            for (Linear* change : {&net, &own}) {
                change->add(write->value, factor);
                change->add(part, -factor);
            }
            is_helped_ = is_helped_ || helps(own);
        }
    }
    const auto may_cancel = [&](const auto& part) {
        return has_quantity(part.first) || contains(part.first, unbounded_);
    };
    if (unbounded_) {
        may_hold_ = may_hold_ || std::ranges::any_of(net.parts, may_cancel);
    } else if (relation_ != Op::equal || !net.parts.empty() || !at_first_.parts.empty()) {
        may_hold_ = may_hold_ || helps(net) || (relation_ == Op::equal && !net.parts.empty());
    } else {
        has_gained_ = has_gained_ || helps(net);
        stride_ = common_divisor(stride_, net.constant);
        may_hold_ = may_hold_ || (has_gained_ && remainder(at_first_.constant, stride_) == 0);
    }
}

}  // namespace hence::guide::open
