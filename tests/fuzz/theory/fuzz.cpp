// TAL, PDDL and RTS texts, read and then planned or asked.
#include "extract/json.hpp"
#include "logic/tal/writer.hpp"
#include "prover/deduction/answer.hpp"
#include "prover/prover.hpp"
#include "tests/fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hence;
    return fuzz::survive(data, size, [&](const std::string& input) {
        const Loaded loaded = load(fuzz::texts_in(input));
        write_tal(loaded.theory);
        fuzz::ShortBudget budget;
        Query query(loaded.theory, budget, fuzz::warm_arithmetic());
        Statistics statistics;
        if (size % 4 == 0) {
            ask(query);
        } else if (const Outcome outcome = plan(query, {}, statistics); outcome.theorem) {
            render_json(Plan(*outcome.theorem));
        }
    });
}
