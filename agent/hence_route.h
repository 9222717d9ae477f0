/* The C interface to hence's route finder. docs/routes.md is the manual, and hence.h gives the conventions.
 *
 * A map and its walks are for one thread at a time. A supplier may call these functions, to tell the planner what a
 * walk costs. */
#ifndef HENCE_ROUTE_H
#define HENCE_ROUTE_H

#include "agent/hence.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hence_map hence_map;
typedef struct hence_walk hence_walk;

/* Each text is as the option of `hence route` has it. A null creature has no traits. */
typedef struct hence_journey {
    const char *creature, *from, *to;
    double time;
} hence_journey;

typedef struct hence_stop {
    int32_t x, y;
    double arrival;
} hence_stop;

/* Every cell on the way, from the start. The stops last until the next call on the handle that gave them. */
typedef struct hence_route {
    const hence_stop* stops;
    size_t count;
    double arrival; /* NaN if there is no route */
} hence_route;

/* From the text of a Moving AI map. */
HENCE_API hence_status hence_map_new(const char* text, hence_map** map);
HENCE_API void hence_map_free(hence_map* map);
HENCE_API hence_status hence_map_change(hence_map* map, const char* overlay);
/* HENCE_NONE if there is no route. */
HENCE_API hence_status hence_map_route(hence_map* map, const hence_journey* journey, hence_route* route);

HENCE_API hence_status hence_walk_new(hence_map* map, const hence_journey* journey, hence_walk** walk);
HENCE_API void hence_walk_free(hence_walk* walk);
/* Moves on to `time`, and takes in what has changed on the map. The route is what is left, from where the creature
 * stands, so it has one stop on arrival. HENCE_NONE if the walk has failed; the one stop is then where it ended. */
HENCE_API hence_status hence_walk_advance(hence_walk* walk, double time, hence_route* route);

#ifdef __cplusplus
}
#endif

#endif
