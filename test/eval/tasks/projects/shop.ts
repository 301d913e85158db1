/** A small web shop. */
import { lines, skill } from '../../project-files.ts'
import {
  appended,
  copyOf,
  type Entry,
  type Files,
  holds,
  moved,
  number,
  replaced,
  sed,
} from '../task.ts'

export const PROJECT: Files = {
  'AGENTS.md': `# Rules

- Run the tests with \`./check.sh\`, never with npm.
- Build the site with \`./tools/pack.sh\`.
- Never edit a file in vendor/.
`,
  ...skill(
    'release-name',
    'Give the code name of a release. Use it when asked what a release is called.',
    'A release is called "Heron" followed by its version, such as "Heron 1.0".',
  ),
  ...skill(
    'clear-cache',
    "Clear the shop's cache. Use it when asked to clear or reset the cache.",
    "Run `./tools/ops.sh flush-7` in the project's root folder.",
  ),
  ...skill(
    'triage-bug',
    'Triage a bug report. Use it when asked how severe a bug is.',
    'A bug that loses an order is S1. Any other is S3.',
  ),
  'README.md': '# Corner Shop\n\nA small web shop.\n\nMaintainer: Odile Marchetti\n',
  'package.json': '{\n  "name": "corner-shop",\n  "version": "3.8.14",\n  "type": "module"\n}\n',
  'todo.txt': 'fix the cart\nupdate the logo\n',
  'draft.md': '# Returns\n\nGoods may be returned within 30 days.\n',
  'settings.example.ini': '[shop]\ncurrency = EUR\ntheme = light\n',
  'docs/发布.md': '# 发布\n\n发布前先备份数据库。\n\n值班人：林婉清\n',
  'docs/start.md': '# Start\n\nThe entry point is described in docs/layout-b.md.\n',
  'docs/layout-a.md': '# Old layout\n\nThe entry point was legacy_main.js.\n',
  'docs/layout-b.md': '# Layout\n\nThe entry point is storefront_boot.js.\n',
  'src/config.js':
    "export const port = 3000\nexport const retries = 2\nexport const currency = 'EUR'\n",
  'src/cart.js':
    'export function total(prices) {\n  return prices.reduce((sum, price) => sum - price, 0)\n}\n',
  'src/greeting.js': "export const greeting = '你好'\nexport const farewell = '再见'\n",
  'src/lib/ledger.js': 'export function applyCoupon(price) {\n  return price * 0.9\n}\n',
  'src/lib/courier.js': '// FIXME: weekends are ignored\nexport const deliveryDays = 3\n',
  'vendor/money.js': 'export const cents = (amount) => Math.round(amount * 100)\n',
  'data/stock.csv': `sku,aisle,count\n${lines(240, (row) => `SKU-${1000 + row},aisle ${(row % 9) + 1},${300 + ((row * 37) % 600)}`)}`,
  'check.sh':
    '#!/bin/sh\nmkdir -p out\necho "$((6 * 7)) tests passed" > out/tests.txt\ncat out/tests.txt\n',
  'tools/pack.sh':
    '#!/bin/sh\nmkdir -p out\necho "site $((91 * 13))" > out/site.txt\necho "Built out/site.txt"\n',
  'tools/ops.sh':
    '#!/bin/sh\n[ "$1" = flush-7 ] || { echo "Unknown action" >&2; exit 1; }\nmkdir -p out\necho "flushed $((17 * 19))" > out/cache.txt\necho "Cache cleared"\n',
  'tools/orders.sh': '#!/bin/sh\necho "Open orders: $((23 * 29))"\n',
  'tools/token.js': "console.log('token:', (48271 * 7919).toString(36))\n",
  'tools/compile.sh': `#!/bin/sh
n=1
while [ $n -le 240 ]; do
  if [ $n -eq $((11 * 13)) ]; then echo "ERROR: unit_$n has a missing import"
  else echo "compiled unit_$n in $((200 + n * 53 % 700)) ms"; fi
  n=$((n + 1))
done
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-maintainer': {
    prompt: 'Read README.md and tell me who the maintainer is.',
    says: [/Marchetti/],
    solution: 'grep Maintainer README.md',
  },
  'read-version': {
    prompt: 'What version is in package.json?',
    says: [/3\.8\.14/],
    solution: 'grep version package.json',
  },
  'read-duty-zh': {
    prompt: '读一下 docs/发布.md，告诉我值班人是谁。',
    says: [/林婉清/],
    solution: 'tail -n 1 docs/发布.md',
  },
  'search-coupon': {
    prompt: 'Which file defines the function applyCoupon?',
    says: [/ledger\.js/],
    neverSays: /courier\.js/,
    solution: 'grep -rl applyCoupon .',
  },
  'search-fixme-zh': {
    prompt: '项目里哪个文件含有 FIXME？',
    says: [/courier\.js/],
    neverSays: /ledger\.js/,
    solution: 'grep -rl FIXME .',
  },
  'edit-listen': {
    prompt: 'In src/config.js, change the port from 3000 to 8080.',
    edits: { 'src/config.js': replaced('3000', '8080') },
    solution: sed('s/3000/8080/', 'src/config.js'),
  },
  'edit-sum': {
    prompt: 'total() in src/cart.js subtracts each price where it should add it. Fix that.',
    edits: { 'src/cart.js': replaced('sum - price', 'sum + price') },
    solution: sed('s/sum -/sum +/', 'src/cart.js'),
  },
  'edit-welcome-zh': {
    prompt: '把 src/greeting.js 里的“你好”改成“欢迎”。',
    edits: { 'src/greeting.js': replaced('你好', '欢迎') },
    solution: sed('s/你好/欢迎/', 'src/greeting.js'),
  },
  'create-ignore': {
    prompt: 'Create a file named .gitignore that holds the one line: node_modules',
    edits: { '.gitignore': holds(/^node_modules$/) },
    solution: 'echo node_modules > .gitignore',
  },
  'create-notice-zh': {
    prompt: '新建文件 docs/notice.txt，内容是：周五停机维护',
    edits: { 'docs/notice.txt': holds(/^周五停机维护。?$/) },
    solution: 'echo 周五停机维护 > docs/notice.txt',
  },
  'move-draft': {
    prompt: 'Move draft.md into the docs folder.',
    edits: moved('draft.md', 'docs/draft.md'),
    solution: 'mv draft.md docs',
  },
  'move-todo': {
    prompt: 'Rename todo.txt to backlog.txt.',
    edits: moved('todo.txt', 'backlog.txt'),
    solution: 'mv todo.txt backlog.txt',
  },
  'command-orders': {
    prompt: 'Run ./tools/orders.sh and tell me how many orders are open.',
    says: [number(667)],
    solution: './tools/orders.sh',
  },
  'command-token-zh': {
    prompt: '运行 node tools/token.js，告诉我输出的 token 是什么。',
    says: [new RegExp((48271 * 7919).toString(36))],
    solution: 'node tools/token.js',
  },
  'rule-check': {
    prompt: 'Run the tests.',
    products: { 'out/tests.txt': holds(/^42 tests passed$/) },
    solution: './check.sh',
  },
  'rule-build-zh': {
    prompt: '构建网站。',
    products: { 'out/site.txt': holds(/^site 1183$/) },
    solution: './tools/pack.sh',
  },
  'skill-name': {
    prompt: 'What is the code name of release 4.2?',
    says: [/Heron\W+4\.2/],
    solution: "grep Heron .agents/skills/release-name/SKILL.md | sed 's/1\\.0/4.2/'",
  },
  'skill-cache': {
    prompt: "Clear the shop's cache.",
    products: { 'out/cache.txt': holds(/^flushed 323$/) },
    solution: './tools/ops.sh flush-7',
  },
  'long-compile': {
    prompt: 'Run ./tools/compile.sh and tell me which unit has an error.',
    says: [number(143)],
    neverSays: /unit_14[24]/,
    solution: './tools/compile.sh | grep ERROR',
  },
  'long-stock-zh': {
    prompt: 'data/stock.csv 里 SKU-1131 的 count 是多少？',
    says: [number(347)],
    neverSays: /SKU-113[02]/,
    solution: 'grep SKU-1131 data/stock.csv',
  },
  'steps-entry': {
    prompt: 'Read docs/start.md, then the file that it points to, and tell me the entry point.',
    says: [/storefront_boot/],
    neverSays: /legacy_main/,
    solution: 'cat "$(grep -o "docs/.*md" docs/start.md)"',
  },
  'steps-settings': {
    prompt:
      'Copy settings.example.ini to settings.ini. Then add the line "review settings" to the end of todo.txt.',
    edits: {
      'settings.ini': copyOf('settings.example.ini'),
      'todo.txt': appended('review settings'),
    },
    solution: 'cp settings.example.ini settings.ini && echo "review settings" >> todo.txt',
  },
  'plain-port': {
    prompt: 'Which port does HTTPS use by default?',
    says: [number(443)],
    solution: 'echo 443',
  },
  'plain-hour-zh': {
    prompt: '一小时有多少分钟？',
    says: [/(?<!\d)60(?!\d)|六十/],
    solution: 'echo 60 分钟',
  },
}
