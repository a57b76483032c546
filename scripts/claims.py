"""Try the simulated claims of some lessons, or of all, on fresh seeds."""

import argparse
import sys

from tests.lessons.found import CLAIMS

FIRST_SEED = 1_000_000  # no lesson uses a seed this large


def main() -> int:
    parser = argparse.ArgumentParser("python -m scripts.claims", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(CLAIMS))
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    args = parser.parse_args()
    for topic in args.topics:
        if topic not in CLAIMS:
            parser.error(f"there is no file tests/lessons/test_{topic}.py")

    status = 0
    for topic in args.topics or CLAIMS:
        for claim in CLAIMS[topic]:
            seeds = range(args.first_seed, args.first_seed + claim.seeds)
            held = sum(bool(claim.holds(seed)) for seed in seeds)
            verdict = "holds"
            if held < claim.share * claim.seeds:
                verdict = "FAILS"
                status = 1
            print(f"{verdict}  {held:3} of {claim.seeds:<3}  {topic}: {claim.text}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
