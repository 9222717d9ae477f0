/* The C interface to hence's agents. It mirrors agent.hpp; docs/c-api.md is the manual.
 *
 * No exception crosses it. A function that can fail returns a hence_status, and then changes nothing.
 * Text is UTF-8. Text and arrays that a function gives back last until the thread's next call that gives any back.
 * A theory may be shared by any threads. A crowd and its agents are for one thread at a time. */
#ifndef HENCE_H
#define HENCE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HENCE_EXPORTS)
#define HENCE_API __declspec(dllexport)
#elif defined(__GNUC__)
#define HENCE_API __attribute__((visibility("default")))
#else
#define HENCE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hence_theory hence_theory;
typedef struct hence_crowd hence_crowd;
typedef struct hence_agent hence_agent;

/* Failures are negative, and hence_error() then says what went wrong. */
typedef enum hence_status {
    HENCE_OK = 0,
    HENCE_NONE = 1, /* there is no order, notice or belief to give, or there is more thinking to do */
    HENCE_BAD_INPUT = -2,
    HENCE_LIMIT = -3,
    HENCE_BUG = -4
} hence_status;

typedef enum hence_state { HENCE_IDLE, HENCE_THINKING, HENCE_ACTING, HENCE_STUCK } hence_state;
typedef enum hence_verdict { HENCE_YES, HENCE_NO, HENCE_UNKNOWN } hence_verdict;

typedef struct hence_list {
    const char* const* items;
    size_t count;
} hence_list;

typedef struct hence_setting {
    const char* name; /* such as "patience" */
    double value;
} hence_setting;

/* A null provenance, or a null source, is the agent's own eyes. A time of NaN is now. */
typedef struct hence_provenance {
    const char* source;
    double time;
} hence_provenance;

typedef struct hence_order {
    uint32_t id, goal;
    const char *actor, *action, *name;
    hence_list arguments, open, tried, learns, workers;
    double duration; /* 0 if it has none */
} hence_order;

typedef struct hence_notice {
    const char* kind; /* such as "achieved" */
    uint32_t goal, order;
    const char *subject, *reason;
} hence_notice;

typedef struct hence_finding {
    hence_verdict verdict;
    hence_list variables;
    hence_list values; /* one answer after another, each with a value for each variable */
} hence_finding;

typedef struct hence_intention {
    uint32_t goal;
    hence_list steps, watched, trusted, hopes;
} hence_intention;

typedef struct hence_counts {
    uint64_t searches, reuses, rechecks, replans, work;
} hence_counts;

/* Gives a number, nonzero for true, or NaN if it is not known. It must not call hence. */
typedef double (*hence_supplier)(void* context, const char* agent, const char* const* arguments, size_t count);

HENCE_API const char* hence_error(void);

/* Handles may be freed in any order, and a null one is ignored. */
HENCE_API hence_status hence_theory_from_files(const char* const* paths, size_t count, hence_theory** theory);
HENCE_API hence_status hence_theory_from_memory(const char* const* texts, size_t count, hence_theory** theory);
HENCE_API void hence_theory_free(hence_theory* theory);

HENCE_API hence_status hence_crowd_new(const hence_theory* theory, const hence_setting* settings, size_t count,
                                       hence_crowd** crowd);
HENCE_API void hence_crowd_free(hence_crowd* crowd);
HENCE_API hence_status hence_crowd_supply(hence_crowd* crowd, const char* fluent, hence_supplier supplier,
                                          void* context);
HENCE_API hence_status hence_crowd_set_time(hence_crowd* crowd, double time);
/* A limit of 0 is no limit. */
HENCE_API hence_status hence_crowd_think(hence_crowd* crowd, double seconds, uint64_t work);
HENCE_API hence_status hence_crowd_counts(const hence_crowd* crowd, hence_counts* counts);

/* The name may be null. */
HENCE_API hence_status hence_agent_new(hence_crowd* crowd, const char* name, hence_agent** agent);
HENCE_API hence_status hence_agent_restore(hence_crowd* crowd, const char* saved, hence_agent** agent);
HENCE_API void hence_agent_free(hence_agent* agent);
HENCE_API hence_status hence_agent_name(const hence_agent* agent, const char** name);
HENCE_API hence_status hence_agent_state(const hence_agent* agent, hence_state* state);

HENCE_API hence_status hence_agent_observe(hence_agent* agent, const char* facts, const hence_provenance* provenance);
HENCE_API hence_status hence_agent_forget(hence_agent* agent, const char* subject);
HENCE_API hence_status hence_agent_vanish(hence_agent* agent, const char* object);
/* The provenance may be null. */
HENCE_API hence_status hence_agent_belief(hence_agent* agent, const char* subject, const char** value,
                                          hence_provenance* provenance);
HENCE_API hence_status hence_agent_ask(hence_agent* agent, const char* question, hence_finding* finding);

/* A null formula is the theory's own goal. `goal` may be null. */
HENCE_API hence_status hence_agent_want(hence_agent* agent, const char* formula, double priority, int standing,
                                        uint32_t* goal);
HENCE_API hence_status hence_agent_request(hence_agent* agent, const char* asker, const char* action, double priority,
                                           uint32_t* goal);
HENCE_API hence_status hence_agent_set_priority(hence_agent* agent, uint32_t goal, double priority);
HENCE_API hence_status hence_agent_drop(hence_agent* agent, uint32_t goal);
HENCE_API hence_status hence_agent_think(hence_agent* agent, double seconds, uint64_t work);
HENCE_API hence_status hence_agent_cancel(hence_agent* agent);

HENCE_API hence_status hence_agent_next(hence_agent* agent, hence_order* order);
HENCE_API hence_status hence_agent_due(const hence_agent* agent, double* time);
HENCE_API hence_status hence_agent_under_way(const hence_agent* agent, size_t index, hence_order* order);
HENCE_API hence_status hence_agent_bind(hence_agent* agent, uint32_t order, const char* const* values, size_t count,
                                        hence_order* bound);
HENCE_API hence_status hence_agent_succeed(hence_agent* agent, uint32_t order, const char* const* learned, size_t count,
                                           const hence_provenance* provenance);
HENCE_API hence_status hence_agent_fail(hence_agent* agent, uint32_t order);
HENCE_API hence_status hence_agent_abort(hence_agent* agent, uint32_t order);
HENCE_API hence_status hence_agent_enlist(hence_agent* agent, const char* worker, const char* resource);
HENCE_API hence_status hence_agent_dismiss(hence_agent* agent, const char* worker);

HENCE_API hence_status hence_agent_notice(hence_agent* agent, hence_notice* notice);
HENCE_API hence_status hence_agent_intention(const hence_agent* agent, hence_intention* intention);
HENCE_API hence_status hence_agent_proof(hence_agent* agent, const char** text);
HENCE_API hence_status hence_agent_why_not(hence_agent* agent, uint32_t goal, const char** text);
HENCE_API hence_status hence_agent_dump(hence_agent* agent, const char** text);
HENCE_API hence_status hence_agent_save(hence_agent* agent, const char** text);

#ifdef __cplusplus
}
#endif

#endif
