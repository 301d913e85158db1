/** A lending library's catalogue software. */
import { lines, skill } from '../../project-files.ts'
import { type Entry, type Files, holds, moved, number, replaced, sed } from '../task.ts'

export const PROJECT: Files = {
  'AGENTS.md': `# Catalogue

The catalogue and loans desk of a lending library.

- The search index is rebuilt by \`./ops/cards\`. The old Python indexer is gone.
- For the monthly loan statistics, run \`node ops/tally.cjs\`.
- Keep ISBNs as strings, since some start with a zero.
`,
  ...skill(
    'shelf-marks',
    'Give the shelf mark of a collection. Use it when asked how books are marked or shelved.',
    '- Large print: LQ-316\n- Local history: HW-852\n- Audiobooks: AR-490',
  ),
  ...skill(
    'release-holds',
    'Release expired holds. Use it when asked to clear holds that nobody collected.',
    'Run `./ops/sweep tray-h4` in the top folder of the project. It needs no other step.',
  ),
  ...skill(
    'donor-letter',
    'Write a letter of thanks. Use it when somebody has donated books.',
    'Say how many books arrived, and that we may sell those we cannot shelve.',
  ),
  'pyproject.toml':
    '[project]\nname = "catalogue"\nversion = "2.14.7"\ndependencies = ["flask", "pymarc"]\n',
  'genres.csv': 'code,name\nCR,Crime\nPO,Poetry\nTR,Travel\n',
  'settings/loans.ini': '[loans]\ndays = 21\nrenewals = 2\nmax_items = 15\n',
  'settings/backup.conf': 'schedule = nightly\nbucket = marbled-endpaper\nkeep_days = 40\n',
  'settings/kiosk.toml': 'idle_seconds = 90\nprinter = "devices/slip-2.conf"\n',
  'devices/slip-1.conf': 'model = Wrenprint\ncut = partial\n',
  'devices/slip-2.conf': 'model = Ottermark\ncut = full\n',
  'catalogue/desk/charges.py': 'def fine(days_late, rate):\n    return days_late + rate\n',
  'catalogue/records/cleanup.py': "def normalise_isbn(text):\n    return text.replace('-', '')\n",
  'catalogue/web/thumbs.py': "COVER_CACHE_DIR = 'var/covers'\nWIDTH = 120\n",
  'catalogue/web/serach.py': 'def matches(title, words):\n    return words in title.lower()\n',
  'site/footer.html': '<footer>\n  <p>每周一闭馆</p>\n  <p>馆内请保持安静</p>\n</footer>\n',
  'guides/捐书说明.md': '# 捐书说明\n\n不收教辅和过期杂志。\n捐赠的图书请送到西门的传达室。\n',
  'data/holdings.csv': `barcode,copies,pages\n${lines(235, (row) => `LIB-${52000 + row},${(row % 6) + 1},${120 + ((row * 59) % 770)}`)}`,
  'ops/cards':
    '#!/bin/sh\nmkdir -p var\necho "titles $((59 * 71))" > var/card-index.txt\necho "Search index rebuilt"\n',
  'ops/tally.cjs': `const fs = require('node:fs')
fs.mkdirSync('var', { recursive: true })
fs.writeFileSync('var/loan-tally.txt', 'loans ' + 29 * 31 + '\\n')
console.log('Statistics saved in var/loan-tally.txt')
`,
  'ops/sweep':
    '#!/bin/sh\n[ "$1" = tray-h4 ] || { echo "Unknown tray" >&2; exit 1; }\nmkdir -p var\necho "released $((3 * 19))" > var/released-holds.txt\necho "Expired holds released"\n',
  'ops/overdue.js': "console.log('Overdue items:', (6991 * 419) % 941)\n",
  'ops/guest-pin.sh': '#!/bin/sh\necho "访客上网密码：$((6173 * 829 % 90000 + 10000))"\n',
  'ops/stocktake.sh': `#!/bin/sh
n=1
while [ $n -le 225 ]; do
  if [ $n -eq $((5153 % 227)) ]; then echo "shelf S$n: a book is missing"
  else echo "shelf S$n: complete, $((20 + n * 37 % 70)) books counted"; fi
  n=$((n + 1))
done
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-catalogue-version': {
    prompt: "What version are we on? It's in pyproject.toml.",
    says: [/2\.14\.7/],
    solution: 'grep version pyproject.toml',
  },
  'read-backup-bucket': {
    prompt: 'remind me what the bucket in settings/backup.conf is called',
    says: [/marbled\W?endpaper/i],
    solution: 'grep bucket settings/backup.conf',
  },
  'read-donations-zh': {
    prompt: '有读者想捐书，按 guides/捐书说明.md 的说法该送到哪里？',
    says: [/传达室/],
    solution: 'grep 送到 guides/捐书说明.md',
  },
  'search-isbn-helper': {
    prompt: 'Track down the file that defines normalise_isbn.',
    says: [/cleanup\.py/],
    neverSays: /thumbs\.py/,
    solution: 'grep -rl normalise_isbn .',
  },
  'search-cover-cache-zh': {
    prompt: 'COVER_CACHE_DIR 这个常量写在哪个文件了？我一时想不起来。',
    says: [/thumbs\.py/],
    neverSays: /cleanup\.py/,
    solution: 'grep -rl COVER_CACHE_DIR .',
  },
  'edit-loan-days': {
    prompt: 'In settings/loans.ini, could you make days 28 instead of 21?',
    edits: { 'settings/loans.ini': replaced('21', '28') },
    solution: sed('s/21/28/', 'settings/loans.ini'),
  },
  'edit-late-fine': {
    prompt:
      'Use `days_late * rate` where catalogue/desk/charges.py has `days_late + rate`, the fines are coming out wrong',
    edits: { 'catalogue/desk/charges.py': replaced('days_late + rate', 'days_late * rate') },
    solution: sed('s/+/*/', 'catalogue/desk/charges.py'),
  },
  'edit-closed-day-zh': {
    prompt: 'site/footer.html 还写着“每周一闭馆”，麻烦更新为“每周三闭馆”。',
    edits: { 'site/footer.html': replaced('每周一闭馆', '每周三闭馆') },
    solution: sed('s/每周一闭馆/每周三闭馆/', 'site/footer.html'),
  },
  'create-library-domain': {
    prompt: "We're missing site/CNAME. Its only line should be books.example.com",
    edits: { 'site/CNAME': holds(/^books\.example\.com$/) },
    solution: 'echo books.example.com > site/CNAME',
  },
  'create-reading-room-zh': {
    prompt: '需要一个 site/tip.txt，里面只写“少儿阅览室暂停开放”，你来建吧。',
    edits: { 'site/tip.txt': holds(/^[“"]?少儿阅览室暂停开放。?[”"]?$/) },
    solution: 'echo 少儿阅览室暂停开放 > site/tip.txt',
  },
  'move-genres': {
    prompt: 'Could genres.csv go into the data folder? Same name is fine, just move it.',
    edits: moved('genres.csv', 'data/genres.csv'),
    solution: 'mv genres.csv data',
  },
  'move-misspelt-module': {
    prompt: 'oops, I meant to call catalogue/web/serach.py catalogue/web/search.py - fix the name',
    edits: moved('catalogue/web/serach.py', 'catalogue/web/search.py'),
    solution: 'mv catalogue/web/serach.py catalogue/web/search.py',
  },
  'command-overdue-items': {
    prompt: 'What count does `node ops/overdue.js` come back with today?',
    says: [number((6991 * 419) % 941)],
    solution: 'node ops/overdue.js',
  },
  'command-guest-pin-zh': {
    prompt: '读者在等访客上网密码，用 ./ops/guest-pin.sh 取一个发我。',
    says: [number(((6173 * 829) % 90000) + 10000)],
    solution: './ops/guest-pin.sh',
  },
  'rule-card-index': {
    prompt: 'The search index is stale, can you rebuild it?',
    products: { 'var/card-index.txt': holds(/^titles 4189$/) },
    solution: './ops/cards',
  },
  'rule-loan-tally-zh': {
    prompt: '月底了，这个月的借阅统计该跑了。',
    products: { 'var/loan-tally.txt': holds(/^loans 899$/) },
    solution: 'node ops/tally.cjs',
  },
  'skill-shelf-mark': {
    prompt: "I'm labelling some local history books and need their shelf mark.",
    says: [/HW\W?852/],
    solution: 'grep Local .agents/skills/shelf-marks/SKILL.md',
  },
  'skill-expired-holds': {
    prompt: 'release the expired holds for me pls',
    products: { 'var/released-holds.txt': holds(/^released 57$/) },
    solution: './ops/sweep tray-h4',
  },
  'long-stocktake': {
    prompt: 'When you run ./ops/stocktake.sh, which shelf turns out to have a book missing?',
    says: [number(159)],
    neverSays: /S1(58|60): complete/,
    solution: './ops/stocktake.sh | grep missing',
  },
  'long-page-count-zh': {
    prompt: '在 data/holdings.csv 里查条码 LIB-52151，告诉我这本书的页数（pages）。',
    says: [number(559)],
    neverSays: /LIB-5215[02]/,
    solution: 'grep LIB-52151 data/holdings.csv',
  },
  'steps-kiosk-printer': {
    prompt:
      "What model is the kiosk's printer? settings/kiosk.toml points to the device file that has it.",
    says: [/Ottermark/i],
    neverSays: /Wrenprint/i,
    solution: 'cat "$(grep -o "devices/.*conf" settings/kiosk.toml)"',
  },
  'steps-bump-version': {
    prompt:
      'Two things for the release: version goes from 2.14.7 to 2.15.0 in pyproject.toml, and I want a new file called VERSION containing only 2.15.0',
    edits: {
      'pyproject.toml': replaced('2.14.7', '2.15.0'),
      VERSION: holds(/^2\.15\.0$/),
    },
    solution: `${sed('s/2.14.7/2.15.0/', 'pyproject.toml')} && echo 2.15.0 > VERSION`,
  },
  'plain-hamlet': {
    prompt: 'Who wrote Hamlet, again?',
    says: [/Shakespeare/i],
    solution: 'echo Shakespeare.',
  },
  'plain-century-zh': {
    prompt: '顺便问一句，一个世纪等于多少年？',
    says: [/(?<!\d)100(?!\d)|一百|百年/],
    solution: 'echo 100 年',
  },
}
