/** Drives DSH's web UI in real Chromium. */
import { chromium } from 'playwright-core'
import { startDshWeb } from './dsh.ts'
import { type Sandbox, waitFor } from './sandbox.ts'
import { systemProgram } from './tools.ts'

const PATIENCE = 120_000

/** Starts `dsh web` in the sandbox and opens its UI. `close` ends both and returns DSH's output. */
export async function openDshWeb(box: Sandbox, install: string) {
  const web = await startDshWeb(box, install)
  const browser = await chromium
    .launch({ executablePath: systemProgram('chromium') })
    .catch(async (error) => {
      await web.stop()
      throw error
    })
  const close = () => browser.close().then(web.stop, web.stop)
  const page = await browser.newPage({ locale: 'en-US', viewport: { width: 1400, height: 1600 } })
  page.setDefaultTimeout(PATIENCE)
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const text = () => page.locator('body').innerText()
  const composer = page.locator(
    'textarea:enabled:not([readonly]), [data-composer-input][contenteditable=true]',
  )

  // The notice shows until it is dismissed once in a home, and may come up at any moment after loading.
  await page.addLocatorHandler(
    page.getByRole('dialog', { name: /^(Internal Testing|Preview) Notice$/ }),
    (notice) => notice.getByRole('button', { name: 'Continue' }).click(),
  )
  // With loopback as the only interface the browser counts as offline, and the UI would not connect.
  await page.addInitScript(() => Object.defineProperty(navigator, 'onLine', { value: true }))
  await page.goto(web.url)

  /** Waits until the page shows `expected`, and returns all of the page's text. */
  async function waitForText(expected: string | RegExp) {
    const shown = page.getByText(expected).filter({ visible: true }).first()
    await shown.waitFor().catch(async () => {
      throw new Error(
        `The page never showed ${expected}. It shows:\n${await text()}\n${errors.join('\n')}`,
      )
    })
    return text()
  }

  return {
    page,
    /** What DSH has printed so far. */
    output: web.output,
    text,
    waitForText,
    close,
    reload: () => page.reload(),

    /** Starts the first conversation of a fresh home, in the sandbox's working folder. */
    async startConversation() {
      await page.getByRole('textbox', { name: 'Choose workspace' }).click()
      await button('Edit path').click()
      const path = page.getByRole('textbox', { name: 'Edit path' })
      await path.fill(box.work)
      await path.press('Enter')
      await button('Open').click()
      await composer.waitFor()
    },

    /**
     * Opens a stored conversation by its label in the sidebar, or else the oldest. One that the UI has never opened,
     * such as a headless run, is labelled with its folder's name and not its title.
     */
    async openConversation(label: string | RegExp = /./) {
      const tree = page.getByRole('tree', { name: 'Sessions' })
      const folded = tree.locator('[role=treeitem][aria-expanded=false]').first()
      const entry = tree
        .locator('[role=treeitem]:not([aria-expanded])')
        .filter({ hasText: label, hasNotText: 'New Session' })
        .last()
      await waitFor(`the conversation ${label} in the sidebar`, async () => {
        if (await folded.isVisible()) await folded.click({ timeout: 5000 })
        return entry.isVisible()
      })
      await entry.click()
    },

    /** Sends a prompt or a slash command, waits for `reply` to show, and returns the page's text. */
    async send(message: string, reply: string | RegExp) {
      await composer.fill(message)
      await button('Send message').click()
      return waitForText(reply)
    },
  }
}
