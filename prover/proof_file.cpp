#include "prover/proof_file.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"
#include "logic/tal/formula_reader.hpp"
#include "logic/tal/shapes.hpp"

namespace hence {
namespace {

LineId line_number(const SExpr& form) {
    const std::int64_t number = read_number(form).value_or(0).to_integer().value_or(0);
    if (number < 1 || number > std::numeric_limits<std::int32_t>::max()) form.reject("a line number");
    return static_cast<LineId>(number - 1);
}

Proof::Claim read_header(const SExpr& form) {
    if (!form.starts_with("hence-proof") || form.size() != 3) form.reject("(hence-proof VERSION CLAIM)");
    if (!form[1].is(std::to_string(proof_format_version)))
        form[1].reject(fmt::format("format version {}", proof_format_version));
    if (!form[2].is("plan") && !form[2].is("answer")) form[2].reject("'plan' or 'answer'");
    return form[2].is("plan") ? Proof::Claim::plan : Proof::Claim::answer;
}

Line read_line(const SExpr& form, std::size_t place, Terms& terms) {
    if (form.size() < 3) form.reject("(NUMBER FORMULA RULE PREMISE... [(with TERM...)])");
    if (index(line_number(form[0])) != place) form[0].reject(fmt::format("line {}", place + 1));
    const std::optional<Rule> rule = rule_named(fold_case(form[2].word("the name of a rule")));
    if (!rule) form[2].reject("the name of a rule");
    Line line{read_exact(terms, form[1]), *rule};
    for (const SExpr& item : form.from(3)) {
        if (!item.starts_with("with")) {
            line.premises.push_back(line_number(item));
            continue;
        }
        for (const SExpr& term : item.from(1)) line.terms.push_back(read_exact(terms, term));
    }
    return line;
}

}  // namespace

std::string write_proof(const Proof& proof) {
    std::string text = fmt::format("(hence-proof {} {})\n", proof_format_version,
                                   proof.claim == Proof::Claim::plan ? "plan" : "answer");
    for (std::size_t i = 0; i < proof.lines.size(); ++i) {
        const Line& line = proof.lines[i];
        text += fmt::format("({} {} {}", i + 1, print_exact(line.formula), rule_name(line.rule));
        for (const LineId premise : line.premises) text += fmt::format(" {}", index(premise) + 1);
        if (!line.terms.empty()) text += " (with";
        for (const Term term : line.terms) text.append(" ").append(print(term));
        text += line.terms.empty() ? ")\n" : "))\n";
    }
    return text;
}

Proof read_proof(const Source& source, Terms& terms) {
    std::optional<Proof> proof;
    for_each_sexpr(source, [&](const SExpr& form) {
        if (proof) {
            proof->add(read_line(form, proof->lines.size(), terms));
        } else {
            proof = Proof{read_header(form)};
        }
    });
    if (!proof) throw InputError({&source, 0}, "expected (hence-proof VERSION CLAIM)");
    return std::move(*proof);
}

}  // namespace hence
