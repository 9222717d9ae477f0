// What one agent takes to be so: its own statements, each with a source and a time, laid over the lore. They never
// contradict each other, since a newcomer either displaces its rivals or is turned away.
#pragma once

#include "agent/commons.hpp"
#include "logic/agenda.hpp"

namespace hence::agent {

struct Held {
    Phrase value;
    Phrase source;  // null for what the agent saw or did
    double time = 0;
};

struct Change {
    Phrase subject;
    Held before;
    Phrase after;
};
using Changes = SmallVector<Change, 2>;

// Everything here is in the persona's inner terms.
class Beliefs {
public:
    Beliefs(Commons& shared, Persona who);

    // Null if it is not known.
    Phrase value(const Phrase& subject) const;
    Held held(const Phrase& subject) const;
    const Map<Phrase, Held>& own() const { return own_; }
    const std::vector<Phrase>& formulas() const { return formulas_; }
    // Every subject that has a stated value and is a fluent of this name.
    std::vector<Phrase> subjects_named(const Phrase& name) const;

    // Each adds to `changes` the subjects whose values it changed.
    // Newer replaces older, and seen beats heard.
    void take(const Phrase& subject, const Held& news, Changes& changes);
    // The world has changed, so whatever was believed of the subject no longer counts.
    void overwrite(const Phrase& subject, const Held& news, Changes& changes);
    // Sets the value, and leaves every formula about the subject as it is.
    void put(const Phrase& subject, const Held& news, Changes& changes);
    void forget(const Phrase& subject, Changes& changes) { overwrite(subject, {{}, {}, commons.time}, changes); }
    void vanish(const Phrase& object, Changes& changes);
    // Lets the happenings that it knows of happen, up to the crowd's clock.
    // A world, which calls everyone by name, judges each occurrence as the one who does it would.
    void catch_up(Changes& changes, bool is_world = false);
    // The time of the next, as of the last catching up; infinity if there is none.
    double next_happening() const { return quiet_until_; }

    // Stands for the atoms and happenings: two agents have the same ones exactly if this is the same phrase.
    const Phrase& context() const;
    // A theory of just those, which agents with one context share.
    std::shared_ptr<Theory> backdrop() const { return stage({}, true); }
    // The same without the happenings, which do not bear on the present and may be many. The view renames the atoms.
    std::shared_ptr<Theory> scenery(const Persona& view) const { return stage(view, false); }

    // Counts changes, so that work begun earlier can tell whether it is stale.
    std::uint64_t version() const { return version_; }
    bool is_consistent() const;

    Commons& commons;
    const Persona persona;
    Rational caught_up_to;

private:
    struct Calendar;

    std::vector<Statement> writes_of(const Happening& happening, bool is_world) const;
    std::shared_ptr<Theory> stage(const Persona& view, bool has_happenings) const;
    Phrase drifted(const Phrase& subject, const Held& held) const;
    Phrase supplied(const Phrase& subject, const Commons::Supplied& supplied) const;
    std::pair<double, bool> standing(const Held& held) const;
    void rename_lore();
    void add_formula(const Phrase& formula);
    void remove_formula(const Phrase& formula);
    void blank(const Phrase& subject, const Phrase& source, Changes& changes);
    void reconcile(const Phrase& newcomer, Changes& changes);

    Map<Phrase, Held> own_;
    std::vector<Phrase> formulas_;
    Map<Phrase, SmallVector<Phrase, 1>> mentions_;  // the formulas about each fluent and atom
    std::uint64_t version_ = 0;
    mutable Phrase context_;  // null when out of date
    double quiet_until_ = 0;  // nothing happens before this, while the context stands
    Phrase quiet_context_;
    std::shared_ptr<Calendar> calendar_;  // kept only by a world, whose script may be long, since agents are many
    bool was_told_of_happenings_ = false;
};

}  // namespace hence::agent
