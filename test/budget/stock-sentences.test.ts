import { expect, test } from 'vitest'
import { recordOf, STOCK } from '../support/stock.ts'
import records from '../support/stock-records.json' with { type: 'json' }

test.each(Object.keys(STOCK))(
  'the fingerprints of %s are whole, and were made from the tested releases for the present briefs',
  (folder) => {
    const record = recordOf(STOCK[folder], STOCK[folder].profile.stockSentences())
    expect(record, `Run "npm run stock:refresh -- ${folder}"`).toEqual(records[folder])
    expect(record.sentences).toBeGreaterThan(record.briefs.length)
  },
)
