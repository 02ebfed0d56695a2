"""What a shell line would run and write."""

import os
import random

import pytest

from memory_bank.base.shell.effects import effects_of, runs

FILES = (
    "a.txt",
    "b.txt",
    "db/1.sql",
    "db/2.sql",
    "web/a.txt",
    "web/my file",
    "app/[id]/page.tsx",
    ".git/HEAD",
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("shell")
    for name in FILES:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()
    return top


def effects(line, folder):
    home = str(folder / "home")
    return effects_of(line, str(folder), {"HOME": home, "USERPROFILE": home})


def has(line, wanted, folder):
    return any(runs(command, wanted.split()) for command in effects(line, folder).commands)


@pytest.mark.parametrize(
    "line",
    [
        "cd web && FOO=1 npm install x",
        "true | npm install 2>&1 &",
        'echo "$(npm install)"',
        "x=`npm install`",
        "diff <(npm install) a.txt",
        "for d in a b; do (cd $d; npm install); done",
        "if ! npm install; then exit; fi",
        "case $x in a|b) npm install;; esac",
        "f() { npm install; }; f",
        "bash -o pipefail -lc 'sh -c \"npm install\"'",
        "eval npm install",
        "bash <<'EOF'\nnpm install\nEOF",
        "cat <<EOF | sh\nnpm install\nEOF",
        "cat <<EOF\n$(npm install)\nEOF",
        "cat <<-EOF\n\tit's\n\tEOF\nnpm install",
        "git commit -m \"$(cat <<'EOF'\nit's (done\nEOF\n)\" && npm install",
        "echo npm install | bash",
        "sudo -n -u me env A=1 timeout -k 5 60s npm install",
        "ls | xargs -n 1 npm install",
        r"find . -name package.json -execdir npm install \;",
        "/usr/bin/npm --prefix web \\\n install",
        "& 'C:\\Program Files\\nodejs\\npm.cmd' install",
        'powershell.exe -NoProfile -Command "cd web; npm install"',
        "cmd /c npm install",
        "PM=npm; $PM 'install'",
        "$(which npm) install",
        "echo $((1 << 2))\nnpm install",
        "echo a#b; npm install",
    ],
)
def test_a_command_is_seen_anywhere_in_a_line(line, folder):
    assert has(line, "npm install", folder)


@pytest.mark.parametrize(
    "line",
    [
        'git commit -m "drop npm install; npm install"',
        "echo npm install",
        "echo '$(npm install)' \"\\`npm install\\`\"",
        "ls # && npm install",
        "cat > a.txt <<'EOF'\nnpm install\n`npm install`\nEOF",
        "python - <<EOF\nnpm install\nEOF",
        "bash setup.sh <<EOF\nnpm install\nEOF",
        "command -v npm install",
        "pnpm install",
        "npm run install",
        "npm test; install a b",
        "steps=(npm install)",
        "local npm install",
        "@'\nit's\nnpm install\n'@ | Set-Content a.txt",
    ],
)
def test_text_is_no_command(line, folder):
    assert not has(line, "npm install", folder)


@pytest.mark.parametrize(
    ("wanted", "same", "other"),
    [
        ("git push --force", "git -C web push origin main --force", "git push --force-with-lease"),
        ("git push --force", "git push --force=yes", "git stash push --force"),
        ("git push -f", "git push -uf origin", "git push --follow-tags"),
        ("git commit --no-verify", "git commit -am x --no-verify", "git commit -am --no-verify"),
        ("rm -rf", "rm -fvr x", "rm -f x"),
        ("rm -rf", "rm -f -r x", "git rm -rf x"),
        ("find -delete", "find nowhere -delete", "find . -depth -ls"),
        ("export STAGE=prod", "export A=1 STAGE='prod'", "export STAGE=dev"),
        ("sudo", "env sudo ls", "echo sudo"),
        ("npx prisma", "npx -y prisma migrate", "prisma migrate"),
        ("prisma migrate", "pnpm --filter db exec prisma@5 migrate", "npx prisma generate"),
        ("pip install", "python3 -m pip install x", "uv pip install x"),
        ("python -m pip", "python3.12 -m pip list", "python -m venv"),
        ("python", "python x.py", "python3 x.py"),
        ("./deploy.sh --env prod", "bash scripts/deploy.sh --env=prod", "bash -n deploy.sh --env prod"),
    ],
)
def test_words_in_order(wanted, same, other, folder):
    assert has(same, wanted, folder)
    assert not has(other, wanted, folder)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("cat a.txt < b.txt 2>&1 >/dev/null; grep '>' a.txt; sed -n 1p a.txt", ""),
        ("[[ a > b ]] && (( 2 > 1 )); mkdir -p db; rm db", ""),
        ("echo >a 2>>b &>c; { ls; } >d; ls | tee -a e", "a b c d e"),
        ("sed -i.safe -E 's/a/b/' a.txt; sed -i '' -e p b.txt; sed -ni p c", "a.txt b.txt c"),
        ("perl -0pi -e 's/a/b/' a.txt; perl -Mstrict -ne print b.txt", "a.txt"),
        ("rm -rf db/ *.txt *.log '*.sql'", "db a.txt b.txt *.sql"),
        ("rm db/{1,2}.sql app/[id]/page.tsx", "db/1.sql db/2.sql app/[id]/page.tsx"),
        ("cp db/1.sql x; cp a.txt db; cp -t web b.txt", "x db/a.txt web/b.txt"),
        ("cp -Path a.txt -Destination x; kubectl exec pod -- rm b.txt", "x"),
        ("mkdir new; cd new; mv ../a.txt .", "a.txt new/a.txt"),
        ("cp -r db/. web", "web/1.sql web/2.sql"),
        ("mv db old; mv a.txt web/", "db old a.txt web/a.txt"),
        ("install -m 644 a.txt x; ln -sf a.txt y; dd if=a.txt of=z", "x y z"),
        ("touch -r a.txt x; truncate -s 0 y; curl -so z address", "x y z"),
        ("git -C web rm a.txt; git mv b.txt c; git checkout main -- db", "web/a.txt b.txt c db"),
        ("git restore --staged a.txt; git rm --cached a.txt; git checkout db; git restore .", ""),
        ("git restore -s HEAD a.txt; git checkout b.txt", "a.txt b.txt"),
        ("find . -name '*.sql' -not -name '2*' -delete; find . -mtime 9 -delete", "db/1.sql"),
        ("find db -type f -exec sed -i s/a/b/ {} +", "db/1.sql db/2.sql"),
        ("find db -name '1*' | xargs rm; find db | xargs -I{} cp {} x", "db/1.sql x"),
        ("apply_patch <<'EOF'\n*** Update File: a.txt\n*** Move to: c\n+*** Add File: d\nEOF", "a.txt c"),
        ("(cd db; rm 1.sql); rm a.txt; cd web; rm ../b.txt; cd -; rm c", "db/1.sql a.txt b.txt c"),
        ("pushd db; rm x; popd; rm y; bash -c 'cd db'; env -C web rm z", "db/x y web/z"),
        ('D=db; rm "$D/x" ${D}/y "$PWD/z" "$(pwd)/w" ~/v', "db/x db/y z w home/v"),
        ('cd db; cd "$(git rev-parse --show-toplevel)"; rm x', "x"),
        ('rm "$WHAT" db/$(date); cd $WHERE; rm a.txt', ""),
        ('for f in db/*; do cp "$f" "$f.bak"; done > log', "db/1.sql.bak db/2.sql.bak log"),
        ("Set-Content -Encoding utf8 -Path a.txt -Value b.txt; 'x' | Out-File -Append c", "a.txt c"),
        ("Remove-Item -Recurse db, x; Remove-Item y -WhatIf; Copy-Item a.txt -Destination z", "db x z"),
        (r"cmd /c 'del /q db\*.sql & ren web\a.txt c'", "db/1.sql db/2.sql web/a.txt web/c"),
    ],
)
def test_what_a_line_writes(line, written, folder):
    paths = [os.path.relpath(path, folder).replace(os.sep, "/") for path in effects(line, folder).writes]
    assert sorted(paths) == sorted(written.split())


def test_a_name_with_a_space(folder):
    for line in ('rm "web/my file"', r"rm web/my\ file", "rm web/my*"):
        assert effects(line, folder).writes == [str(folder / "web/my file")]


@pytest.mark.parametrize(
    "piece",
    ["(", "$(", '"$(', "{ ", "`", "eval ", "sudo ", "{a,b}", "<<A\n$(", "x=$x$x;", "for a in 1 2 3; do "],
)
def test_endless_nesting_ends(piece, folder):
    assert has("npm install; x=1; " + piece * 5000, "npm install", folder)


def test_any_text_is_read(folder):
    pieces = [*" \n\t;&|<>(){}'\"`$\\#*[]~,=-\0\ud800", "<<", "a.txt", "EOF", " -c ", " -i ", " -- ", " -C "]
    names = "rm cp mv ln git cd for do done case bash eval xargs find sed del ren -exec -delete -maxdepth"
    pieces += [f" {name} " for name in names.split()]
    chance = random.Random(1)
    for _ in range(3000):
        line = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        found = effects(line, folder)
        assert all(found.commands), line
        assert all(os.path.isabs(path) and "\0" not in path for path in found.writes), line
