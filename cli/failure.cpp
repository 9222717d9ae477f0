#include "cli/failure.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "cli/terminal.hpp"
#include "extract/json.hpp"
#include "prover/explain/why_not.hpp"

namespace hence::cli {
namespace {

struct FailureForm {
    std::string_view words, status;
    Exit exit;
};

Exit report_failure(const FailureForm& form, std::string_view reason, const Explanation& why, std::string_view format) {
    const std::string text = format == "json" ? render_json_failure(form.status, reason, why)
                                              : fmt::format("{}: {}\n{}", form.words, reason, fitted(to_text(why, 1)));
    // A picture or a page has no form for a failure.
    const bool is_markup = format == "svg" || format == "dot" || format == "html";
    std::fwrite(text.data(), 1, text.size(), is_markup ? stderr : stdout);
    return form.exit;
}

}  // namespace

Exit report_no_plan(const Outcome& outcome, Query& query, std::string_view format) {
    if (outcome.status != Outcome::Status::no_plan)
        return report_failure({"gave up", "gave-up", Exit::gave_up}, outcome.reason, {}, format);
    return report_failure({"no plan", "no-plan", Exit::refuted}, outcome.reason, explain::why_not(query), format);
}

Exit report_invalid(std::string_view reason, std::string_view format) {
    return report_failure({"invalid", "no-plan", Exit::refuted}, reason, {}, format);
}

}  // namespace hence::cli
