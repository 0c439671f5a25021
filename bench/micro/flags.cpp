#include "micro/flags.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <strings.h>
#include <vector>

namespace {

using word_list = std::vector<std::string>;

struct flag {
    const char *name;
    const char *variable; /* of the environment, which sets the default */
    const char *fallback;
    const char *choices;
};

const flag OUT = {"--benchmark_out", "BENCHMARK_OUT", "", nullptr};
const flag LIST = {"--benchmark_list_tests", "BENCHMARK_LIST_TESTS", "false", nullptr};
const flag CHOICES[] = {
    {"--benchmark_format", "BENCHMARK_FORMAT", "console", "console|json|csv"},
    {"--benchmark_out_format", "BENCHMARK_OUT_FORMAT", "json", "console|json|csv"},
    {"--benchmark_time_unit", "BENCHMARK_TIME_UNIT", "ns", "ns|us|ms|s"}};

std::string spelled(const flag &wanted, const std::string &value) {
    return std::string(wanted.name) + "=" + value;
}

std::string default_of(const flag &wanted) {
    const char *inherited = std::getenv(wanted.variable);
    return inherited ? inherited : wanted.fallback;
}

/* The last mention wins, as it does in the library. */
std::string value_of(const flag &wanted, const word_list &words) {
    const std::string prefix = spelled(wanted, "");
    std::string value = default_of(wanted);
    for (const std::string &word : words)
        if (word.compare(0, prefix.size(), prefix) == 0)
            value = word.substr(prefix.size());
    return value;
}

/* The library takes the flag alone, or with any value but these, for true. */
bool only_lists(word_list words) {
    std::replace(words.begin(), words.end(), std::string(LIST.name), spelled(LIST, "true"));
    const std::string value = value_of(LIST, words);
    for (const char *denial : {"0", "f", "n", "false", "no", "off"})
        if (strcasecmp(value.c_str(), denial) == 0)
            return false;
    return true;
}

clab_status check_choice(const flag &wanted, const word_list &words, clab_error *error) {
    const std::string value = value_of(wanted, words);
    std::istringstream choices(wanted.choices);
    for (std::string choice; std::getline(choices, choice, '|');)
        if (choice == value)
            return CLAB_OK;
    return CLAB_FAIL(error, CLAB_INVALID, "%s must be one of %s, not '%s'", wanted.name,
                     wanted.choices, value.c_str());
}

clab_status initialize(char *program, word_list words, clab_error *error) {
    std::vector<char *> argv = {program};
    for (std::string &word : words)
        argv.push_back(word.data());
    int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    benchmark::Initialize(&argc, argv.data(), [] {
        benchmark::PrintDefaultHelp();
        std::puts("          [--plugin=<file.so>]...");
    });
    if (argc > 1)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown argument '%s'; --help lists the flags",
                         argv[1]);
    return CLAB_OK;
}

/* Has the library list its selection, unseen and with no output file. */
clab_status check_filter(char *program, word_list words, clab_error *error) {
    words.insert(words.end(), {spelled(OUT, ""), spelled(LIST, "true")});
    CLAB_TRY(initialize(program, words, error));
    std::ostringstream names;
    benchmark::ConsoleReporter reporter;
    reporter.SetOutputStream(&names);
    if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the filter selects nothing; --benchmark_list_tests lists the names");
    return CLAB_OK;
}

/* Appending keeps the contents. A pipe is not tried, since closing it would end its reader. */
clab_status check_writable(const std::string &path, clab_error *error) {
    std::error_code absent;
    if (path.empty() || std::filesystem::is_fifo(path, absent) ||
        std::ofstream(path, std::ios::app).is_open())
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_INVALID, "cannot write '%s': %s", path.c_str(),
                     std::strerror(errno));
}

} // namespace

clab_status flags_apply(int argc, char **argv, clab_error *error) {
    word_list words(argv + 1, argv + argc);
    for (const flag &choice : CHOICES)
        CLAB_TRY(check_choice(choice, words, error));
    CLAB_TRY(check_filter(argv[0], words, error));
    /* The library would empty the output file, and then put no list in it. */
    if (only_lists(words))
        words.push_back(spelled(OUT, ""));
    CLAB_TRY(check_writable(value_of(OUT, words), error));
    /* The library keeps what check_filter set, so those two flags go back to their defaults. */
    words.insert(words.begin(), {spelled(OUT, default_of(OUT)), spelled(LIST, default_of(LIST))});
    return initialize(argv[0], words, error);
}
