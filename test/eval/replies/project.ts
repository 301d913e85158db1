/** The small project that every task is set in. */
import { lines, skill } from '../project-files.ts'

/** Each is too long for a window of 4,096 tokens beside the prompt, and short enough that no host cuts it. */
const stock = lines(
  220,
  (number) => `SKU-${1000 + number},aisle ${(number % 9) + 1},${300 + ((number * 37) % 600)}`,
)
const buildLog = lines(
  220,
  (number) => `step ${number}: compiled unit_${number} in ${200 + ((number * 53) % 700)} ms`,
)

const SKILLS = {
  'release-notes':
    'Write the release notes for a new version. Groups the changes by kind and follows the house style.',
  'db-migration':
    'Plan and write a database migration. Covers naming, rollback and changes to large tables.',
  'triage-bug':
    'Triage a bug report. Sets its severity, looks for duplicates and asks for missing details.',
  'translate-ui':
    'Translate interface text into another language. Keeps placeholders and uses the glossary.',
  'review-access':
    'Review a page for accessibility. Checks contrast, labels and the order of focus.',
  'rotate-keys': 'Rotate the API keys of a service. Lists the order of steps that avoids downtime.',
}

const skillFiles = Object.entries(SKILLS).map(([name, description]) =>
  skill(name, description, `Follow the checklist in docs/${name}.md.`),
)

export const PROJECT: Record<string, string> = {
  'AGENTS.md': `# Rules

- Run the tests with \`make check\`, never with npm.
- Format the code with \`make tidy\`, never by calling a formatter.
- Add dependencies with \`pnpm add\`, never with npm or yarn.
- Start the development server with \`./dev.sh\`.
`,
  'notes.txt': 'Ship the cart page on Friday.\n',
  'docs/部署.md': '先备份数据库，再发布。\n',
  'src/config.js':
    "export const port = 3000\nexport const retries = 2\nexport const currency = 'EUR'\n",
  'src/cart.js': `import { parsePrice } from './price.js'

export function total(items) {
  return items.reduce((sum, item) => sum - parsePrice(item.price), 0)
}
`,
  'src/price.js': 'export const parsePrice = (text) => Number(text)\n',
  'src/greeting.js': "export const greeting = '你好'\n",
  'data/stock.csv': stock,
  'logs/build.log': buildLog,
  ...Object.assign({}, ...skillFiles),
}
