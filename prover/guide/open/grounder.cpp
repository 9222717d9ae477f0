#include "prover/guide/open/grounder.hpp"

#include "logic/agenda.hpp"
#include "prover/guide/open/findings.hpp"
#include "prover/guide/open/goal.hpp"
#include "prover/guide/open/steps.hpp"

namespace hence::guide::open {
namespace {

struct Job {
    enum class Kind : std::uint8_t { goal, search, occurrence, derivation, narration };
    Kind kind;
    Term subject;
    Term purpose = {};  // the subject of the variable for whose sake it was first done
    const Law* law = nullptr;
    Bindings bindings = {};
    Network result = {};
    Term obstacle = {};
    bool waiting = false;
};

class Grounder {
public:
    explicit Grounder(Model& model)
        : model_(model),
          terms_(model.terms),
          theory_(model.query.theory),
          reader_(model),
          conditions_(model, reader_),
          maker_(model, reader_, conditions_) {}

    std::optional<Network> operator()() {
        jobs_.push_back({Job::Kind::goal});
        if (!theory_.narrative().empty()) jobs_.push_back({Job::Kind::narration});
        // New work comes before work done again, and pools grow last, so that few jobs are done more than twice.
        do {
            run_new_jobs();
            if (model_.stale.empty()) reader_.pools().update();
        } while (run_stale_jobs() && has_time());
        return has_time() ? std::optional(collect()) : std::nullopt;
    }

private:
    bool has_time() const {
        constexpr std::uint64_t most = 20'000'000;
        return model_.effort.may_ground_long ||
               model_.query.budget.spent() - began_ < std::min(model_.effort.work, most);
    }

    void run_new_jobs() {
        for (follow_news(); started_ < jobs_.size() && has_time(); follow_news()) run(static_cast<JobId>(started_++));
    }

    bool run_stale_jobs() {
        std::vector<JobId> stale = std::exchange(model_.stale, {});
        std::erase_if(stale, [&](JobId id) { return std::exchange(jobs_[index(id)].waiting, true); });
        for (auto id = stale.begin(); id != stale.end() && has_time(); ++id) run(*id);
        return !stale.empty();
    }

    void run(JobId id) {
        Job& job = jobs_[index(id)];
        job.waiting = false;
        model_.running = id;
        conditions_.obstacle = {};
        conditions_.among_alternatives = job.kind == Job::Kind::derivation;
        bool fruitful = true;
        switch (job.kind) {
            case Job::Kind::goal:
                job.result = ground_goal(model_, reader_, conditions_);
                fruitful = job.result.goal.has_value();
                break;
            case Job::Kind::search: {
                const std::vector<Term> found = maker_.occurrences(*job.law, job.bindings);
                for (const Term occurs : found) add_occurrence(occurs, job.purpose);
                fruitful = !found.empty();
                break;
            }
            case Job::Kind::occurrence:
                job.result.steps = maker_.steps(job.subject);
                fruitful = !job.result.steps.empty();
                break;
            case Job::Kind::derivation: derive(job.subject, job.result.derivations); break;
            case Job::Kind::narration: narrate(job.result.occasions); break;
        }
        job.obstacle = fruitful ? Term() : conditions_.obstacle;
    }

    void add_occurrence(Term occurs, Term purpose) {
        if (!occurrences_.insert(occurs).second) return;
        model_.query.budget.allocate(4 * sizeof(Job));
        jobs_.push_back({Job::Kind::occurrence, occurs, purpose});
    }

    void follow_news() {
        for (; variables_seen_ < model_.variables.size(); ++variables_seen_) {
            follow(model_.variables[variables_seen_]);
        }
        for (const auto& [id, direction] : std::exchange(model_.wants, {})) seek_writers(model_[id].subject, direction);
        for (const Atom atom : std::exchange(model_.news, {})) {
            const auto [id, value, possible] = model_[atom];
            carriers_[value].push_back(id);
            if (model_.find(terms_.make(Op::standard_id, {value})) != VariableId::none) seek_sensors(id, value);
        }
        if (variables_seen_ < model_.variables.size()) follow_news();
    }

