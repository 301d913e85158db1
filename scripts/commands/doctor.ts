import { type ExamineOptions, examine, type SubjectFinding } from '../diagnosis/doctor/examine.ts'
import { linesOf, type Verdict } from '../shared/finding.ts'
import { printJson, wrap } from '../shared/terminal.ts'

export async function doctor(options: ExamineOptions & { json?: boolean }): Promise<void> {
  const findings: SubjectFinding[] = []
  for await (const finding of examine(options)) {
    const previous = findings.at(-1)
    const heading =
      finding.subject === previous?.subject
        ? []
        : [...(previous ? [''] : []), ...wrap(finding.subject)]
    if (!options.json) console.log([...heading, ...linesOf(finding)].join('\n'))
    findings.push(finding)
  }
  const count = (verdict: Verdict): number =>
    findings.filter((finding) => finding.verdict === verdict).length
  if (count('fail')) process.exitCode = 1
  const skipped = count('skip') ? `${count('skip')} skipped, ` : ''
  if (options.json) printJson({ ok: count('fail') === 0, findings })
  else
    console.log(
      `\n${count('pass')} passed, ${skipped}${count('warn')} warned, ${count('fail')} failed.`,
    )
}
