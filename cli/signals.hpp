// Ctrl-C, and the time limit for work that spends no budget.
#pragma once

namespace hence::cli {

// From now on Ctrl-C is noted, and a second one ends the process at once.
void watch_for_interrupt();

bool was_interrupted();
// Throws LimitReached if it was.
void stop_if_interrupted();

// Reading spends no budget and may block. While this lives, Ctrl-C or the time limit ends the process with
// `gave_up`, which is safe since nothing has been written yet. Afterwards Ctrl-C is watched for.
class ReadingGuard {
public:
    explicit ReadingGuard(double seconds);
    ~ReadingGuard();
    ReadingGuard(const ReadingGuard&) = delete;
    ReadingGuard& operator=(const ReadingGuard&) = delete;
};

}  // namespace hence::cli
