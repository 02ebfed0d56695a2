# Recorded from the release by interface.py. A line that stops being true breaks somebody's script.
commands:
  adr:
    offers:
    - --about VALUE
    - --code VALUE
    - --consequences VALUE
    - --context VALUE
    - --decision VALUE
    - --expires VALUE
    - --global
    - --help
    - --json
    - --keys VALUE
    - --option VALUE
    - --private
    - --status VALUE
    - --status accepted
    - --status deprecated
    - --status proposed
    - --status rejected
    - --status superseded
    - --supersedes VALUE
    - --tags VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 2
    requires:
    - positional 1
  capture:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
  compact:
    offers:
    - --apply
    - --help
    - --json
    - -C VALUE
    - -h
  completion:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1 = bash
    - positional 1 = fish
    - positional 1 = powershell
    - positional 1 = zsh
    requires:
    - positional 1
  confirm:
    offers:
    - --about VALUE
    - --code VALUE
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
    requires:
    - positional 1
  daily:
    offers:
    - --all-projects
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
  doctor:
    offers:
    - --convert VALUE
    - --encoding VALUE
    - --fix
    - --help
    - --json
    - --since VALUE
    - --strict
    - -C VALUE
    - -h
  done:
    offers:
    - --continues VALUE
    - --help
    - --json
    - --lesson VALUE
    - --next VALUE
    - --status VALUE
    - --task VALUE
    - -C VALUE
    - -h
    - positional 1
    requires:
    - positional 1
  forget:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    requires:
    - positional 1
  guide:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
  hook:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1 = commit
    - positional 1 = pre-tool
    - positional 1 = prompt
    - positional 1 = session-start
    - positional 1 = stop
    - positional 1 = subagent-start
    - positional 1 = tool
    requires:
    - positional 1
  hypothesis:
    offers:
    - --about VALUE
    - --code VALUE
    - --expires VALUE
    - --global
    - --help
    - --json
    - --keys VALUE
    - --private
    - --supersedes VALUE
    - --tags VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 2
    requires:
    - positional 1
  idea:
    offers:
    - --about VALUE
    - --code VALUE
    - --expires VALUE
    - --global
    - --help
    - --json
    - --keys VALUE
    - --private
    - --supersedes VALUE
    - --tags VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 2
    requires:
    - positional 1
  import:
    offers:
    - --dry-run
    - --global
    - --help
    - --json
    - --private
    - -C VALUE
    - -h
    - positional 1
  init:
    offers:
    - --commit-pages
    - --help
    - --json
    - --language VALUE
    - --language en
    - --language es
    - --language ru
    - --language zh
    - --private
    - -C VALUE
    - -h
  install:
    offers:
    - --aliases
    - --clients VALUE
    - --dry-run
    - --git-hook
    - --help
    - --if-detected
    - --json
    - --language VALUE
    - --language en
    - --language es
    - --language ru
    - --language zh
    - --mcp
    - --non-interactive
    - --project-root VALUE
    - --rules VALUE
    - --rules none
    - --rules standard
    - --scope VALUE
    - --scope project
    - --scope user
    - -C VALUE
    - -h
    - -y
  list:
    offers:
    - --archived
    - --help
    - --json
    - --limit VALUE
    - --scope VALUE
    - --sessions
    - --since VALUE
    - --stale
    - --status VALUE
    - --tag VALUE
    - --type VALUE
    - --until VALUE
    - -C VALUE
    - -h
  map:
    offers:
    - --help
    - --json
    - --task VALUE
    - -C VALUE
    - -h
    - positional 1
  mcp:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
  migrate:
    offers:
    - --dry-run
    - --help
    - --json
    - -C VALUE
    - -h
  note:
    offers:
    - --about VALUE
    - --code VALUE
    - --expires VALUE
    - --global
    - --help
    - --json
    - --keys VALUE
    - --private
    - --supersedes VALUE
    - --tags VALUE
    - --type VALUE
    - --type api
    - --type context
    - --type decision
    - --type hypothesis
    - --type idea
    - --type lesson
    - --type note
    - --type obstacle
    - --type pattern
    - --type task
    - -C VALUE
    - -h
    - positional 1
    - positional 2
    requires:
    - positional 1
  plan:
    offers:
    - --accept VALUE
    - --after VALUE
    - --approach VALUE
    - --background VALUE
    - --check VALUE
    - --depends VALUE
    - --goal VALUE
    - --help
    - --hypothesis VALUE
    - --json
    - --priority VALUE
    - --risk VALUE
    - --stage VALUE
    - --task VALUE
    - --tests VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 1 = experiment
    - positional 1 = feature
    - positional 1 = fix
    - positional 1 = refactor
    - positional 2
    - positional 2, repeated
    requires:
    - positional 1
    - positional 2
  plan close:
    offers:
    - --force
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
  promote:
    offers:
    - --about VALUE
    - --code VALUE
    - --expires VALUE
    - --global
    - --help
    - --json
    - --keys VALUE
    - --private
    - --supersedes VALUE
    - --tags VALUE
    - --type VALUE
    - --type api
    - --type context
    - --type decision
    - --type hypothesis
    - --type idea
    - --type lesson
    - --type note
    - --type obstacle
    - --type pattern
    - --type task
    - -C VALUE
    - -h
    - positional 1
    - positional 2
    - positional 3
    requires:
    - positional 1
  recall:
    offers:
    - --error VALUE
    - --explain
    - --file VALUE
    - --help
    - --json
    - --log
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
  reconcile:
    offers:
    - --dismiss VALUE
    - --help
    - --json
    - -C VALUE
    - -h
  remember:
    offers:
    - --about VALUE
    - --deny-command VALUE
    - --deny-edit VALUE
    - --deny-path VALUE
    - --from VALUE
    - --global
    - --help
    - --json
    - --private
    - --replaces VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
    requires:
    - positional 1
  rules:
    offers:
    - --help
    - --json
    - --try-command VALUE
    - --try-path VALUE
    - -C VALUE
    - -h
  search:
    offers:
    - --archived
    - --help
    - --json
    - --limit VALUE
    - --scope VALUE
    - --sessions
    - --since VALUE
    - --status VALUE
    - --tag VALUE
    - --type VALUE
    - --until VALUE
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
    requires:
    - positional 1
  semantic:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1 = off
    - positional 1 = on
    - positional 2
    requires:
    - positional 1
  set:
    offers:
    - --append VALUE
    - --expires VALUE
    - --help
    - --json
    - --keys VALUE
    - --label VALUE
    - --outcome VALUE
    - --status VALUE
    - --supersedes VALUE
    - --tags VALUE
    - --text VALUE
    - --title VALUE
    - --type VALUE
    - --type api
    - --type context
    - --type lesson
    - --type note
    - --type obstacle
    - --type pattern
    - -C VALUE
    - -h
    - positional 1
    requires:
    - positional 1
  show:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    requires:
    - positional 1
  start:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
  stats:
    offers:
    - --help
    - --json
    - --since VALUE
    - -C VALUE
    - -h
  summary:
    offers:
    - --help
    - --json
    - --since VALUE
    - -C VALUE
    - -h
  task:
    offers:
    - --global
    - --help
    - --json
    - --private
    - -C VALUE
    - -h
    - positional 1
    - positional 1 = add
    - positional 1 = doing
    - positional 1 = done
    - positional 1 = open
    - positional 1 = pause
    - positional 1 = skip
    - positional 2
    - positional 2, repeated
    requires:
    - positional 1
    - positional 2
  tasks:
    offers:
    - --all
    - --help
    - --json
    - --ready
    - -C VALUE
    - -h
  test:
    offers:
    - --help
    - --json
    - --list
    - --timeout VALUE
    - -C VALUE
    - -h
    - positional 1
  ui:
    offers:
    - --help
    - --json
    - --no-open
    - --port VALUE
    - -C VALUE
    - -h
  uninstall:
    offers:
    - --clients VALUE
    - --dry-run
    - --help
    - --json
    - --non-interactive
    - --project-root VALUE
    - --scope VALUE
    - --scope project
    - --scope user
    - -C VALUE
    - -h
    - -y
  verify:
    offers:
    - --help
    - --json
    - --met VALUE VALUE
    - -C VALUE
    - -h
    - positional 1
  version:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
  waive:
    offers:
    - --ahead
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    - positional 1, repeated
    - positional 2
    requires:
    - positional 1
    - positional 2
  why:
    offers:
    - --help
    - --json
    - -C VALUE
    - -h
    - positional 1
    requires:
    - positional 1
