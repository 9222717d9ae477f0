// One agent's life through C++, C and `hence serve`: it is made, told a fact, given a goal, thinks, and carries out
// each order. The program is talked to over pipes, with a reply awaited for each request.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "agent/agent.hpp"
#include "agent/hence.h"
#include "bench/measure.hpp"
#include "bench/tasks.hpp"

namespace hence::bench {
namespace {

constexpr const char *fact = "(not loaded)", *victory = "(not enemy-alive)",
                     *short_life = "the plan was not carried out";

double through_cpp(const Task& task, bool reuses) {
    agent::Crowd crowd(agent::Lore::from_memory({{task.name, task.tal()}}), {.reuse_lemmas = reuses});
    return microseconds([&] {
        agent::Agent npc(crowd, "npc");
        npc.observe(fact);
        npc.want(victory);
        npc.think();
        std::size_t steps = 0;
        for (; const auto order = npc.next(); ++steps) npc.succeed(order->id);
        ensure(steps == task.steps, short_life);
    });
}

double through_c(const Task& task, bool reuses) {
    const std::string text = task.tal();
    const char* texts = text.c_str();
    const hence_setting setting{"reuse-lemmas", reuses ? 1.0 : 0.0};
    hence_theory* theory = nullptr;
    hence_crowd* crowd = nullptr;
    hence_theory_from_memory(&texts, 1, &theory);
    hence_crowd_new(theory, &setting, 1, &crowd);
    const double time = microseconds([&] {
        hence_agent* npc = nullptr;
        hence_agent_new(crowd, "npc", &npc);
        hence_agent_observe(npc, fact, nullptr);
        hence_agent_want(npc, victory, 1, 0, nullptr);
        hence_agent_think(npc, 0, 0);
        std::size_t steps = 0;
        for (hence_order order; hence_agent_next(npc, &order) == HENCE_OK; ++steps)
            hence_agent_succeed(npc, order.id, nullptr, 0, nullptr);
        hence_agent_free(npc);
        ensure(steps == task.steps, short_life);
    });
    hence_crowd_free(crowd);
    hence_theory_free(theory);
    return time;
}

class Served {
public:
    Served() {
        std::array<int, 2> down{}, up{};
        ensure(pipe(down.data()) == 0 && pipe(up.data()) == 0 && (child_ = fork()) >= 0, "cannot start hence");
        if (child_ == 0) {
            dup2(down[0], STDIN_FILENO);
            dup2(up[1], STDOUT_FILENO);
            close(down[1]);
            _exit(execl(HENCE_PROGRAM, "hence", "serve", nullptr));
        }
        close(down[0]);
        close(up[1]);
        to_ = fdopen(down[1], "w");
        from_ = fdopen(up[0], "r");
    }
    ~Served() {
        std::fclose(to_);
        std::fclose(from_);
        waitpid(child_, nullptr, 0);
    }

    // Says whether the reply has a result.
    bool call(std::string_view op, std::string_view fields) {
        fmt::print(to_, "{{\"op\": \"{}\", {}}}\n", op, fields);
        std::fflush(to_);
        std::array<char, 1024> reply;
        ensure(std::fgets(reply.data(), reply.size(), from_) != nullptr, "hence has stopped");
        const std::string_view line = reply.data();
        ensure(line.starts_with(R"({"ok":true)"), reply.data());
        return line.contains("result");
    }

private:
    pid_t child_ = 0;
    std::FILE *to_, *from_;
};

double through_serve(const Task& task, bool reuses) {
    Served served;
    served.call("load", fmt::format(R"("text": "{}", "settings": {{"reuse-lemmas": {}}})", task.tal(), reuses));
    constexpr std::string_view npc = R"("agent": "npc")";
    const auto life = [&] {
        served.call("spawn", npc);
        served.call("observe", fmt::format(R"({}, "facts": "{}")", npc, fact));
        served.call("want", fmt::format(R"({}, "formula": "{}")", npc, victory));
        served.call("think", npc);
        std::size_t steps = 0;
        while (served.call("next", npc)) served.call("succeed", fmt::format(R"({}, "order": {})", npc, ++steps));
        served.call("remove", npc);
        ensure(steps == task.steps, short_life);
    };
    // By the wall clock, since the work is another process's.
    return microseconds(life, seconds);
}

}  // namespace

void time_interfaces() {
    const Task task = soldier();
    for (const bool reuses : {false, true}) {
        fmt::print("{:<18} C++ {:7.1f} us   C {:7.1f} us   serve {:7.1f} us\n",
                   reuses ? "with a lemma" : "with a first plan", through_cpp(task, reuses), through_c(task, reuses),
                   through_serve(task, reuses));
    }
}

}  // namespace hence::bench
