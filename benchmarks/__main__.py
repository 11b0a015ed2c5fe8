"""Print each ratio beside its target. Name parts to run only those: maths, frames, keys."""

import sys

from benchmarks import frames, keys, maths

PARTS = {"maths": maths.report, "frames": frames.report, "keys": keys.report}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"no such part: {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
for part in sys.argv[1:] or PARTS:
    print(f"\n== {part}", flush=True)
    PARTS[part]()
