/** Compares the user's words with a rule, a skill or a line of a file. */
import { focusOn } from '../../history/relevance.ts'
import { PAUSE } from './mood.ts'

/** Projects name things in English, whatever language their people speak. */
const ENGLISH = new Map(
  `测试:test 单测:test 构建:build 编译:compile 打包:pack 部署:deploy 发布:release 格式化:format 检查:check 校验:validate
  验证:verify 备份:backup 恢复:restore 文档:doc 迁移:migrate 生成:generate 渲染:render 清理:clean 清空:clear 清除:clear
  缓存:cache 安装:install 启动:start 重启:restart 同步:sync 导出:export 导入:import 索引:index 报告:report 报表:report
  数据库:database 数据:data 网站:site 站点:site 代码:code 图标:icon 图片:image 缩略图:thumbnail 翻译:translate 压缩:compress
  刷新:refresh 更新:update 重建:rebuild 统计:statistics 日志:log 依赖:dependency 类型:type 覆盖率:coverage 基准:benchmark
  样式:style 配置:config 上传:upload 下载:download 发送:send 邮件:mail 端口:port 超时:timeout 版本:version 标题:title
  重试:retry 语言:language 主题:theme 颜色:color 级别:level 调试:debug 主机:host 间隔:interval 名称:name 作者:author
  宽度:width 高度:height 字体:font 背景:background 最大:max 最小:min 时区:timezone 用户:user 内存:memory`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
)
const IN_CHINESE = new RegExp([...ENGLISH.keys()].join('|'), 'g')

const FILLER =
  /\b(?:kick|off|go|ahead|time|needs?|wants?|now|again|just|let|get|give|make|sure|use[sd]?|run|asked|thanks?|quick|project|repo|once|more|today|help|way|usual)\b|帮我|帮忙|麻烦|一下|一遍|一次|重新|项目|运行|执行|[请把的了吧跑]/gi
/** Work on a thing is not what a rule or a skill for that thing is about. */
export const COMPOSES =
  /\b(?:add|write|fix|change|edit|remove|delete|rename|document)\b|写|[添增]加|修[复改]|删/i
const BRINGS_ABOUT =
  'apply build create execute fresh generate launch produce rebuild redo refresh regenerate rerun start trigger update'
const DOES_OTHERWISE = /取消|停|撤|回[滚退]|恢复|还原|关[闭掉]|查看|看看|列出|清[理空除]|介绍/
const STEM_LENGTH = 5

const stemOf = (word: string): string =>
  word
    .replace(/(?<=...)(?:ies|ing|ed|er|[sy])$/, '')
    .replace(/(?<=...)e$|(?<=(.))\1$/, '')
    .slice(0, STEM_LENGTH)

/** `maxAge` and `max_age` are two words each. */
const wordsIn = (text: string): string[] =>
  text
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+|\p{Script=Han}+/gu) ?? []

export const stemsIn = (text: string): string[] =>
  wordsIn(text.replace(IN_CHINESE, (word) => ` ${ENGLISH.get(word)} `)).map(stemOf)

/** Against an English text, Chinese words count only as far as they can be put into English. */
function termsOf(text: string, inEnglish: boolean): Set<string> {
  const said = text.replace(/\bback up\b/gi, 'backup').replace(FILLER, ' ')
  const words = inEnglish
    ? said.replace(IN_CHINESE, (word) => ` ${ENGLISH.get(word)} `).replace(/\p{Script=Han}/gu, ' ')
    : said
  return new Set([...focusOn(words.replaceAll('-', ' '), 1).keys()].map(stemOf))
}

/** "Cancel the deploy" shares a word with the rule for deploying, and wants the opposite. */
export function ordersTheSame(order: string, text: string): boolean {
  if (/\p{Script=Han}/u.test(order))
    return order.match(DOES_OTHERWISE)?.every((word) => fitOf(word, text)) ?? true
  const [verb] = termsOf(order, true)
  return !verb || termsOf(`${text} ${BRINGS_ABOUT}`, true).has(verb)
}

/** The one candidate with the highest score, if that is above zero. */
export function soleBest<Candidate>(
  candidates: Candidate[],
  scoreOf: (candidate: Candidate) => number,
): Candidate | undefined {
  const [best, next] = candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .sort((a, b) => b.score - a.score)
  return best && best.score > (next?.score ?? 0) ? best.candidate : undefined
}

/** How many terms of a sentence the text holds: at least two, or else half of them. */
export function fitOf(task: string, text: string): number {
  const inEnglish = !/\p{Script=Han}/u.test(text)
  const held = termsOf(text, inEnglish)
  const fits = task.split(PAUSE).map((sentence) => {
    const wanted = [...termsOf(sentence, inEnglish)]
    const shared = wanted.filter((term) => held.has(term)).length
    return shared > 1 || (shared * 2 >= wanted.length && !COMPOSES.test(sentence)) ? shared : 0
  })
  return Math.max(...fits)
}
