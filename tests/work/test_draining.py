"""Sixteen agents in four worktrees drain one plan, and some are killed on the way."""

import json
import multiprocessing
import os
import random
import signal
import time
from dataclasses import replace

from support import posix_only

from memory_bank.bank.workspace import locate
from memory_bank.commands import task
from memory_bank.work import claims, taking

TASKS = 40
# How an agent dies on its first task, by its number.
DEATHS = {0: "holding", 5: "holding", 10: "before the claim is saved", 15: "before the claim is freed"}


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def agent(number, project, log, stop):
    def write(event, task_id):
        with log.open("a") as file:
            file.write(json.dumps([event, task_id, number]) + "\n")

    if number % 2:  # the others are terminals
        project = project.having(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=f"chat-{number}")
    death = DEATHS.get(number)
    if death == "before the claim is saved":
        taking.save_ledger = die
    while not stop.exists():
        taken = task.run(locate(str(project.root), project.environment()), "next", []).data["tasks"]
        if not taken:
            time.sleep(0.2 if death else 1.5)
            continue
        task_id = taken[0]["id"]
        if death == "holding":
            write("died", task_id)
            die()
        write("took", task_id)
        time.sleep(0.1)
        write("finished", task_id)
        if death:
            taking.save_ledger = die
        task.run(locate(str(project.root), project.environment()), "done", [task_id])


def go_quiet(bank, task_id):
    """An hour passes for the dead holder of this task, and for nobody else."""
    with claims.locked_ledger(locate(str(bank.root), bank.environment())) as ledger:
        ledger.claims[task_id] = ledger.claims[task_id]._replace(
            session="long gone", since=time.time() - 7200
        )
        assert not claims.save_ledger(ledger)


@posix_only
def test_each_task_is_taken_once_and_in_order_and_the_branches_merge(bank):
    plan = bank.plan("big", *(f"Step {number}" for number in range(TASKS)))
    ids = plan["ids"]
    chance = random.Random(1)
    after = {task_id: chance.sample(ids[:number], 2) for number, task_id in enumerate(ids) if number >= 8}
    for task_id, awaited in after.items():
        comment = f"<!-- id:{task_id} -->\n"
        bank.edit(plan["path"], comment, f"{comment}  - After: {', '.join(awaited)}\n")
    bank.commit()
    trees = [replace(bank, root=bank.root.parent / f"tree{number}") for number in range(4)]
    for tree in trees:
        bank.git("worktree", "add", "-q", "-b", tree.root.name, tree.root)
    log = bank.root.parent / "log"
    log.touch()
    stop = bank.root.parent / "stop"

    def events():
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]]

    def ids_of(wanted):
        return [task_id for event, task_id, _ in events() if event == wanted]

    fork = multiprocessing.get_context("fork")
    # The doomed start first, so that each of them gets a task.
    numbers = sorted(range(16), key=lambda number: number not in DEATHS)
    agents = [fork.Process(target=agent, args=(n, trees[n % 4], log, stop)) for n in numbers]
    lapsed = 0
    deadline = time.monotonic() + 500
    try:
        for process in agents:
            process.start()
        while len(set(ids_of("finished"))) < TASKS:
            assert time.monotonic() < deadline, events()
            assert all(process.exitcode in (None, -signal.SIGKILL) for process in agents)
            for task_id in ids_of("died")[lapsed:]:
                go_quiet(bank, task_id)
                lapsed += 1
            time.sleep(0.2)
    finally:
        stop.touch()
        for process in agents:
            process.join()

    assert sorted(process.exitcode for process in agents) == [-signal.SIGKILL] * 4 + [0] * 12
    assert sorted(ids_of("took")) == sorted(ids)
    finished = set()
    for event, task_id, _ in events():
        assert finished.issuperset(after.get(task_id, ()))
        if event == "finished":
            finished.add(task_id)

    for tree in trees:
        tree.mb("done", f"Worked in {tree.root.name}")
        tree.commit()
    bank.git("switch", "-q", "-c", "squashed")
    for tree in trees:
        bank.git("merge", "--squash", tree.root.name)
        bank.commit()
    squashed = bank.read(plan["path"])
    bank.git("switch", "-q", "main")
    for tree in trees:
        tree.git("rebase", "main")
        bank.git("merge", "--ff-only", tree.root.name)
    assert bank.read(plan["path"]) == squashed
    assert squashed.count("[x] Step") == TASKS
    assert bank.json("tasks")["tasks"] == []