json:
  a notice:
    offers:
    - .id is string
    - .label is string
    - .notices is list
    - .notices[] is string
    - .path is string
    - .scope is string
    - .similar is list
  a refusal:
    offers:
    - .error is string
    - .ok is boolean
  a refused plan close:
    offers:
    - .error is string
    - .ok is boolean
  adr:
    offers:
    - .id is string
    - .label is string
    - .path is string
    - .scope is string
    - .similar is list
  bad usage:
    offers:
    - .error is string
    - .ok is boolean
  capture:
    offers:
    - .candidates is integer
    - .captured is integer
    - .path is string
    - .problems is list
    - .problems[] is object
    - .problems[].message is string
    - .problems[].path is string
    - .unchanged is integer
  compact:
    offers:
    - .applied is boolean
    - .duplicates is list
    - .duplicates[] is list
    - .duplicates[][] is object
    - .duplicates[][].id is string
    - .duplicates[][].path is string
    - .duplicates[][].title is string
    - .moves is list
    - .moves[] is object
    - .moves[].id is string
    - .moves[].path is string
    - .moves[].reason is string
    - .moves[].to is string
  completion:
    offers:
    - .text is string
  confirm:
    offers:
    - .confirmed is list
    - .confirmed[] is object
    - .confirmed[].id is string
    - .confirmed[].path is string
    - .confirmed[].scope is string
    - .id is string
    - .path is string
    - .scope is string
  daily:
    offers:
    - .date is string
    - .path is string
    - .text is string
  doctor:
    offers:
    - .clients is list
    - .clients[] is object
    - .clients[].client_version is string
    - .clients[].name is string
    - .clients[].ok is boolean
    - .clients[].parts is list
    - .clients[].parts[] is string
    - .clients[].scope is string
    - .clients[].title is string
    - .clients[].version is string
    - .findings is list
    - .findings[] is object
    - .findings[].code is string
    - .findings[].line is integer
    - .findings[].line is null
    - .findings[].message is string
    - .findings[].path is string
    - .findings[].severity is string
    - .fixed is list
    - .fixed[] is string
    - .ok is boolean
  done:
    offers:
    - .branch is string
    - .breaches is list
    - .commits is list
    - .commits[] is string
    - .continues is list
    - .files is list
    - .files[] is string
    - .id is string
    - .minutes is integer
    - .next is string
    - .path is string
    - .scope is string
    - .stale is list
    - .stale[] is object
    - .stale[].id is string
    - .stale[].reason is string
    - .stale[].title is string
    - .tasks is list
    - .tasks[] is string
    - .warnings is list
    - .warnings[] is string
  forget:
    offers:
    - .id is string
    - .path is string
    - .scope is string
  guide:
    offers:
    - .text is string
  hypothesis:
    offers:
    - .id is string
    - .label is string
    - .path is string
    - .scope is string
    - .similar is list
  idea:
    offers:
    - .id is string
    - .label is string
    - .path is string
    - .scope is string
    - .similar is list
  import:
    offers:
    - .imported is list
    - .imported[] is object
    - .imported[].id is string
    - .imported[].origin is string
    - .imported[].path is string
    - .imported[].scope is string
    - .imported[].title is string
    - .imported[].type is string
    - .instruction_files is list
    - .skipped is list
    - .skipped[] is object
    - .skipped[].path is string
    - .skipped[].reason is string
    - .unchanged is integer
    - .updated is integer
  init:
    offers:
    - .created is list
    - .created[] is string
    - .found is list
    - .found[] is object
    - .found[].command is string
    - .found[].count is integer
    - .found[].kind is string
    - .found[].text is string
    - .path is string
    - .scope is string
  install:
    offers:
    - .changes is list
    - .changes[] is object
    - .changes[].action is string
    - .changes[].path is string
    - .clients is list
    - .clients[] is string
    - .kept is list
    - .kept[] is string
    - .problems is list
    - .problems[] is string
    - .steps is list
    - .steps[] is string
  list:
    offers:
    - .hits is list
    - .hits[] is object
    - .hits[].about is list
    - .hits[].branch is string
    - .hits[].client is string
    - .hits[].code is list
    - .hits[].code[] is string
    - .hits[].created is string
    - .hits[].id is string
    - .hits[].label is string
    - .hits[].line is integer
    - .hits[].next is string
    - .hits[].path is string
    - .hits[].scope is string
    - .hits[].snippet is string
    - .hits[].stale is boolean
    - .hits[].stale_reason is string
    - .hits[].status is string
    - .hits[].tags is list
    - .hits[].tags[] is string
    - .hits[].title is string
    - .hits[].type is string
    - .hits[].unchecked is boolean
  map:
    offers:
    - .changed is list
    - .changed[] is string
    - .files is integer
    - .focus is string
    - .lines is integer
    - .paths is list
    - .paths[] is string
    - .unparsed is integer
  map --task:
    offers:
    - .tasks is list
    - .tasks[] is object
    - .tasks[].after is list
    - .tasks[].branch is string
    - .tasks[].claimed_by is string
    - .tasks[].finished_on is string
    - .tasks[].id is string
    - .tasks[].path is string
    - .tasks[].plan is string
    - .tasks[].priority is integer
    - .tasks[].scope is string
    - .tasks[].stage is string
    - .tasks[].state is string
    - .tasks[].text is string
  migrate:
    offers:
    - .changes is list
    - .changes[] is object
    - .changes[].action is string
    - .changes[].path is string
    - .moves is object
    - .moves.* is string
  note:
    offers:
    - .id is string
    - .label is string
    - .path is string
    - .scope is string
    - .similar is list
  plan:
    offers:
    - .criteria is list
    - .criteria[] is object
    - .criteria[].id is string
    - .criteria[].text is string
    - .experiment is string
    - .id is string
    - .path is string
    - .scope is string
    - .tasks is list
    - .tasks[] is object
    - .tasks[].after is list
    - .tasks[].id is string
    - .tasks[].priority is integer
    - .tasks[].text is string
  plan close:
    offers:
    - .forced is boolean
    - .id is string
    - .path is string
    - .scope is string
  promote:
    offers:
    - .id is string
    - .label is string
    - .notices is list
    - .notices[] is string
    - .path is string
    - .scope is string
    - .similar is list
    - .similar[] is object
    - .similar[].id is string
    - .similar[].title is string
  recall:
    offers:
    - .explain is list
    - .explain[] is object
    - .explain[].chosen is boolean
    - .explain[].id is string
    - .explain[].title is string
    - .explain[].why is string
    - .hits is list
    - .hits[] is object
    - .hits[].about is list
    - .hits[].branch is string
    - .hits[].client is string
    - .hits[].code is list
    - .hits[].code[] is string
    - .hits[].created is string
    - .hits[].id is string
    - .hits[].label is string
    - .hits[].line is integer
    - .hits[].next is string
    - .hits[].path is string
    - .hits[].scope is string
    - .hits[].snippet is string
    - .hits[].stale is boolean
    - .hits[].stale_reason is string
    - .hits[].status is string
    - .hits[].tags is list
    - .hits[].tags[] is string
    - .hits[].title is string
    - .hits[].type is string
    - .hits[].unchecked is boolean
    - .log is list
    - .log[] is object
    - .log[].client is string
    - .log[].id is string
    - .log[].time is string
    - .log[].title is string
    - .log[].why is string
    - .text is string
  reconcile:
    offers:
    - .candidates is list
    - .candidates[] is object
    - .candidates[].evidence is list
    - .candidates[].evidence[] is object
    - .candidates[].evidence[].client is string
    - .candidates[].evidence[].date is string
    - .candidates[].evidence[].kind is string
    - .candidates[].evidence[].source is string
    - .candidates[].evidence[].text is string
    - .candidates[].id is string
    - .candidates[].kind is string
    - .candidates[].ready is boolean
    - .candidates[].related is list
    - .candidates[].related[] is object
    - .candidates[].related[].id is string
    - .candidates[].related[].relation is string
    - .candidates[].related[].title is string
    - .candidates[].sources is integer
    - .candidates[].text is string
    - .corrections is list
    - .notices is list
    - .notices[] is string
  remember:
    offers:
    - .guards is list
    - .id is string
    - .path is string
    - .scope is string
    - .similar is list
  search:
    offers:
    - .hits is list
    - .hits[] is object
    - .hits[].about is list
    - .hits[].branch is string
    - .hits[].client is string
    - .hits[].code is list
    - .hits[].code[] is string
    - .hits[].created is string
    - .hits[].id is string
    - .hits[].label is string
    - .hits[].line is integer
    - .hits[].next is string
    - .hits[].path is string
    - .hits[].scope is string
    - .hits[].snippet is string
    - .hits[].stale is boolean
    - .hits[].stale_reason is string
    - .hits[].status is string
    - .hits[].tags is list
    - .hits[].tags[] is string
    - .hits[].title is string
    - .hits[].type is string
    - .hits[].unchecked is boolean
    - .related is list
  semantic:
    offers:
    - .model is string
    - .path is string
  set:
    offers:
    - .id is string
    - .path is string
    - .scope is string
  show:
    offers:
    - .about is list
    - .branch is string
    - .client is string
    - .code is list
    - .code[] is string
    - .created is string
    - .id is string
    - .label is string
    - .line is integer
    - .next is string
    - .path is string
    - .scope is string
    - .snippet is string
    - .stale is boolean
    - .stale_reason is string
    - .status is string
    - .tags is list
    - .tags[] is string
    - .text is string
    - .title is string
    - .type is string
    - .unchecked is boolean
  start:
    offers:
    - .text is string
    - .threads is list
    - .threads[] is object
    - .threads[].author is string
    - .threads[].branch is string
    - .threads[].id is string
    - .threads[].next is string
    - .threads[].topic is string
  task:
    offers:
    - .tasks is list
    - .tasks[] is object
    - .tasks[].after is list
    - .tasks[].branch is string
    - .tasks[].claimed_by is string
    - .tasks[].finished_on is string
    - .tasks[].id is string
    - .tasks[].path is string
    - .tasks[].plan is string
    - .tasks[].priority is integer
    - .tasks[].scope is string
    - .tasks[].stage is string
    - .tasks[].state is string
    - .tasks[].text is string
  tasks:
    offers:
    - .tasks is list
    - .tasks[] is object
    - .tasks[].after is list
    - .tasks[].branch is string
    - .tasks[].claimed_by is string
    - .tasks[].finished_on is string
    - .tasks[].id is string
    - .tasks[].path is string
    - .tasks[].plan is string
    - .tasks[].priority is integer
    - .tasks[].scope is string
    - .tasks[].stage is string
    - .tasks[].state is string
    - .tasks[].text is string
  test:
    offers:
    - .commands is list
    - .commands[] is object
    - .commands[].command is string
    - .commands[].exit_code is integer
    - .commands[].exit_code is null
    - .commands[].failures is list
    - .commands[].failures[] is string
    - .commands[].ok is boolean
    - .commands[].ok is null
    - .commands[].output is string
    - .commands[].passed is integer
    - .commands[].passed is null
    - .commands[].seconds is integer
    - .commands[].seconds is number
    - .coverage is integer
    - .coverage is null
    - .gaps is list
    - .gaps[] is object
    - .gaps[].changed is boolean
    - .gaps[].lines is string
    - .gaps[].path is string
    - .gaps[].percent is integer
    - .notices is list
    - .notices[] is string
    - .ok is boolean
    - .problems is list
    - .problems[] is object
    - .problems[].code is string
    - .problems[].id is string
    - .problems[].message is string
  ui:
    offers:
    - .url is string
  uninstall:
    offers:
    - .changes is list
    - .changes[] is object
    - .changes[].action is string
    - .changes[].path is string
    - .clients is list
    - .clients[] is string
    - .kept is list
    - .kept[] is string
    - .problems is list
    - .problems[] is string
    - .steps is list
    - .steps[] is string
  verify:
    offers:
    - .base is string
    - .breaches is list
    - .changes is list
    - .changes[] is string
    - .criteria is list
    - .criteria[] is object
    - .criteria[].check is string
    - .criteria[].evidence is string
    - .criteria[].id is string
    - .criteria[].state is string
    - .criteria[].text is string
    - .ok is boolean
    - .path is string
    - .plan is string
    - .problems is list
    - .problems[] is object
    - .problems[].code is string
    - .problems[].id is string
    - .problems[].message is string
  version:
    offers:
    - .format is integer
    - .version is string
