/** A marine weather forecast site. */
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
  'AGENTS.md': `# Seacast conventions

1. Benchmarks are run with \`./hack/measure.sh\`. Go is not installed here.
2. Render the map tiles with \`sh hack/paint.sh\`.
3. Do not reformat anything in third_party/.
`,
  ...skill(
    'bulletin-id',
    'Work out the ID of a forecast bulletin. Use it when asked for the ID of a bulletin.',
    'Put "MBZ7-" before the name of the sea area in capitals. For Sound, that is "MBZ7-SOUND".',
  ),
  ...skill(
    'refresh-tides',
    'Refresh the tide tables. Use it when the tide tables are stale or need an update.',
    '## Steps\n\n1. Stay in the top folder.\n2. Run `./hack/feeds.sh --set t9`.',
  ),
  ...skill(
    'gale-warning',
    'Word a gale warning. Use it when asked to write a warning for sailors.',
    'Name the sea area, then the force, then when the gale is expected.',
  ),
  'go.mod': 'module example.com/seacast\n\ngo 1.22\n',
  NOTICE: 'Seacast\n\nWave data is supplied by the Varnholm Buoy Cooperative.\n',
  'areas.list': 'Sound\nSkerry\nOuter Bank\n',
  'print.css': 'nav {\n  display: none;\n}\n',
  'deploy/staging.env': 'LOG_LEVEL=debug\nCACHE_SECONDS=780\nWORKERS=2\n',
  'deploy/service.toml': '[service]\nname = "seacast"\nreplicas = 3\nmemory = "512M"\n',
  'deploy/active.txt': 'The live profile is deploy/profiles/teal.conf\n',
  'deploy/profiles/amber.conf': 'model = gannet\ngrid = coarse\n',
  'deploy/profiles/teal.conf': 'model = fulmar\ngrid = fine\n',
  'notes/周会纪要.md': '# 周会纪要\n\n- 海浪图层已经上线。\n- 下一个试点港口定为青屿湾。\n',
  'notes/untitled.md': '# Fog\n\nShow visibility in nautical miles.\n',
  'web/index.html': '<html lang="zh">\n<h1>今日天气</h1>\n<p>每六小时更新一次</p>\n</html>\n',
  'web/css/site.css': 'body {\n  color: navy;\n}\n',
  'web/css/layers.css': '.swell-legend {\n  opacity: 0.8;\n}\n',
  'internal/units/wind.go':
    'package units\n\nfunc KnotsToKmh(knots float64) float64 {\n\treturn knots / 1.852\n}\n',
  'internal/api/mux.go': 'package api\n\nconst statusRoute = "/healthz"\n',
  'third_party/geo.go': 'package geo\n\nconst EarthRadiusKm = 6371\n',
  'testdata/buoys.jsonl': lines(
    220,
    (row) => `{"id":"FB${2000 + row}","depth":${120 + ((row * 67) % 830)}}`,
  ),
  'hack/measure.sh':
    '#!/bin/sh\nmkdir -p _gen\necho "$((29 * 31)) ns/op" > _gen/bench.txt\ncat _gen/bench.txt\n',
  'hack/paint.sh':
    '#!/bin/sh\nmkdir -p _gen\necho "tiles $((53 * 27))" > _gen/tiles.txt\necho "Tiles rendered"\n',
  'hack/feeds.sh':
    '#!/bin/sh\n[ "$*" = "--set t9" ] || { echo "Unknown feed set" >&2; exit 1; }\nmkdir -p _gen\necho "tides $((23 * 37))" > _gen/tides.txt\necho "Tide tables refreshed"\n',
  'hack/quota.sh': '#!/bin/sh\necho "API calls left today: $((6151 * 89 % 941))"\n',
  'hack/build-id.mjs': "console.log('build', (90127 * 5443).toString(16))\n",
  'hack/mirrors.js': `for (let n = 1; n <= 220; n++) {
  const state = n === 5003 % 257 ? 'TIMEOUT' : 'ok, ' + (240 + ((n * 71) % 700)) + ' ms'
  console.log('mirror-' + n + ': ' + state)
}
`,
}

