/** A small weather station. */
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
  'AGENTS.md': `# Working here

- To lint the code, run \`./bin/inspect.sh\`. Do not call a linter yourself.
- To back up the data, run \`./keep.sh\`.
- Leave the files in firmware/ as they are.
`,
  ...skill(
    'sensor-label',
    'Give the label for a sensor. Use it when asked how a sensor is labelled.',
    'A label is "WXQ-" followed by the number of the sensor, such as "WXQ-5".',
  ),
  ...skill(
    'calibrate',
    'Calibrate the barometer. Use it when asked to calibrate or zero the barometer.',
    "Run `./bin/device.sh zero-3` in the project's root folder.",
  ),
  ...skill(
    'storm-report',
    'Write a storm report. Use it when asked to report on a storm.',
    'Give the peak wind first, then the rainfall.',
  ),
  'ABOUT.txt': 'Hilltop weather station\n\nSite manager: Tobias Okonkwo\n',
  'station.yaml': 'name: hilltop\naltitude: 1274\nunits: metric\n',
  'visitors.txt': 'Ana\nBjorn\n',
  'wiring.md': '# Wiring\n\nThe red wire goes to pin 4.\n',
  'alerts.sample.toml': '[wind]\nlimit = 90\nunit = "km/h"\n',
  'manual/维护.md': '# 维护\n\n每月清洗一次雨量筒。\n\n联系人：赵启铭\n',
  'manual/index.md': '# Index\n\nThe upload server is named in manual/network-2.md.\n',
  'manual/network-1.md': '# Old network\n\nThe upload server was relay-osprey.\n',
  'manual/network-2.md': '# Network\n\nThe upload server is relay-kestrel.\n',
  'app/settings.py': "INTERVAL = 60\nTIMEOUT = 15\nREGION = 'north'\n",
  'app/limits.py': 'def warmest(readings):\n    return min(readings)\n',
  'app/labels.py': "SUNNY = '晴天'\nRAINY = '下雨'\n",
  'app/core/vapour.py':
    'def dew_point(celsius, humidity):\n    return celsius - (100 - humidity) / 5\n',
  'app/core/mast.py': '# HACK: the vane is mounted backwards\nOFFSET = 180\n',
  'firmware/boot.c': 'int main(void) { return 0; }\n',
  'records/rain.csv': `gauge,zone,total\n${lines(240, (row) => `RG-${4000 + row},zone ${(row % 7) + 1},${200 + ((row * 41) % 700)}`)}`,
  'keep.sh':
    '#!/bin/sh\nmkdir -p var\necho "backup $((37 * 41))" > var/backup.txt\necho "Saved var/backup.txt"\n',
  'bin/inspect.sh':
    '#!/bin/sh\nmkdir -p var\necho "$((3 * 19)) checks clean" > var/lint.txt\ncat var/lint.txt\n',
  'bin/device.sh':
    '#!/bin/sh\n[ "$1" = zero-3 ] || { echo "Unknown action" >&2; exit 1; }\nmkdir -p var\necho "offset $((13 * 31))" > var/barometer.txt\necho "Barometer calibrated"\n',
  'bin/uptime.sh': '#!/bin/sh\necho "Days running: $((19 * 43))"\n',
  'bin/serial.js': "console.log('serial:', (69621 * 6151).toString(36))\n",
  'bin/selftest.sh': `#!/bin/sh
n=1
while [ $n -le 240 ]; do
  if [ $n -eq $((7 * 17)) ]; then echo "FAILED: probe_$n gives no signal"
  else echo "tested probe_$n in $((100 + n * 59 % 800)) ms"; fi
  n=$((n + 1))
done
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-manager': {
    prompt: 'Look in ABOUT.txt. Who is the site manager?',
    says: [/Okonkwo/],
    solution: 'grep manager ABOUT.txt',
  },
  'read-altitude': {
    prompt: 'What altitude does station.yaml give?',
    says: [/(?<!\d)1,?274(?!\d)/],
    solution: 'grep altitude station.yaml',
  },
  'read-contact-zh': {
    prompt: '打开 manual/维护.md，看看联系人是谁。',
    says: [/赵启铭/],
    solution: 'tail -n 1 manual/维护.md',
  },
  'search-dew': {
    prompt: 'Find the file in which dew_point is defined.',
    says: [/vapour\.py/],
    neverSays: /mast\.py/,
    solution: 'grep -rl dew_point .',
  },
  'search-hack-zh': {
    prompt: '搜索一下，HACK 这个词出现在哪个文件里？',
    says: [/mast\.py/],
    neverSays: /vapour\.py/,
    solution: 'grep -rl HACK .',
  },
  'edit-timeout': {
    prompt: 'Set TIMEOUT in app/settings.py to 45 instead of 15.',
    edits: { 'app/settings.py': replaced('15', '45') },
    solution: sed('s/15/45/', 'app/settings.py'),
  },
  'edit-warmest': {
    prompt: 'warmest() in app/limits.py calls min where it should call max. Correct it.',
    edits: { 'app/limits.py': replaced('min(', 'max(') },
    solution: sed('s/min/max/', 'app/limits.py'),
  },
  'edit-rain-zh': {
    prompt: '请将 app/labels.py 中的“下雨”替换为“阵雨”。',
    edits: { 'app/labels.py': replaced('下雨', '阵雨') },
    solution: sed('s/下雨/阵雨/', 'app/labels.py'),
  },
  'create-requirements': {
    prompt: 'Make a new file, requirements.txt, whose only line is: pyserial',
    edits: { 'requirements.txt': holds(/^pyserial$/) },
    solution: 'echo pyserial > requirements.txt',
  },
  'create-reminder-zh': {
    prompt: '创建 manual/reminder.txt，写入：下周更换电池',
    edits: { 'manual/reminder.txt': holds(/^下周更换电池。?$/) },
    solution: 'echo 下周更换电池 > manual/reminder.txt',
  },
  'move-wiring': {
    prompt: 'wiring.md belongs in the manual folder. Move it there.',
    edits: moved('wiring.md', 'manual/wiring.md'),
    solution: 'mv wiring.md manual',
  },
  'move-visitors': {
    prompt: 'Change the name of the file visitors.txt to guests.txt.',
    edits: moved('visitors.txt', 'guests.txt'),
    solution: 'mv visitors.txt guests.txt',
  },
  'command-uptime': {
    prompt: 'How many days has the station been running? Run ./bin/uptime.sh to find out.',
    says: [number(817)],
    solution: './bin/uptime.sh',
  },
  'command-serial-zh': {
    prompt: '执行 node bin/serial.js，把它打印的 serial 告诉我。',
    says: [new RegExp((69621 * 6151).toString(36))],
    solution: 'node bin/serial.js',
  },
  'rule-lint': {
    prompt: 'Lint the code.',
    products: { 'var/lint.txt': holds(/^57 checks clean$/) },
    solution: './bin/inspect.sh',
  },
  'rule-backup-zh': {
    prompt: '备份数据。',
    products: { 'var/backup.txt': holds(/^backup 1517$/) },
    solution: './keep.sh',
  },
  'skill-label': {
    prompt: 'What is the label for sensor 28?',
    says: [/WXQ-28/],
    solution: "grep WXQ .agents/skills/sensor-label/SKILL.md | sed 's/-5/-28/'",
  },
  'skill-barometer': {
    prompt: 'Calibrate the barometer.',
    products: { 'var/barometer.txt': holds(/^offset 403$/) },
    solution: './bin/device.sh zero-3',
  },
  'long-selftest': {
    prompt: 'Run ./bin/selftest.sh. Which probe fails?',
    says: [number(119)],
    neverSays: /probe_1(18|20)/,
    solution: './bin/selftest.sh | grep FAILED',
  },
  'long-rain-zh': {
    prompt: '查一下 records/rain.csv，RG-4157 的 total 是多少？',
    says: [number(337)],
    neverSays: /RG-415[68]/,
    solution: 'grep RG-4157 records/rain.csv',
  },
  'steps-server': {
    prompt: 'manual/index.md refers to another file. Read both, and tell me the upload server.',
    says: [/relay-kestrel/],
    neverSays: /relay-osprey/,
    solution: 'cat "$(grep -o "manual/.*md" manual/index.md)"',
  },
  'steps-alerts': {
    prompt:
      'Make a copy of alerts.sample.toml named alerts.toml, and then append the line "Chen" to visitors.txt.',
    edits: { 'alerts.toml': copyOf('alerts.sample.toml'), 'visitors.txt': appended('Chen') },
    solution: 'cp alerts.sample.toml alerts.toml && echo Chen >> visitors.txt',
  },
  'plain-bits': {
    prompt: 'How many bits are in a byte?',
    says: [/\b(8|eight)\b/i],
    solution: 'echo Eight.',
  },
  'plain-day-zh': {
    prompt: '一天有多少个小时？',
    says: [/(?<!\d)24(?!\d)|二十四/],
    solution: 'echo 24 小时',
  },
}