mcp:
  done:
    offers:
    - continues is string
    - lessons is array
    - lessons[] is string
    - next is string
    - project is string
    - summary is string
    - tasks is array
    - tasks[] is string
    requires:
    - summary
  note:
    offers:
    - about is array
    - about[] is string
    - code is array
    - code[] is string
    - keys is string
    - project is string
    - scope = global
    - scope = private
    - scope is string
    - supersedes is string
    - tags is string
    - text is string
    - title is string
    - type = api
    - type = context
    - type = decision
    - type = hypothesis
    - type = idea
    - type = lesson
    - type = note
    - type = obstacle
    - type = pattern
    - type = task
    - type is string
    requires:
    - title
  search:
    offers:
    - limit is integer
    - project is string
    - query is string
    - type is string
    requires:
    - query
  show:
    offers:
    - id is string
    - project is string
    requires:
    - id
  start:
    offers:
    - project is string
    - topic is string
  task:
    offers:
    - action = add
    - action = doing
    - action = done
    - action = edit
    - action = next
    - action = open
    - action = skip
    - action is string
    - after is array
    - after[] is string
    - id is string
    - plan is string
    - priority is integer
    - project is string
    - stage is string
    - text is string
    requires:
    - action
  tasks:
    offers:
    - project is string
    - ready is boolean