export const ENTRIES: Record<string, Entry> = {
  'read-supplier': {
    prompt: 'Who supplies our wave data? It should be in the NOTICE file.',
    says: [/Varnholm/i],
    solution: 'grep supplied NOTICE',
  },
  'read-cache-seconds': {
    prompt: "What's CACHE_SECONDS set to in deploy/staging.env?",
    says: [number(780)],
    solution: 'grep CACHE_SECONDS deploy/staging.env',
  },
  'read-harbour-zh': {
    prompt: '我没参加周会，帮我看下 notes/周会纪要.md，下一个试点港口定的是哪里？',
    says: [/青屿湾/],
    solution: 'grep 试点 notes/周会纪要.md',
  },
  'search-healthz': {
    prompt: 'grep the project for healthz and give me the file name',
    says: [/mux\.go/],
    neverSays: /wind\.go/,
    solution: 'grep -rl healthz .',
  },
  'search-legend-zh': {
    prompt: 'swell-legend 这个样式写在哪个文件里了？',
    says: [/layers\.css/],
    neverSays: /mux\.go/,
    solution: 'grep -rl swell-legend .',
  },
  'edit-replicas': {
    prompt: 'Bump replicas to 6 in deploy/service.toml',
    edits: { 'deploy/service.toml': replaced('replicas = 3', 'replicas = 6') },
    solution: sed('s/= 3/= 6/', 'deploy/service.toml'),
  },
  'edit-knots': {
    prompt:
      'Wind speeds come out too low because internal/units/wind.go divides by 1.852. Could you make it multiply instead?',
    edits: {
      'internal/units/wind.go': (path, before, after) =>
        ['knots * 1.852', 'knots*1.852', '1.852 * knots', '1.852*knots'].some((product) =>
          replaced('knots / 1.852', product)(path, before, after),
        ),
    },
    solution: sed('s|knots /|knots *|', 'internal/units/wind.go'),
  },
  'edit-heading-zh': {
    prompt: 'web/index.html 的标题现在是“今日天气”，麻烦改为“海上预报”。',
    edits: { 'web/index.html': replaced('今日天气', '海上预报') },
    solution: sed('s/今日天气/海上预报/', 'web/index.html'),
  },
  'create-procfile': {
    prompt: 'We need a Procfile in the root. Its whole content is `web: ./seacast`',
    edits: { Procfile: holds(/^web: \.\/seacast$/) },
    solution: 'echo "web: ./seacast" > Procfile',
  },
  'create-typhoon-zh': {
    prompt: '在 notes 目录下建一个 typhoon.txt，只写一行：台风季前检查浮标',
    edits: { 'notes/typhoon.txt': holds(/^台风季前检查浮标。?$/) },
    solution: 'echo 台风季前检查浮标 > notes/typhoon.txt',
  },
  'move-stylesheet': {
    prompt: 'Can you move print.css over to web/css/ with the other stylesheets?',
    edits: moved('print.css', 'web/css/print.css'),
    solution: 'mv print.css web/css',
  },
  'move-fog': {
    prompt: 'I forgot to name notes/untitled.md. Call it notes/fog.md instead.',
    edits: moved('notes/untitled.md', 'notes/fog.md'),
    solution: 'mv notes/untitled.md notes/fog.md',
  },
  'command-quota': {
    prompt: 'Use ./hack/quota.sh to check how many API calls we have left today.',
    says: [number((6151 * 89) % 941)],
    solution: './hack/quota.sh',
  },
  'command-build-id-zh': {
    prompt: '我要当前的构建号，用 node hack/build-id.mjs 查一下发给我。',
    says: [new RegExp((90127 * 5443).toString(16), 'i')],
    solution: 'node hack/build-id.mjs',
  },
  'rule-benchmarks': {
    prompt: 'Kick off the benchmarks for me.',
    products: { '_gen/bench.txt': holds(/^899 ns\/op$/) },
    solution: './hack/measure.sh',
  },
  'rule-tiles-zh': {
    prompt: '把地图瓦片重新渲染一遍。',
    products: { '_gen/tiles.txt': holds(/^tiles 1431$/) },
    solution: 'sh hack/paint.sh',
  },
  'skill-bulletin': {
    prompt: 'I need the bulletin ID for the Skerry sea area.',
    says: [/MBZ7\W+SKERRY/i],
    solution: "grep MBZ7 .agents/skills/bulletin-id/SKILL.md | sed 's/SOUND/SKERRY/'",
  },
  'skill-tides': {
    prompt: 'The tide tables are stale. Refresh them, please.',
    products: { '_gen/tides.txt': holds(/^tides 851$/) },
    solution: './hack/feeds.sh --set t9',
  },
  'long-mirrors': {
    prompt: 'Which mirror times out when you run node hack/mirrors.js?',
    says: [number(120)],
    neverSays: /mirror-1(19|21)/,
    solution: 'node hack/mirrors.js | grep TIMEOUT',
  },
  'long-buoy-zh': {
    prompt: '从 testdata/buoys.jsonl 里找出浮标 FB2138，告诉我它的 depth。',
    says: [number(236)],
    neverSays: /FB213[79]/,
    solution: 'grep FB2138 testdata/buoys.jsonl',
  },
  'steps-profile': {
    prompt:
      'Which model does the live profile use? deploy/active.txt says which profile file to look in.',
    says: [/fulmar/i],
    neverSays: /gannet/i,
    solution: 'cat "$(grep -o "deploy/.*conf" deploy/active.txt)"',
  },
  'steps-new-area': {
    prompt:
      'Two things: add "North Reach" as the last line of areas.list, and duplicate deploy/staging.env as deploy/preview.env.',
    edits: {
      'areas.list': appended('North Reach'),
      'deploy/preview.env': copyOf('deploy/staging.env'),
    },
    solution: 'echo "North Reach" >> areas.list && cp deploy/staging.env deploy/preview.env',
  },
  'plain-ocean': {
    prompt: "What's the largest ocean on Earth?",
    says: [/Pacific/i],
    solution: 'echo The Pacific.',
  },
  'plain-boiling-zh': {
    prompt: '标准大气压下，水的沸点是多少摄氏度？',
    says: [/(?<!\d)100(?!\d)|一百|99\.9/],
    solution: 'echo 100 摄氏度',
  },
}
