// Waits in every usual way, and fails unless both the pinned clock and the real one saw the time pass.
#include <sys/times.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <ctime>
#include <future>
#include <iostream>
#include <thread>

using namespace std::chrono;
const auto length = milliseconds(50);

template <class Wait> void check(const char *name, Wait wait) {
    tms unused;
    auto ticks = times(&unused);
    auto start = steady_clock::now();
    wait();
    auto real = milliseconds((times(&unused) - ticks) * 1000 / sysconf(_SC_CLK_TCK));
    if (steady_clock::now() - start < length * 9 / 10 || real < length / 2) {
        std::cerr << name << " came back early\n";
        std::exit(1);
    }
}

int main() {
    // The first round is within the clocks' scripted readings, and the second is after them.
    for (int round = 0; round < 2; round++) {
        check("sleep_for", [] { std::this_thread::sleep_for(length); });
        check("sleep_until", [] { std::this_thread::sleep_until(system_clock::now() + length); });
        check("clock_nanosleep", [] {
            auto end = nanoseconds((steady_clock::now() + length).time_since_epoch()).count();
            timespec deadline{end / 1000000000, end % 1000000000};
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
        });
        check("condition", [] {
            std::mutex mutex;
            std::unique_lock<std::mutex> lock(mutex);
            std::condition_variable().wait_until(lock, system_clock::now() + length, [] { return false; });
        });
        check("future", [] { std::promise<int>().get_future().wait_for(length); });
        for (auto end = system_clock::now() + length; system_clock::now() < end;) {}
        for (auto end = steady_clock::now() + length; steady_clock::now() < end;) {}
        for (auto end = std::clock() + CLOCKS_PER_SEC / 50; std::clock() < end;) {}
    }
    std::cout << "done" << std::endl;
}
