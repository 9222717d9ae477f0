#include <fmt/core.h>

#include <array>
#include <iomanip>
#include <sstream>

#include "cli/ask.hpp"
#include "cli/failure.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/signals.hpp"
#include "cli/terminal.hpp"
#include "cli/why.hpp"
#include "cli/workbench.hpp"
#include "extract/text.hpp"
#include "extract/typography.hpp"

namespace hence::cli {
namespace {

// A file name with spaces may be put in double quotes.
std::vector<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word);) words.push_back(word);
    return words;
}

bool has_open_bracket(const std::string& text) {
    const Source source("input", text);
    std::ptrdiff_t open = 0;
    for (const Token& token : tokenize(source)) {
        if (token.text == "(") ++open;
        if (token.text == ")") --open;
    }
    return open > 0;
}

class Repl {
public:
    explicit Repl(const SessionArguments& arguments) : arguments_(arguments) {}

    // A mistake costs only its own command.
    Exit run() {
        change([&](Workbench& bench) {
            for (const std::string& path : arguments_.files) bench.add_file(path);
            bench.goal = arguments_.goal;
        });
        const LineReader reader;
        if (reader.is_interactive()) print_out("Type help for the commands, and quit or Ctrl-D to leave.\n");
        while (!is_over_) {
            try {
                obey(read_command(reader));
            } catch (const InputError& error) {
                print_out(fmt::format("{}\n", error.what()));
            } catch (const LimitReached& limit) {
                print_out(fmt::format("gave up: {}\n", limit.what()));
            } catch (const std::bad_alloc&) {
                print_out("gave up: the memory limit was reached\n");
            }
        }
        return Exit::proved;
    }

private:
    struct Order {
        std::string_view name, operand, help;
        void (Repl::*run)(const std::string&);
    };

    static std::span<const Order> orders() {
        static constexpr auto all = std::to_array<Order>({
            {"load", "FILE...", "add files to the theory", &Repl::load},
            {"reload", "", "read the files again", &Repl::reload},
            {"tell", "STATEMENT", "add a fact, an action or any other statement", &Repl::tell},
            {"retract", "STATEMENT", "take back one that was told or that a file has", &Repl::retract},
            {"ask", "FORMULA", "answer a question, with no new actions", &Repl::ask},
            {"plan", "[GOAL]", "find a plan; a goal given here stays", &Repl::plan},
            {"prove", "[LINE]", "show the plan's proof in outline, or all that one line rests on", &Repl::prove},
            {"why", "[STEP [STEP]]", "explain every step, one step, or the order of two", &Repl::why},
            {"why-not", "[GOAL]", "explain why there is no plan", &Repl::why_not},
            {"help", "", "show this", &Repl::help},
            {"quit", "", "leave", &Repl::quit},
        });
        return all;
    }

    // An open bracket continues on the next line. Ctrl-C discards what has been typed.
    std::string read_command(const LineReader& reader) {
        if (reader.is_interactive()) watch_for_interrupt();
        std::optional<std::string> line = reader.read("hence> ");
        std::string text = line.value_or("");
        while (line && has_open_bracket(text)) {
            line = reader.read("   ... ");
            text.append("\n").append(line.value_or(""));
        }
        if (line) return text;
        is_over_ = !reader.is_interactive() || !was_interrupted();
        if (reader.is_interactive()) print_out("\n");
        return is_over_ ? text : "";
    }

    void obey(std::string_view text) {
        const std::string_view name = take_word(text);
        if (name.empty() || name.starts_with(';')) return;
        const auto order = std::ranges::find(orders(), fold_case(name), &Order::name);
        if (order == orders().end()) {
            std::vector<std::string_view> names;
            for (const Order& known : orders()) names.push_back(known.name);
            const std::string hint = suggestion(name, names);
            throw InputError({}, fmt::format("'{}' is not a command{}", name, hint.empty() ? "; try help" : hint));
        }
        if (text.empty() && !order->operand.empty() && !order->operand.starts_with('['))
            throw InputError({}, fmt::format("expected {} {}", order->name, order->operand));
        (this->*order->run)(std::string(text));
    }

