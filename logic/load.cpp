#include "logic/load.hpp"

#include "logic/past.hpp"
#include "logic/pddl/reader.hpp"
#include "logic/rts/rts_reader.hpp"
#include "logic/tal/tal_reader.hpp"

namespace hence {

Loaded load(std::vector<Text> texts, const LoadOptions& options) {
    Loaded loaded;
    Theory& theory = loaded.theory;
    TalReader tal(theory, loaded.vocabulary, options);
    std::vector<const Source*> pddl_sources, rts_sources;
    for (Text& text : texts) {
        const Source& source = theory.keep(std::move(text.name), std::move(text.contents));
        if (pddl::recognises(source.text())) {
            pddl_sources.push_back(&source);
        } else if (is_rts(source)) {
            rts_sources.push_back(&source);
        } else {
            tal.add(source);
        }
    }
    if (!pddl_sources.empty()) {
        loaded.language = Language::pddl;
        pddl::read(pddl_sources, theory, loaded.vocabulary, loaded.warnings);
        if (pddl_sources.size() == texts.size()) loaded.vocabulary.make_strict();
    }
    if (!rts_sources.empty()) {
        loaded.language = Language::rts;
        tal.add(rts_as_tal(rts_sources), /*from_library=*/true);
    }
    tal.read();
    if (options.goal) tal.read_goal(theory.keep("--goal", *options.goal));
    theory.finish();
    for (const auto& [fluent, value, where] : legacy_of(theory, theory.terms()).values)
        theory.add_initial(fluent, value, where);
    return loaded;
}

}  // namespace hence
