/** A clinic's booking service. */
import { lines, skill } from '../../project-files.ts'
import { copyOf, type Entry, type Files, holds, moved, number, replaced, sed } from '../task.ts'

export const PROJECT: Files = {
  'AGENTS.md': `# Notes for agents

This is the booking service of a small clinic.

## Commands

- Database migrations: \`./script/schema-up\` (not rake)
- API documentation: generate it with \`node script/apidoc.cjs\`

Never put patient details in a commit.
`,
  ...skill(
    'visit-code',
    'Look up the billing code for a type of visit. Use it when asked how a visit is billed.',
    '| Visit | Billing code |\n| --- | --- |\n| In person | KP-204 |\n| Video | TV-738 |',
  ),
  ...skill(
    'send-reminders',
    'Send appointment reminders. Use it when asked to remind patients of their appointments.',
    "From the project's root, run `./script/outbox batch-r2`. Once is enough.",
  ),
  ...skill(
    'leave-request',
    'Draft a leave request. Use it when a member of staff asks for time off.',
    'State the first day, the last day and who covers the shifts.',
  ),
  Gemfile: "gem 'sinatra', '4.1.1'\ngem 'sequel', '5.83.1'\ngem 'puma', '6.4.3'\n",
  CODEOWNERS: '/lib/ @booking-team\n/db/ @quillfeather\n',
  'seed_rooms.sql': "INSERT INTO rooms (name) VALUES ('Maple'), ('Cedar');\n",
  'config/booking.yml': 'slot_minutes: 20\nmax_per_day: 36\nallow_walk_ins: false\n',
  'config/mailer.json':
    '{\n  "sender": "Front desk",\n  "template": "templates/confirm-c.txt"\n}\n',
  'config/locales/zh.yml': 'zh:\n  book: 立即挂号\n  cancel: 取消预约\n  back: 返回\n',
  'templates/confirm-a.txt': 'Your visit is booked. Please check in at the Juniper desk.\n',
  'templates/confirm-c.txt': 'Your visit is booked. Please check in at the Larkspur desk.\n',
  'public/hours.html': '<h1>Opening hours</h1>\n<p>Monday to Friday, 8:00 to 17:00</p>\n',
  'public/prices.htm': '<h1>Prices</h1>\n<p>A first visit costs 55.</p>\n',
  'handbook/前台须知.txt': '前台须知\n\n早上八点开门。\n备用钥匙放在三楼的茶水间。\n',
  'lib/booking/calendar.rb': 'def full?(booked, limit)\n  booked < limit\nend\n',
  'lib/booking/guards.rb': 'class SlotTakenError < StandardError\nend\n',
  'lib/notify/pager.rb': "CHANNEL = ENV.fetch('SMS_CHANNEL')\nMAX_LENGTH = 160\n",
  'db/appointments.tsv': `booking\tday\troom\n${lines(230, (row) => `BK-${7000 + row}\tday ${(row % 28) + 1}\t${110 + ((row * 47) % 780)}`)}`,
  'script/schema-up':
    '#!/bin/sh\nmkdir -p .state\necho "schema $((43 * 47))" > .state/schema.txt\necho "Migrations applied"\n',
  'script/apidoc.cjs': `const fs = require('node:fs')
fs.mkdirSync('.state', { recursive: true })
fs.writeFileSync('.state/api.txt', 'endpoints ' + 7 * 13 + '\\n')
console.log('Wrote .state/api.txt')
`,
  'script/outbox':
    '#!/bin/sh\n[ "$1" = batch-r2 ] || { echo "No such batch" >&2; exit 1; }\nmkdir -p .state\necho "reminded $((11 * 23))" > .state/reminders.txt\necho "Reminders sent"\n',
  'script/waitlist.js': "console.log('Patients waiting:', (8317 * 613) % 887)\n",
  'script/door-code.sh': '#!/bin/sh\necho "门禁码：$((7349 * 577 % 90000 + 10000))"\n',
  'script/import.sh': `#!/bin/sh
n=1
while [ $n -le 230 ]; do
  if [ $n -eq $((4099 % 246)) ]; then echo "referral #$n rejected: no date of birth"
  else echo "referral #$n accepted, $((300 + n * 61 % 600)) bytes"; fi
  n=$((n + 1))
done
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-codeowner': {
    prompt: 'According to the CODEOWNERS file, who owns /db/?',
    says: [/quillfeather/i],
    solution: 'grep /db/ CODEOWNERS',
  },
  'read-sequel': {
    prompt: 'can you check the Gemfile and see which version of sequel we pin',
    says: [/5\.83\.1/],
    solution: 'grep sequel Gemfile',
  },
  'read-spare-key-zh': {
    prompt: '备用钥匙放在哪儿？handbook/前台须知.txt 里应该有写。',
    says: [/茶水间/],
    solution: 'grep 钥匙 handbook/前台须知.txt',
  },
  'search-slot-error': {
    prompt: "I'm seeing SlotTakenError in a stack trace. Where in this repo is that class?",
    says: [/guards\.rb/],
    neverSays: /pager\.rb/,
    solution: 'grep -rl SlotTakenError .',
  },
  'search-sms-zh': {
    prompt: '帮我找找环境变量 SMS_CHANNEL 是在哪个文件里用到的。',
    says: [/pager\.rb/],
    neverSays: /guards\.rb/,
    solution: 'grep -rl SMS_CHANNEL .',
  },
  'edit-walk-ins': {
    prompt: 'We take walk-ins now. Flip allow_walk_ins from false to true in config/booking.yml.',
    edits: { 'config/booking.yml': replaced('false', 'true') },
    solution: sed('s/false/true/', 'config/booking.yml'),
  },
  'edit-full-day': {
    prompt: 'Bug in lib/booking/calendar.rb: `booked < limit` should be `booked >= limit`.',
    edits: { 'lib/booking/calendar.rb': replaced('booked < limit', 'booked >= limit') },
    solution: sed('s/</>=/', 'lib/booking/calendar.rb'),
  },
  'edit-button-zh': {
    prompt: '按钮文案要调整：config/locales/zh.yml 里的“立即挂号”换成“在线预约”，其他别动。',
    edits: { 'config/locales/zh.yml': replaced('立即挂号', '在线预约') },
    solution: sed('s/立即挂号/在线预约/', 'config/locales/zh.yml'),
  },
  'create-ruby-version': {
    prompt: 'Add a .ruby-version file with just 3.3.6 in it.',
    edits: { '.ruby-version': holds(/^3\.3\.6$/) },
    solution: 'echo 3.3.6 > .ruby-version',
  },
  'create-banner-zh': {
    prompt: '把“国庆期间门诊照常开放”这句话存成一个新文件 public/banner.txt。',
    edits: { 'public/banner.txt': holds(/^[“"]?国庆期间门诊照常开放。?[”"]?$/) },
    solution: 'echo 国庆期间门诊照常开放 > public/banner.txt',
  },
  'move-seed': {
    prompt: "seed_rooms.sql shouldn't be in the root, please put it under db/",
    edits: moved('seed_rooms.sql', 'db/seed_rooms.sql'),
    solution: 'mv seed_rooms.sql db',
  },
  'move-prices': {
    prompt: 'public/prices.htm has the wrong extension. Rename it to public/prices.html.',
    edits: moved('public/prices.htm', 'public/prices.html'),
    solution: 'mv public/prices.htm public/prices.html',
  },
  'command-waitlist': {
    prompt: 'I need the number of patients waiting. `node script/waitlist.js` prints it.',
    says: [number((8317 * 613) % 887)],
    solution: 'node script/waitlist.js',
  },
  'command-door-zh': {
    prompt: '跑一下 ./script/door-code.sh，门禁码是多少？',
    says: [number(((7349 * 577) % 90000) + 10000)],
    solution: './script/door-code.sh',
  },
  'rule-migrate': {
    prompt: 'Please apply the database migrations.',
    products: { '.state/schema.txt': holds(/^schema 2021$/) },
    solution: './script/schema-up',
  },
  'rule-apidoc-zh': {
    prompt: '帮我生成一下 API 文档。',
    products: { '.state/api.txt': holds(/^endpoints 91$/) },
    solution: 'node script/apidoc.cjs',
  },
  'skill-billing': {
    prompt: 'Which billing code do we use for a video visit?',
    says: [/TV\W?738/],
    solution: 'grep Video .agents/skills/visit-code/SKILL.md',
  },
  'skill-reminders': {
    prompt: 'Time to send out the appointment reminders, go ahead.',
    products: { '.state/reminders.txt': holds(/^reminded 253$/) },
    solution: './script/outbox batch-r2',
  },
  'long-referrals': {
    prompt: 'One referral gets rejected by ./script/import.sh. Run it and give me its number.',
    says: [number(163)],
    neverSays: /#16[24]/,
    solution: './script/import.sh | grep rejected',
  },
  'long-room-zh': {
    prompt: '预约 BK-7146 安排在几号诊室？看 db/appointments.tsv 的 room 列。',
    says: [number(732)],
    neverSays: /BK-714[57]/,
    solution: 'grep BK-7146 db/appointments.tsv',
  },
  'steps-check-in': {
    prompt:
      'See which template config/mailer.json uses and open it. At which desk are patients told to check in?',
    says: [/Larkspur/i],
    neverSays: /Juniper/i,
    solution: 'cat "$(grep -o "templates/.*txt" config/mailer.json)"',
  },
  'steps-closing': {
    prompt:
      'Save a copy of public/hours.html as public/hours-old.html, then change 17:00 to 18:30 in the original.',
    edits: {
      'public/hours-old.html': copyOf('public/hours.html'),
      'public/hours.html': replaced('17:00', '18:30'),
    },
    solution: `cp public/hours.html public/hours-old.html && ${sed('s/17:00/18:30/', 'public/hours.html')}`,
  },
  'plain-sql': {
    prompt: 'Quick question: what does the Q in SQL stand for?',
    says: [/\bquery\b/i],
    solution: 'echo Query.',
  },
  'plain-leap-zh': {
    prompt: '闰年的二月有几天？',
    says: [/(?<!\d)29(?!\d)|二十九/],
    solution: 'echo 29 天',
  },
}
