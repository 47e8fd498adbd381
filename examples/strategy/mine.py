"""A strategy for onoff: of ten unused tests, run the one that covers the most new elements."""
import json
import random
import sys

for line in sys.stdin:
    question = json.loads(line)
    if "subject" in question:  # the first question of all
        blocks = {test["id"]: set(test["blocks"]) for test in question["subject"]["tests"]}
        sizes = question["subject"]["block_sizes"]
    if "seed" in question:  # a new session
        rng, unused, covered = random.Random(question["seed"]), list(blocks), set()
    for result in question["results"]:  # result["new_faults"] says what it found
        unused.remove(result["test"])
        covered |= blocks[result["test"]]
    candidates = rng.sample(unused, min(10, len(unused)))
    best = max(candidates, key=lambda test: sum(sizes[block] for block in blocks[test] - covered))
    print(json.dumps({"test": best}), flush=True)