    // The change is kept only if the theory then loads.
    template <class Edit>
    void change(const Edit& edit) {
        Workbench changed = bench_;
        edit(changed);
        for (const std::string& warning : changed.load().warnings) {
            if (warned_.insert(warning).second) print_out(warning + "\n");
        }
        bench_ = std::move(changed);
        outcome_.reset();
    }

    void load(const std::string& paths) {
        change([&](Workbench& bench) {
            for (const std::string& path : words_of(paths)) bench.add_file(path);
        });
    }
    void reload(const std::string& /*unused*/) {
        change([](Workbench& bench) { bench.reread_files(); });
    }
    void tell(const std::string& statement) {
        change([&](Workbench& bench) { bench.tell(statement); });
    }
    void retract(const std::string& statement) {
        change([&](Workbench& bench) { bench.retract(statement); });
    }

    void ask(const std::string& question) {
        Session session(arguments_, [&] { return bench_.load(question); });
        const Reply reply = hence::ask(session.query);
        session.clear_progress();
        print_out(reply_as_text(reply, session.loaded.theory, false));
    }

    // Null, once the lack of a plan has been reported. A plan is kept until something changes.
    const Theorem* planned(const std::string& goal = "") {
        if (!goal.empty()) change([&](Workbench& bench) { bench.goal = goal; });
        if (!outcome_ || !outcome_->theorem) {
            outcome_.reset();
            session_.emplace(arguments_, [&] { return bench_.load(); });
            outcome_ = hence::plan(session_->query, {}, session_->statistics);
            session_->clear_progress();
        }
        if (outcome_->theorem) return &*outcome_->theorem;
        report_no_plan(*outcome_, session_->query, "text");
        return nullptr;
    }

    void plan(const std::string& goal) {
        if (const Theorem* theorem = planned(goal)) print_out(render_steps(Plan(*theorem)));
    }

    void why_not(const std::string& goal) {
        if (const Theorem* theorem = planned(goal)) print_out("There is a plan.\n" + render_steps(Plan(*theorem)));
    }

    void prove(const std::string& line) {
        const Theorem* theorem = planned();
        if (!theorem) return;
        FitchStyle style = terminal_style();
        style.outline = line.empty();
        if (!line.empty())
            style.slice = static_cast<LineId>(numbered(words_of(line)[0], theorem->proof().lines.size(), "line"));
        print_out(render_fitch(*theorem, session_->loaded.theory, style));
    }

    void why(const std::string& steps) {
        const std::vector<std::string> numbers = words_of(steps);
        if (numbers.size() > 2) throw InputError({}, "expected at most two steps");
        WhyQuestion question;
        if (!numbers.empty()) question.step = numbers[0];
        if (numbers.size() == 2) question.other = numbers[1];
        if (const Theorem* theorem = planned())
            print_out(fitted(to_text(explain_plan(*theorem, session_->loaded.theory, question))));
    }

    void help(const std::string& /*unused*/) {
        for (const Order& order : orders())
            print_out(fmt::format("{:8}{:15}{}\n", order.name, order.operand, order.help));
    }

    void quit(const std::string& /*unused*/) { is_over_ = true; }

    const SessionArguments& arguments_;
    Workbench bench_;
    std::optional<Session> session_;
    std::optional<Outcome> outcome_;
    Set<std::string> warned_;
    bool is_over_ = false;
};

}  // namespace

Command repl_command() {
    const auto arguments = std::make_shared<SessionArguments>();
    std::vector<Parameter> parameters = arguments->parameters();
    parameters.front().required = false;
    return {"repl", "Change a theory, plan and ask, one command at a time", std::move(parameters),
            [arguments] { return Repl(*arguments).run(); }};
}

}  // namespace hence::cli