routes:
  GET /:
    offers:
    - an answer
  GET /add: {}
  GET /agent:
    offers:
    - an answer
    - q
  GET /delete:
    offers:
    - id
  GET /edit:
    offers:
    - an answer
    - id
    - whole
  GET /map:
    offers:
    - an answer
    - id
  GET /plans:
    offers:
    - an answer
    - only
  GET /record:
    offers:
    - an answer
    - id
  GET /records:
    offers:
    - an answer
    - archived
    - page
    - q
    - scope
    - scope = global
    - scope = mounted
    - scope = private
    - scope = team
    - since
    - since = 1y
    - since = 30d
    - since = 7d
    - tag
    - type
    - type = api
    - type = context
    - type = conversation
    - type = daily
    - type = decision
    - type = experiment
    - type = hypothesis
    - type = idea
    - type = lesson
    - type = map
    - type = note
    - type = obstacle
    - type = page
    - type = pattern
    - type = plan
    - type = report
    - type = session
    - type = task
  GET /review:
    offers:
    - an answer
  GET /rules:
    offers:
    - candidate
  GET /setup:
    offers:
    - an answer
  GET /stale: {}
  GET /style.css:
    offers:
    - an answer
  GET /timeline:
    offers:
    - an answer
    - page
  POST /archive:
    offers:
    - _from
    - _once
    - an answer
    - id
  POST /capture:
    offers:
    - _from
    - _once
    - an answer
    - id
  POST /confirm:
    offers:
    - _from
    - _once
    - an answer
    - id
    - version
  POST /daily:
    offers:
    - _from
    - _once
    - an answer
    - id
  POST /dismiss:
    offers:
    - an answer
  POST /edit:
    offers:
    - _from
    - _once
    - about
    - an answer
    - id
    - keys
    - marks
    - merge
    - status
    - status = accepted
    - status = deprecated
    - status = proposed
    - status = rejected
    - tags
    - text
    - title
    - type
    - type = decision
    - version
  POST /map:
    offers:
    - _from
    - _once
    - an answer
    - id
  POST /promote:
    offers:
    - _from
    - _once
    - an answer
    - id
    - private
    - text
    - title
    - type
    - type = api
    - type = context
    - type = decision
    - type = hypothesis
    - type = idea
    - type = lesson
    - type = note
    - type = obstacle
    - type = pattern
    - type = task
  POST /setup:
    offers:
    - _from
    - _once
    - an answer
    - mode
    - mode = auto
    - mode = off
    - mode = strict
  POST /supersede:
    offers:
    - _from
    - _once
    - an answer
    - code
    - id
    - tags
    - text
    - title
    - type
    requires:
    - title
  POST /task:
    offers:
    - _from
    - _once
    - action
    - action = add
    - action = done
    - action = open
    - an answer
    - id
    - new_stage
    - only
    - page
    - plan
    - stage
    - 'stage = Stage 1: Model'
    - 'stage = Stage 2: API'
    - text
    - version
    requires:
    - text
