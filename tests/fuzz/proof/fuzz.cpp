// A theory, then a proof file or a plan file to hold against it.
#include "prover/plan_file.hpp"
#include "prover/proof_file.hpp"
#include "prover/prover.hpp"
#include "tests/fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hence;
    return fuzz::survive(data, size, [](const std::string& input) {
        const std::vector<Text> texts = fuzz::texts_in(input);
        const Loaded loaded = load({texts.front()});
        const Source source("claim", texts.back().contents);
        fuzz::ShortBudget budget;
        Query query(loaded.theory, budget, fuzz::warm_arithmetic());
        if (!source.text().starts_with("(hence-proof")) {
            Statistics statistics;
            validate(query, read_plan(source, query), statistics);
            return;
        }
        try {
            check(query, read_proof(source, query.terms));
        } catch (const Rejected&) {
        }
    });
}
