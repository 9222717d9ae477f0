/* A game loop around one NPC, who keeps her thirst quenched although her bucket is kicked over.
 * Usage: game well.tal */
#include <hence/hence.h>
#include <stdio.h>
#include <stdlib.h>

static hence_status check(hence_status status) {
    if (status >= 0) return status;
    fprintf(stderr, "%s\n", hence_error());
    exit(1);
}

int main(int argc, char** argv) {
    hence_theory* theory;
    hence_crowd* crowd;
    hence_agent* jill;
    check(hence_theory_from_files((const char* const*)argv + 1, (size_t)argc - 1, &theory));
    check(hence_crowd_new(theory, nullptr, 0, &crowd));
    check(hence_agent_new(crowd, "jill", &jill));
    check(hence_agent_want(jill, "(not (thirsty jill))", 1, /*standing=*/true, nullptr));

    uint32_t doing = 0; /* the order being carried out; each takes ten frames */
    int done_at = 0;
    for (int frame = 0; frame < 150; ++frame) {
        check(hence_crowd_set_time(crowd, frame / 60.0));

        /* Report what is over, and then what is seen. */
        if (doing && frame >= done_at) {
            check(hence_agent_succeed(jill, doing, nullptr, 0, nullptr));
            doing = 0;
        }
        if (frame == 25) check(hence_agent_observe(jill, "(= (water jill) 0)", nullptr));
        if (frame == 90) check(hence_agent_observe(jill, "(thirsty jill)", nullptr));

        /* Plan within a budget. One of work, unlike one of time, replays exactly. */
        check(hence_crowd_think(crowd, 0, 40000));

        hence_notice notice;
        while (check(hence_agent_notice(jill, &notice)) == HENCE_OK) {
            printf("frame %d: %s %s %s\n", frame, notice.kind, notice.subject, notice.reason);
            if (notice.order == doing) doing = 0;
        }
        hence_order order;
        if (check(hence_agent_next(jill, &order)) == HENCE_OK) {
            printf("frame %d: jill begins %s\n", frame, order.action);
            doing = order.id;
            done_at = frame + 10;
        }
    }

    hence_agent_free(jill);
    hence_crowd_free(crowd);
    hence_theory_free(theory);
    return 0;
}
