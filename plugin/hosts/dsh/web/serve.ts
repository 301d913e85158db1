/** The server's side of what the web UI shows. A DSH without a web UI never runs any of it. */
import type { Notices } from '../../../guard/notices.ts'
import type { Context, Loader } from '../context.ts'
import type { Board } from './board.ts'
import { correctMeter, METER_FAILED } from './meter.ts'
import { VIEW_PATH } from './view.ts'

const FAILED = 'notices cannot be shown in the web UI'
const PAGE_ENTRY = { carriesPage: true }

/** True for the entry that only makes DSH load the browser half. */
export const isPageEntry = (options: unknown): boolean =>
  (options as Partial<typeof PAGE_ENTRY> | undefined)?.carriesPage === true

/**
 * DSH looks for a browser half in the package of each entry that is named by path, but not behind a name such as
 * `toolcall-guard/dsh`. It refuses two entries for one package.
 */
async function loadBrowserHalf(loader: Loader): Promise<void> {
  const names = [...loader.entries()].map(({ options }) => options.name)
  if (names.some((name) => /[\\/]dist[\\/]dsh\.js$/.test(name))) return
  await loader.create({ name: import.meta.url, config: PAGE_ENTRY })
}

export async function answer(request: Request, board: Board): Promise<Response> {
  const query = new URL(request.url).searchParams
  if (request.method === 'POST') board.dismiss(Number(query.get('dismiss')))
  const view = board.view(query.get('session') ?? '')
  return Response.json(view, { headers: { 'cache-control': 'no-store' } })
}

export function servePage(context: Context, board: Board, notices: Notices): void {
  notices.attempt(FAILED, () => {
    context.inject(['connection', 'llm'], (scope) => {
      notices.attempt(METER_FAILED, () => correctMeter(scope, board, notices))
    })
    context.inject(['connection', 'loader'], ({ connection, loader }) => {
      notices.attempt(FAILED, () => {
        // Only these routes are behind DSH's own authentication. Without them nothing is served.
        if (!connection.fetch) return
        connection.fetch.register({
          path: VIEW_PATH,
          methods: ['GET', 'POST'],
          requestBody: 'buffered',
          fetch: (request) => answer(request, board),
        })
        loadBrowserHalf(loader).catch((error) => notices.failure(FAILED, error))
      })
    })
  })
}
