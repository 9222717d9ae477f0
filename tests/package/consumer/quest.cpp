#include <hence/hence.hpp>
#include <iostream>

int main(int argc, char** argv) try {
    const hence::Loaded loaded = hence::load_files({argv + 1, argv + argc});

    hence::Budget budget;
    budget.deadline = hence::Budget::Clock::now() + std::chrono::seconds(10);
    hence::Arithmetic arithmetic;
    hence::Query query(loaded.theory, budget, arithmetic);
    hence::Statistics statistics;

    const hence::Outcome outcome = hence::plan(query, {}, statistics);
    std::cout << (outcome.theorem ? hence::render_steps(hence::Plan(*outcome.theorem)) : outcome.reason + "\n");
    return outcome.theorem ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 2;
}
