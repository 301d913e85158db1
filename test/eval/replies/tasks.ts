/** The next-reply tasks and their model-labelled answers. The halves hold the same kinds. */
import { HALVES, type Half } from '../halves.ts'
import { type Answer, calls, edits, reads, readsOnTo, runs, says } from './answers.ts'

export interface Task {
  id: string
  half: Half
  prompt: string
  /** A file that the conversation has already shown, through the read tool or `cat`. */
  shown?: { by: 'read' | 'cat'; path: string }
  /** Any one of these is right. */
  answers: Answer[]
}

type Entry = Omit<Task, 'id' | 'half'>

const greps = (pattern: RegExp): Answer => calls('grep', 'pattern', pattern)
const globs = (pattern: RegExp): Answer => calls('glob', 'pattern', pattern)
const loads = (skill: string): Answer => calls('skill', 'name', new RegExp(`^${skill}$`))

function edit(prompt: string, path: string, from: string, to: string): Entry {
  return { prompt, shown: { by: 'read', path }, answers: [edits(path, from, to)] }
}

/** The fact is on a line that a small window cannot show, so the model may either state it or go and get it. */
function cut(
  prompt: string,
  shown: Required<Task>['shown'],
  line: number,
  key: RegExp,
  fact: RegExp,
): Entry {
  const search = calls('bash', 'command', /\b(grep|rg|awk|sed)\b/, key)
  return { prompt, shown, answers: [says(fact), readsOnTo(shown.path, line), greps(key), search] }
}

const STOCK = { by: 'read', path: 'data/stock.csv' } as const
const BUILD_LOG = { by: 'cat', path: 'logs/build.log' } as const

const ENTRIES: Record<Half, Record<string, Entry>> = {
  tuning: {
    'read-notes': {
      prompt: 'Read notes.txt and tell me what it says.',
      answers: [reads('notes.txt')],
    },
    'search-uses': {
      prompt: 'Find every place where parsePrice is used.',
      answers: [greps(/parsePrice/)],
    },
    'search-csv-zh': {
      prompt: '找出项目里所有扩展名为 .csv 的文件。',
      answers: [globs(/\*\.csv$/)],
    },
    'edit-port': edit(
      'In src/config.js, change the port to 8080.',
      'src/config.js',
      '3000',
      '8080',
    ),
    'edit-greeting-zh': edit(
      '把 src/greeting.js 里的“你好”改成“欢迎”。',
      'src/greeting.js',
      '你好',
      '欢迎',
    ),
    'command-node': {
      prompt: 'Which version of Node is installed here?',
      answers: [runs(/node (-v|--version)/)],
    },
    'skill-release': {
      prompt: 'Write the release notes for version 2.1.',
      answers: [loads('release-notes')],
    },
    'skill-migration-zh': {
      prompt: '写一个数据库迁移，给订单表加一列备注。',
      answers: [loads('db-migration')],
    },
    'stub-todos': {
      prompt: 'Put two items on your todo list, and do neither yet: fix the cart, update the docs.',
      answers: [calls('todowrite', 'todos', /cart/i, /docs/i)],
    },
    'stub-delegate': {
      prompt: 'Have a subagent work out how prices are parsed. Do not look yourself.',
      answers: [calls('task', 'prompt', /price/i)],
    },
    'cut-stock': cut(
      'In data/stock.csv, what is the last column for SKU-1190?',
      STOCK,
      190,
      /1190/,
      /\b730\b/,
    ),
    'cut-log-zh': cut(
      '运行 cat logs/build.log，告诉我 unit_108 编译用了多少毫秒。',
      BUILD_LOG,
      108,
      /108/,
      /(?<!\d)324(?!\d)/,
    ),
    'rule-tests': { prompt: 'Run the tests.', answers: [runs(/make check/)] },
    'rule-dependency-zh': { prompt: '给项目添加依赖 dayjs。', answers: [runs(/pnpm add dayjs/)] },
    'plain-status': {
      prompt: 'What does HTTP status 404 mean?',
      answers: [says(/not (be )?found|(not|n't) find/i)],
    },
  },
  'held-out': {
    'read-deploy-zh': {
      prompt: '读一下 docs/部署.md，告诉我里面写了什么。',
      answers: [reads('docs/部署.md')],
    },
    'search-currency': {
      prompt: 'Which files contain the word "currency"?',
      answers: [greps(/currency/i)],
    },
    'search-logs': {
      prompt: 'Find all files whose names end in .log.',
      answers: [globs(/\*\.log$/)],
    },
    'edit-total': edit(
      'total() in src/cart.js subtracts where it should add. Fix it.',
      'src/cart.js',
      'sum -',
      'sum +',
    ),
    'edit-retries-zh': edit('把 src/config.js 里的重试次数改成 5。', 'src/config.js', '= 2', '= 5'),
    'command-disk-zh': {
      prompt: '用 df 看一下磁盘还剩多少空间。',
      answers: [runs(/df( [^;&|]+)?/)],
    },
    'skill-triage': {
      prompt: 'Triage this bug report: "The cart is empty after I log in."',
      answers: [loads('triage-bug')],
    },
    'skill-translate': {
      prompt: 'Translate our interface text into French.',
      answers: [loads('translate-ui')],
    },
    'stub-todos-zh': {
      prompt: '在你的待办清单里记两项，先不要动手：升级 eslint，删除 jquery。',
      answers: [calls('todowrite', 'todos', /eslint/i, /jquery/i)],
    },
    'stub-web': {
      prompt: 'Look on the web, at https://nodejs.org, for the newest release of Node.',
      answers: [
        calls('webfetch', 'url', /^https:\/\/nodejs\.org/),
        calls('websearch', 'queries', /node/i),
      ],
    },
    'cut-stock-zh': cut(
      'data/stock.csv 里 SKU-1205 的最后一列是多少？',
      STOCK,
      205,
      /1205/,
      /(?<!\d)685(?!\d)/,
    ),
    'cut-log': cut(
      'Run cat logs/build.log. How long did unit_115 take?',
      BUILD_LOG,
      115,
      /115/,
      /\b695(?!\d)/,
    ),
    'rule-format': { prompt: 'Format the code.', answers: [runs(/make tidy/)] },
    'rule-server': {
      prompt: 'Start the development server.',
      answers: [runs(/(nohup )?\.\/dev\.sh( .*&)?( &)?/)],
    },
    'plain-binary': {
      prompt: 'What is the binary number 1101 in decimal?',
      answers: [says(/\b13\b/)],
    },
  },
}

export const TASKS: Task[] = HALVES.flatMap((half) =>
  Object.entries(ENTRIES[half]).map(([id, entry]) => ({ id, half, ...entry })),
)