    void follow(const Variable& variable) {
        const Term subject = variable.subject;
        if (variable.kind == Variable::Kind::fluent) {
            const auto use = model_.numbers.uses.find(subject);
            seek_writers(subject, use == model_.numbers.uses.end() ? std::uint8_t{both_ways} : use->second);
        } else if (variable.kind == Variable::Kind::finding) {
            seek_observers(statement_of(variable));
        } else if (subject && subject.is(Op::standard_id)) {
            for (const VariableId carrier : carriers_[subject[0]]) seek_sensors(carrier, subject[0]);
            if (!std::exchange(seeks_teachers_, true)) seek_teachers();
        } else if (subject && subject.is(Op::occurs)) {
            add_occurrence(subject, subject);
        } else if (subject && (variable.kind == Variable::Kind::derived || subject.is(Op::occlude))) {
            jobs_.push_back({Job::Kind::derivation, subject});
        }
    }

    void seek_writers(Term fluent, std::uint8_t direction) {
        model_.achievers.for_each_writer(fluent, [&](const Achiever& achiever, const Bindings& bindings) {
            if (direction == both_ways || (model_.achievers.direction(achiever, bindings) & direction) != 0) {
                seek(*achiever.law, bindings, fluent);
            }
        });
    }

    void seek_sensors(VariableId carrier, Term unknown) {
        model_.achievers.for_each_sensor(model_[carrier].subject,
                                         [&](const Achiever& sensor, const Bindings& bindings) {
                                             seek(*sensor.law, bindings, terms_.make(Op::standard_id, {unknown}));
                                         });
    }

    void seek_observers(Term statement) {
        // An unknown is the value of a fluent at t-now, or what an effect left in one.
        TermList subjects;
        if (statement.is(Op::symbol)) subjects.push_back(statement);
        for_each_part(statement, Op::value, [&](Term unknown) { subjects.push_back(unknown[1]); });
        for_each_part(statement, Op::fresh, [&](Term unknown) { subjects.push_back(unknown[0]); });
        for (const Achiever& observer : model_.achievers.observers()) {
            const Term seen = observer.effect->value;
            TermList patterns{seen.is(Op::negation) ? seen[0] : seen};
            if (!patterns[0].is(Op::symbol)) patterns.clear();
            for_each_part(seen, Op::value, [&](Term value) { patterns.push_back(value[1]); });
            for (const Term pattern : patterns) {
                for (const Term subject : subjects) seek_if_fits(*observer.law, pattern, subject);
            }
        }
    }

    void seek_if_fits(const Law& law, Term pattern, Term subject) {
        Bindings bindings;
        if (model_.achievers.begin(law, bindings) && fits(pattern, subject, bindings)) seek(law, bindings, {});
    }

    void seek_teachers() {
        for (const Law* law : model_.achievers.teachers()) {
            if (Bindings bindings; model_.achievers.begin(*law, bindings)) seek(*law, bindings, {});
        }
        // A fluent that is said to have the same value as another is as good to ask about.
        for (const Term fluent : model_.premises.mentioned()) model_.fluent(fluent);
    }

    void seek(const Law& law, const Bindings& bindings, Term purpose) {
        TermList instance{law.axiom.formula};
        for (const Term variable : law.axiom.formula.bound())
            instance.push_back(substitute(terms_, variable, bindings));
        if (!searches_.insert(terms_.make(Op::conjunction, instance)).second) return;
        model_.query.budget.allocate(4 * sizeof(Job));
        jobs_.push_back({Job::Kind::search, substitute(terms_, law.occurs, bindings), purpose, &law, bindings});
    }

