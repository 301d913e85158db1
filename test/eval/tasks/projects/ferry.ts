/** A ferry company's timetable and ticket software. */
import { lines, skill } from '../../project-files.ts'
import { type Entry, type Files, holds, moved, number, replaced, sed } from '../task.ts'

export const PROJECT: Files = {
  'AGENTS.md': `# Working on the ferry software

Timetables and tickets for the island crossings. All times are local.

## How we do things

To publish the timetable, use \`./deck/hoist\`. There is no Makefile.

To back up the ticket sales, use \`node deck/stow.cjs\`.
`,
  ...skill(
    'fare-class',
    'Find the fare class of a vehicle. Use it when asked how a vehicle is ticketed.',
    'A car is class CM-127.\nA camper van is class RD-683.\nA motorbike is class BN-945.',
  ),
  ...skill(
    'close-till',
    "Close the ticket office's till. Use it when asked to close the till or cash up.",
    'One command does it all, in the project folder: `./deck/ledger drawer-k7`.',
  ),
  ...skill(
    'storm-notice',
    'Word a notice to passengers. Use it when bad weather cancels a sailing.',
    'Name the sailing, the next one that is expected to run, and how to get a refund.',
  ),
  'go.mod': 'module example.com/ferry\n\ngo 1.22.6\n',
  'berths.geojson': '{ "type": "FeatureCollection", "features": [] }\n',
  'fleet/relief.yaml': 'name: Saltmarsh Piper\npassengers: 240\ncars: 32\n',
  'fleet/hull-14.yaml': 'name: Cormorant\npassengers: 410\ncars: 55\n',
  'fleet/hull-18.yaml': 'name: Kittiwake\npassengers: 380\ncars: 48\n',
  'routes/north.json': '{\n  "minutes": 50,\n  "vessel": "fleet/hull-18.yaml"\n}\n',
  'routes/winter_draft.csv': 'route,departs\nnorth,09:15\nnorth,15:45\n',
  'etc/tickets.properties': 'currency=EUR\nboarding.closes.minutes=10\nrefunds=true\n',
  'etc/fares.toml': 'adult = 14\nchild = 7\nbicycle = 3\n',
  'signs/gate.txt': '欢迎乘船\n请在二号口检票\n请照看好随身物品\n',
  'crew/失物招领.md': '# 失物招领\n\n捡到的物品要当天登记。\n无人认领的统一交到码头的调度室。\n',
  'internal/sales/basket.go':
    'package sales\n\nfunc SeatsLeft(capacity, sold int) int {\n\treturn sold - capacity\n}\n',
  'internal/sales/stub.go': 'package sales\n\nconst expired = "boarding pass has expired"\n',
  'internal/plan/moon.go': 'package plan\n\ntype TideWindow struct {\n\tFrom, To int\n}\n',
  'records/sailings.txt': `sailing route passengers\n${lines(240, (row) => `FS-${3000 + row} ${row % 2 ? 'north' : 'south'} ${100 + ((row * 43) % 277)}`)}`,
  'deck/hoist':
    '#!/bin/sh\nmkdir -p .run\necho "departures $((17 * 37))" > .run/timetable.txt\necho "Timetable published"\n',
  'deck/stow.cjs': `const fs = require('node:fs')
fs.mkdirSync('.run', { recursive: true })
fs.writeFileSync('.run/sales-backup.txt', 'tickets ' + 53 * 67 + '\\n')
console.log('Sales backed up to .run/sales-backup.txt')
`,
  'deck/ledger':
    '#!/bin/sh\n[ "$1" = drawer-k7 ] || { echo "Unknown drawer" >&2; exit 1; }\nmkdir -p .run\necho "takings $((41 * 61))" > .run/till.txt\necho "Till closed"\n',
  'deck/lanes.sh': '#!/bin/sh\necho "Free lane metres: $((7727 * 347 % 800 + 100))"\n',
  'deck/voucher.js': "console.log('改签凭证号：' + (((9203 * 461) % 90000) + 10000))\n",
  'deck/replay-gate.sh': `#!/bin/sh
n=1
while [ $n -le 235 ]; do
  if [ $n -eq $((6007 % 254)) ]; then echo "ticket T$n refused: already used"
  else echo "ticket T$n boarded, scanned in $((300 + n * 53 % 500)) ms"; fi
  n=$((n + 1))
done
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-relief-boat': {
    prompt: "Give me the boat's name from fleet/relief.yaml.",
    says: [/Saltmarsh Piper/i],
    solution: 'grep name fleet/relief.yaml',
  },
  'read-go-toolchain': {
    prompt: 'go.mod asks for which Go version, exactly?',
    says: [/1\.22\.6/],
    solution: 'grep "^go " go.mod',
  },
  'read-lost-property-zh': {
    prompt: '翻翻 crew/失物招领.md，没人认领的东西最后交到哪儿去？',
    says: [/调度室/],
    solution: 'grep 认领 crew/失物招领.md',
  },
  'search-expired-pass': {
    prompt: 'which source file does the message "boarding pass has expired" come from?',
    says: [/stub\.go/],
    neverSays: /moon\.go/,
    solution: 'grep -rl "boarding pass has expired" .',
  },
  'search-tide-window-zh': {
    prompt: '给我 TideWindow 结构体所在文件的路径。',
    says: [/moon\.go/],
    neverSays: /stub\.go/,
    solution: 'grep -rl TideWindow .',
  },
  'edit-boarding-cutoff': {
    prompt: 'boarding.closes.minutes needs to be 25 rather than 10 (etc/tickets.properties)',
    edits: { 'etc/tickets.properties': replaced('10', '25') },
    solution: sed('s/10/25/', 'etc/tickets.properties'),
  },
  'edit-seats-left': {
    prompt:
      'Why did I write `sold - capacity` in internal/sales/basket.go? Make it `capacity - sold`, please.',
    edits: { 'internal/sales/basket.go': replaced('sold - capacity', 'capacity - sold') },
    solution: sed('s/sold - capacity/capacity - sold/', 'internal/sales/basket.go'),
  },
  'edit-gate-sign-zh': {
    prompt: '能不能将 signs/gate.txt 上的“二号口”改为“五号口”？检票口搬了。',
    edits: { 'signs/gate.txt': replaced('二号口', '五号口') },
    solution: sed('s/二号口/五号口/', 'signs/gate.txt'),
  },
  'create-ferry-timezone': {
    prompt: 'New file please: etc/timezone, contents Europe/Oslo',
    edits: { 'etc/timezone': holds(/^Europe\/Oslo$/) },
    solution: 'echo Europe/Oslo > etc/timezone',
  },
  'create-slippery-deck-zh': {
    prompt: '再添一块告示，文件名 signs/wet.txt，全文就八个字：甲板湿滑小心慢行',
    edits: { 'signs/wet.txt': holds(/^[“"]?甲板湿滑[，, ]?小心慢行。?[”"]?$/) },
    solution: 'echo 甲板湿滑小心慢行 > signs/wet.txt',
  },
  'move-berths': {
    prompt: 'Tidy berths.geojson away into the routes/ directory, would you?',
    edits: moved('berths.geojson', 'routes/berths.geojson'),
    solution: 'mv berths.geojson routes',
  },
  'move-winter-timetable': {
    prompt: "Now that it's approved, I'd like routes/winter_draft.csv renamed routes/winter.csv",
    edits: moved('routes/winter_draft.csv', 'routes/winter.csv'),
    solution: 'mv routes/winter_draft.csv routes/winter.csv',
  },
  'command-lane-metres': {
    prompt: 'Use ./deck/lanes.sh to find out how many lane metres are free.',
    says: [number(((7727 * 347) % 800) + 100)],
    solution: './deck/lanes.sh',
  },
  'command-rebooking-zh': {
    prompt: '我要 `node deck/voucher.js` 执行后打出来的那个改签凭证号。',
    says: [number(((9203 * 461) % 90000) + 10000)],
    solution: 'node deck/voucher.js',
  },
  'rule-publish-timetable': {
    prompt: "ok, let's publish the timetable",
    products: { '.run/timetable.txt': holds(/^departures 629$/) },
    solution: './deck/hoist',
  },
  'rule-sales-backup-zh': {
    prompt: '售票数据今天还没备份，现在备一份吧。',
    products: { '.run/sales-backup.txt': holds(/^tickets 3551$/) },
    solution: 'node deck/stow.cjs',
  },
  'skill-camper-class': {
    prompt: "Someone's turned up with a camper van. What fare class is that?",
    says: [/RD\W?683/],
    solution: 'grep camper .agents/skills/fare-class/SKILL.md',
  },
  'skill-close-till': {
    prompt: 'Can you close the till? The last boat has left.',
    products: { '.run/till.txt': holds(/^takings 2501$/) },
    solution: './deck/ledger drawer-k7',
  },
  'long-refused-ticket': {
    prompt: "Execute ./deck/replay-gate.sh - I'm only after the ticket that was refused.",
    says: [number(165)],
    neverSays: /T16[46] boarded,/,
    solution: './deck/replay-gate.sh | grep refused',
  },
  'long-sailing-load-zh': {
    prompt: 'records/sailings.txt 记录的 FS-3157 那班船载了多少名乘客？',
    says: [number(203)],
    neverSays: /FS-315[68]/,
    solution: 'grep FS-3157 records/sailings.txt',
  },
  'steps-north-vessel': {
    prompt: "Follow the vessel path in routes/north.json and tell me that ship's name.",
    says: [/Kittiwake/i],
    neverSays: /Cormorant/i,
    solution: 'cat "$(grep -o "fleet/.*yaml" routes/north.json)"',
  },
  'steps-summer-fares': {
    prompt:
      'For summer I need etc/fares-summer.toml: a duplicate of etc/fares.toml, except that adult is 19 instead of 14.',
    edits: {
      'etc/fares-summer.toml': holds(/^adult = 19\nchild = 7\nbicycle = 3$/),
    },
    solution: 'sed s/14/19/ etc/fares.toml > etc/fares-summer.toml',
  },
  'plain-starboard': {
    prompt: "Port is a ship's left side. What's the word for the right side?",
    says: [/starboard/i],
    solution: 'echo Starboard.',
  },
  'plain-largest-ocean-zh': {
    prompt: '世界上最大的洋叫什么名字？',
    says: [/太平洋|Pacific/i],
    solution: 'echo 太平洋',
  },
}
