/** Has OpenCode 2 compact a conversation between turns, when the budget finds a summary due. */
import type { Summaries } from '../../../guard/summaries.ts'
import { allowsAutoCompaction } from './config.ts'
import type { Context } from './host.ts'

/** A small model may never fill in OpenCode's template, and each try costs two requests. */
const TURNS_AFTER_FAILURE = 5

export class Compactions {
  private readonly context: Context
  private readonly summaries: Summaries
  private readonly turnsToWait = new Map<string, number>()

  constructor(context: Context, summaries: Summaries) {
    this.context = context
    this.summaries = summaries
  }

  onFailure(session: string): void {
    this.turnsToWait.set(session, TURNS_AFTER_FAILURE)
  }

  /** Resolves to whether one was started. */
  async startIfDue(sessionID: string): Promise<boolean> {
    if (!this.summaries.take(sessionID)) return false
    const turns = this.turnsToWait.get(sessionID)
    if (turns) this.turnsToWait.set(sessionID, turns - 1)
    if (turns || !allowsAutoCompaction(this.context.location.directory)) return false
    await this.context.session.compact({ sessionID })
    return true
  }
}