    void derive(Term subject, std::vector<Derivation>& derivations) {
        derivations.clear();
        if (subject.is(Op::occlude)) return derive_breach(subject, derivations);
        const VariableId id = model_.find(subject);
        const bool is_hoped = subject.is(Op::negation), is_about_atom = subject.is(Op::conjunction);
        const Term target = is_hoped || is_about_atom ? subject[0] : subject;
        const auto add = [&](Term scope, Term pattern, Term body, Term value, Way start) {
            if (!match(pattern, target, start.bindings)) return;
            reader_.begin(scope, {}, Phase::start);
            for (Way& way : conditions_.ways(body, start, is_hoped ? Standard::possible : Standard::provable)) {
                reader_.branch(std::move(way), [&](Way& narrowed) {
                    const Term result = reader_.listed(reader_.value(value, narrowed));
                    if (!result) return false;
                    if (narrowed.doubtful()) model_.doubts.note_interplay();
                    model_.allow(id, result);
                    derivations.push_back({model_.literal(id, result).atom, std::move(narrowed.literals)});
                    return true;
                });
            }
        };
        const Domain& domain = theory_.domain();
        for (const HornRule& rule : domain.rules) {
            const bool denies = rule.head.is(Op::negation);
            const Term head = denies ? rule.head[0] : rule.head;
            Way start;
            if (is_about_atom && head.is(Op::symbol)) {
                add(rule.axiom.formula, head, rule.body, terms_.boolean(!denies), start);
            } else if (subject.is(Op::symbol) && !denies && head.is(Op::equal) && head[0].is(Op::value)) {
                start.bindings.bind(head[0][0], terms_.end());
                add(rule.axiom.formula, head[0][1], rule.body, head[1], start);
            }
        }
        if (is_about_atom) return;
        for (const Definition& definition : domain.definitions) {
            Way start;
            start.bindings.bind(definition.time, terms_.end());
            add(definition.fluent, definition.fluent, definition.body, terms_.boolean(true), start);
        }
    }

    void derive_breach(Term disturbed, std::vector<Derivation>& derivations) {
        reader_.begin(disturbed[0], {}, Phase::start);
        Case breach{model_.truth(model_.find(disturbed))};
        const auto fails = [&](const Way& way) { return model_.exclude(breach, way.literals); };
        if (std::ranges::all_of(conditions_.ways(disturbed[1], {}, Standard::provable), fails)) {
            derivations.push_back({broken(model_).atom, std::move(breach)});
        }
    }

    void narrate(std::vector<Occasion>& occasions) {
        occasions.clear();
        for (Agenda agenda(theory_, terms_); agenda.next(); agenda.drop()) {
            const Happening& next = *agenda.next();
            occasions.push_back({next.time, agenda.period(), maker_.narrated(next.formula, next.phase)});
        }
    }

    Network collect() {
        Network network = std::move(jobs_[0].result);
        network.derivations = std::move(model_.abbreviations);
        // An invented identifier comes last, so that a plan uses it only if no other will do.
        std::vector<Step> inventive;
        for (Job& job : jobs_) {
            if (job.obstacle) network.failures.push_back({job.purpose, job.subject, job.obstacle});
            if (job.kind == Job::Kind::goal) continue;
            const bool invents = job.kind == Job::Kind::occurrence && contains(job.subject, model_.values.spare);
            std::ranges::move(job.result.steps, std::back_inserter(invents ? inventive : network.steps));
            std::ranges::move(job.result.derivations, std::back_inserter(network.derivations));
            std::ranges::move(job.result.occasions, std::back_inserter(network.occasions));
        }
        std::ranges::move(inventive, std::back_inserter(network.steps));
        return network;
    }

    Model& model_;
    Terms& terms_;
    const Theory& theory_;
    Reader reader_;
    Conditions conditions_;
    StepMaker maker_;

    const std::uint64_t began_ = model_.query.budget.spent();
    std::deque<Job> jobs_;
    std::size_t started_ = 0, variables_seen_ = 0;
    bool seeks_teachers_ = false;
    Set<Term> searches_, occurrences_;
    Map<Term, SmallVector<VariableId, 2>> carriers_;  // the fluents in which an unknown may be found
};

}  // namespace

std::optional<Network> ground(Model& model) { return Grounder(model)(); }

}  // namespace hence::guide::open
