/* A guard picks the nearer of two exits by asking the map, walks there, and thinks again when its way is walled up. */
#include <hence/route.h>
#include <stdio.h>
#include <stdlib.h>

static const char* const theory_text =
    "(sort exit north south) (fluent (way-to ?e - exit) - number  outside) (closed outside)"
    "(action (leave-by ?e - exit) :precondition (>= (way-to ?e) 0) :cost (way-to ?e) :effect outside)";

static hence_map* map;
static char here[32] = "0 1";
static double now;

static hence_status check(hence_status status) {
    if (status >= HENCE_OK) return status;
    fprintf(stderr, "%s\n", hence_error());
    exit(EXIT_FAILURE);
}

/* The planner asks what a walk would take. No walk takes less than nothing. */
static double way_to(void*, const char*, const char* const* arguments, size_t) {
    const hence_journey journey = {nullptr, here, arguments[0], now};
    hence_route route;
    return hence_map_route(map, &journey, &route) == HENCE_OK ? route.arrival - now : -1;
}

static void carry_out(hence_agent* guard, const hence_order* order) {
    const hence_journey journey = {nullptr, here, order->arguments.items[0], now};
    hence_walk* walk = nullptr;
    hence_route left;
    hence_status status = HENCE_OK;
    printf("%g: %s from %s\n", now, order->action, here);
    check(hence_walk_new(map, &journey, &walk));
    do {
        if (++now == 2) check(hence_map_change(map, "(wall (cell 3 0))"));
        status = check(hence_walk_advance(walk, now, &left));
    } while (left.count > 1);
    snprintf(here, sizeof here, "%d %d", left.stops[0].x, left.stops[0].y);
    printf("%g: %s at %s\n", now, status == HENCE_OK ? "arrives" : "finds no route", here);
    check(status == HENCE_OK ? hence_agent_succeed(guard, order->id, nullptr, 0, nullptr)
                             : hence_agent_fail(guard, order->id));
    hence_walk_free(walk);
}

int main() {
    hence_theory* theory = nullptr;
    hence_crowd* crowd = nullptr;
    hence_agent* guard = nullptr;
    hence_order order;
    check(hence_map_new("type octile\nheight 3\nwidth 7\nmap\n.....@@\n.@@@@@@\n.......\n", &map));
    check(hence_map_change(map, "(place north 4 0) (place south 6 2)"));
    check(hence_theory_from_memory(&theory_text, 1, &theory));
    check(hence_crowd_new(theory, nullptr, 0, &crowd));
    check(hence_crowd_supply(crowd, "way-to", way_to, nullptr));
    check(hence_agent_new(crowd, "guard", &guard));
    check(hence_agent_want(guard, "outside", 1, /*standing=*/false, nullptr));
    /* An order is handed out only once the map has been asked again, which may call for more thought. */
    for (hence_state state = HENCE_THINKING; state == HENCE_THINKING || state == HENCE_ACTING;) {
        check(hence_crowd_think(crowd, 0, 0));
        if (check(hence_agent_next(guard, &order)) == HENCE_OK) carry_out(guard, &order);
        check(hence_agent_state(guard, &state));
    }
    hence_agent_free(guard);
    hence_crowd_free(crowd);
    hence_theory_free(theory);
    hence_map_free(map);
    return 0;
}
