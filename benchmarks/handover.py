"""How many of the facts that a newcomer needs reach the brief, on real conversations cut mid-task.

MB_TEST_DATA=FOLDER python benchmarks/handover.py [--briefs FOLDER]

It runs the memory-bank beside this Python, in a throwaway home for each conversation.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from public_sets import data_folder, rows_of
from rig import Rig

THEIR_FOLDER = "/workspace/project"
STOPPED_SECONDS_AGO = 600
SESSION = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000"


def moved(lines, project):
    """The transcript as if it had been in the project, and had stopped ten minutes ago."""
    records = [json.loads(line.replace(THEIR_FOLDER, str(project))) for line in lines]
    timed = [record for record in records if isinstance(record.get("timestamp"), str)]
    moments = [datetime.fromisoformat(record["timestamp"]).timestamp() for record in timed]
    shift = time.time() - STOPPED_SECONDS_AGO - max(moments)
    for record, moment in zip(timed, moments, strict=True):
        record["timestamp"] = datetime.fromtimestamp(moment + shift, UTC).isoformat()
    return "".join(json.dumps(record) + "\n" for record in records)


def place_of(client, rig):
    slug = re.sub("[^A-Za-z0-9]", "-", str(rig.project))
    places = {
        "claude-code": f".claude/projects/{slug}/{SESSION}.jsonl",
        "codex": f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{SESSION}.jsonl",
        "pi": f".pi/agent/sessions/-{slug}--/2026-01-01T00-00-00_{SESSION}.jsonl",
    }
    return rig.home / places[client]


def brief_for(case, folder):
    rig = Rig(folder, Path(sys.executable).parent)
    rig.mb("init")
    lines = (data_folder("conversations") / case["file"]).read_text(encoding="utf-8").split("\n")
    path = place_of(case["client"], rig)
    path.parent.mkdir(parents=True)
    path.write_text(moved(lines[: case["cut"]], rig.project), encoding="utf-8")
    rig.mb("capture")
    return rig.mb("start").output


def is_in(fact, brief):
    def bare(text):
        return "".join(text.lower().split())

    return any(bare(key) in bare(brief) for key in fact["keys"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--briefs", type=Path, help="also save each brief here, to read it")
    options = parser.parse_args()
    found = []
    sizes = []
    for case in rows_of(data_folder("conversations") / "handover.jsonl"):
        name = Path(case["file"]).stem
        with tempfile.TemporaryDirectory() as folder:
            brief = brief_for(case, Path(folder).resolve())
        sizes.append(len(brief.encode()))
        for fact in case["facts"]:
            found.append(is_in(fact, brief))
            if not found[-1]:
                print(f"missing in {name} ({fact['kind']}): {fact['fact']}")
        if options.briefs:
            options.briefs.mkdir(parents=True, exist_ok=True)
            (options.briefs / f"{name}.md").write_text(brief, encoding="utf-8")
    print(f"Facts in the brief: {sum(found)} of {len(found)}, {statistics.mean(found):.0%}")
    print(f"Bytes: {statistics.mean(sizes):,.0f} on average, {max(sizes):,} at most")


if __name__ == "__main__":
    main()
