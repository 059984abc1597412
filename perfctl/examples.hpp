// What `--help` ends with, for each command.
#pragma once

#include <map>
#include <string>

namespace perfd::cli {

inline const std::map<std::string, std::string> examples{
    {"init", R"(  perfctl init --build 'cmake -B build && cmake --build build' --run build/my_game
  perfctl init --run 'love .')"},
    {"doctor", "  perfctl doctor\n  perfctl doctor --scene horde --format json"},
    {"run", "  perfctl run -o today.run.json\n  perfctl run --rev main --size 1920x1080 --upload"},
    {"show", "  perfctl show today.run.json --scopes\n  perfctl show 42 --format csv"},
    {"diff",
     "  perfctl diff main\n  perfctl diff v1.0 v1.1 --scene horde\n"
     "  perfctl diff before.run.json after.run.json"},
    {"gate", "  perfctl gate\n  perfctl gate --base origin/main --inconclusive warn --save report"},
    {"merge",
     "  perfctl gate --head HEAD --shard 1/2 --save shard-1\n"
     "  perfctl gate --head HEAD --shard 2/2 --save shard-2\n"
     "  perfctl merge shard-1 shard-2 --save report"},
    {"publish", "  perfctl publish report\n  perfctl publish report --repo studio/game --pr 12"},
    {"bisect", "  perfctl bisect v1.0 main"},
    {"calibrate", "  perfctl calibrate --rounds 20"},
    {"import",
     "  perfctl import first.csv second.csv third.csv -o before.run.json\n"
     "  perfctl import benchmarks.json --rev HEAD --upload"},
    {"changepoints", "  perfctl changepoints history.csv --min-change 5"},
    {"completion", "  source <(perfctl completion bash)\n  perfctl completion fish | source"},
    {"runs", "  perfctl runs\n  perfctl runs exclude 42"},
    {"queue", "  perfctl queue my-branch --base main --wait"},
    {"jobs", "  perfctl jobs\n  perfctl jobs log 7"},
    {"alerts", "  perfctl alerts\n  perfctl alerts accept 3 --note 'Shadows are worth it'"},
    {"ledger", "  perfctl ledger v1.0 --measure"},
    {"tokens", "  perfctl tokens create CI --role write"}};

}  // namespace perfd::cli
