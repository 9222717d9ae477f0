#include "logic/load.hpp"

#include "logic/tal/tal_reader.hpp"

namespace hence {

Loaded load(std::vector<Text> texts, const LoadOptions& options) {
    Loaded loaded;
    Theory& theory = loaded.theory;
    TalReader tal(theory, loaded.vocabulary, options);
    for (Text& text : texts) {
        const Source& source = theory.keep(std::move(text.name), std::move(text.contents));
        tal.add(source);
    }
    tal.read();
    if (options.goal) tal.read_goal(theory.keep("--goal", *options.goal));
    theory.finish();
    return loaded;
}

}  // namespace hence