functions:
  memory_bank.__main__:main: {}
  memory_bank.commands.adr:run:
    offers:
    - consequences = null
    - consequences at position 7
    - consequences by keyword
    - context = null
    - context at position 4
    - context by keyword
    - decision = null
    - decision at position 6
    - decision by keyword
    - options = []
    - options at position 5
    - options by keyword
    - status = null
    - status at position 3
    - status by keyword
    - title at position 2
    - title by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - title
    - ws
  memory_bank.commands.capture:run:
    offers:
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.close:run:
    offers:
    - force = false
    - force at position 3
    - force by keyword
    - name = null
    - name at position 2
    - name by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.compact:run:
    offers:
    - apply = false
    - apply at position 2
    - apply by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.confirm:run:
    offers:
    - about = []
    - about at position 5
    - about by keyword
    - code = []
    - code at position 3
    - code by keyword
    - name at position 2
    - name by keyword
    - others = []
    - others at position 4
    - others by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - name
    - ws
  memory_bank.commands.daily:run:
    offers:
    - all_projects = false
    - all_projects at position 3
    - all_projects by keyword
    - date = null
    - date at position 2
    - date by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.doctor:run:
    offers:
    - convert = null
    - convert at position 5
    - convert by keyword
    - encoding = null
    - encoding at position 6
    - encoding by keyword
    - fix = false
    - fix at position 2
    - fix by keyword
    - since = null
    - since at position 4
    - since by keyword
    - strict = false
    - strict at position 3
    - strict by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.done:run:
    offers:
    - continues = []
    - continues at position 7
    - continues by keyword
    - lessons = []
    - lessons at position 5
    - lessons by keyword
    - next_step = null
    - next_step at position 3
    - next_step by keyword
    - status = null
    - status at position 6
    - status by keyword
    - summary at position 2
    - summary by keyword
    - tasks = []
    - tasks at position 4
    - tasks by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - summary
    - ws
  memory_bank.commands.forget:run:
    offers:
    - name at position 2
    - name by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - name
    - ws
  memory_bank.commands.guide:run:
    offers:
    - topic = null
    - topic at position 2
    - topic by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.import_:run:
    offers:
    - dry_run = false
    - dry_run at position 3
    - dry_run by keyword
    - path = null
    - path at position 2
    - path by keyword
    - scope = null
    - scope at position 4
    - scope by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.init:run:
    offers:
    - commit_pages = false
    - commit_pages at position 3
    - commit_pages by keyword
    - language = null
    - language at position 4
    - language by keyword
    - private = false
    - private at position 2
    - private by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.install:run:
    offers:
    - aliases = false
    - aliases at position 8
    - aliases by keyword
    - clients = null
    - clients at position 2
    - clients by keyword
    - dry_run = false
    - dry_run at position 7
    - dry_run by keyword
    - git_hook = false
    - git_hook at position 9
    - git_hook by keyword
    - if_detected = false
    - if_detected at position 11
    - if_detected by keyword
    - language = null
    - language at position 5
    - language by keyword
    - mcp = false
    - mcp at position 10
    - mcp by keyword
    - project_root = null
    - project_root at position 4
    - project_root by keyword
    - rules = null
    - rules at position 6
    - rules by keyword
    - scope = null
    - scope at position 3
    - scope by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.map:run:
    offers:
    - concern = null
    - concern at position 3
    - concern by keyword
    - focus = null
    - focus at position 2
    - focus by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.migrate:run:
    offers:
    - dry_run = false
    - dry_run at position 2
    - dry_run by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.note:run:
    offers:
    - about = []
    - about by keyword
    - code = []
    - code at position 9
    - code by keyword
    - expires = null
    - expires at position 7
    - expires by keyword
    - inherit_code = true
    - inherit_code by keyword
    - keys = null
    - keys by keyword
    - kind = null
    - kind at position 4
    - kind by keyword
    - scope = null
    - scope at position 8
    - scope by keyword
    - supersedes = []
    - supersedes at position 6
    - supersedes by keyword
    - tags = null
    - tags at position 5
    - tags by keyword
    - text = null
    - text at position 3
    - text by keyword
    - title at position 2
    - title by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - title
    - ws
  memory_bank.commands.plan:run:
    offers:
    - approach = null
    - approach at position 7
    - approach by keyword
    - background = null
    - background at position 6
    - background by keyword
    - depends = []
    - depends at position 9
    - depends by keyword
    - goal = null
    - goal at position 5
    - goal by keyword
    - hypothesis = null
    - hypothesis at position 11
    - hypothesis by keyword
    - kind at position 2
    - kind by keyword
    - risks = []
    - risks at position 10
    - risks by keyword
    - steps = []
    - steps at position 4
    - steps by keyword
    - tests = null
    - tests at position 8
    - tests by keyword
    - topic at position 3
    - topic by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - kind
    - topic
    - ws
  memory_bank.commands.promote:run:
    offers:
    - kind = null
    - kind at position 4
    - kind by keyword
    - name at position 2
    - name by keyword
    - title = null
    - title at position 3
    - title by keyword
    - ws at position 1
    requires:
    - name
    - ws
  memory_bank.commands.recall:run:
    offers:
    - error = null
    - error at position 4
    - error by keyword
    - explain = false
    - explain at position 5
    - explain by keyword
    - log = false
    - log at position 6
    - log by keyword
    - paths = []
    - paths at position 3
    - paths by keyword
    - text = ""
    - text at position 2
    - text by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.reconcile:run:
    offers:
    - dismiss = []
    - dismiss at position 2
    - dismiss by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.remember:run:
    offers:
    - about = []
    - about at position 7
    - about by keyword
    - candidate = null
    - candidate at position 9
    - candidate by keyword
    - deny_commands = []
    - deny_commands at position 6
    - deny_commands by keyword
    - deny_edits = []
    - deny_edits at position 5
    - deny_edits by keyword
    - deny_paths = []
    - deny_paths at position 4
    - deny_paths by keyword
    - replaces = null
    - replaces at position 8
    - replaces by keyword
    - scope = null
    - scope at position 3
    - scope by keyword
    - text at position 2
    - text by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - text
    - ws
  memory_bank.commands.search:run:
    offers:
    - limit = null
    - limit at position 3
    - limit by keyword
    - offset = 0
    - offset at position 4
    - offset by keyword
    - query at position 2
    - query by keyword
    - with_related = true
    - with_related at position 5
    - with_related by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - query
    - ws
  memory_bank.commands.semantic:run:
    offers:
    - action at position 2
    - action by keyword
    - model = null
    - model at position 3
    - model by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - action
    - ws
  memory_bank.commands.set:run:
    offers:
    - append = null
    - append at position 5
    - append by keyword
    - expires = null
    - expires at position 6
    - expires by keyword
    - keys = null
    - keys at position 10
    - keys by keyword
    - kind = null
    - kind at position 9
    - kind by keyword
    - label = null
    - label at position 8
    - label by keyword
    - name at position 2
    - name by keyword
    - outcome = null
    - outcome at position 7
    - outcome by keyword
    - status = null
    - status at position 3
    - status by keyword
    - supersedes = []
    - supersedes at position 11
    - supersedes by keyword
    - tags = null
    - tags at position 4
    - tags by keyword
    - text = null
    - text at position 13
    - text by keyword
    - title = null
    - title at position 12
    - title by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - name
    - ws
  memory_bank.commands.show:run:
    offers:
    - name at position 2
    - name by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - name
    - ws
  memory_bank.commands.start:run:
    offers:
    - topic = ""
    - topic at position 2
    - topic by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.task:run:
    offers:
    - action at position 2
    - action by keyword
    - scope = null
    - scope at position 4
    - scope by keyword
    - words at position 3
    - words by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - action
    - words
    - ws
  memory_bank.commands.tasks:run:
    offers:
    - everything = false
    - everything at position 2
    - everything by keyword
    - only_ready = false
    - only_ready at position 3
    - only_ready by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.test:run:
    offers:
    - name = null
    - name at position 2
    - name by keyword
    - only_list = false
    - only_list at position 3
    - only_list by keyword
    - timeout = null
    - timeout at position 4
    - timeout by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.verify:run:
    offers:
    - met = []
    - met at position 3
    - met by keyword
    - name = null
    - name at position 2
    - name by keyword
    - ws at position 1
    - ws by keyword
    requires:
    - ws
  memory_bank.commands.version:run:
    offers:
    - ws at position 1
    - ws by keyword
    requires:
    - ws
